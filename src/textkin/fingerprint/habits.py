"""Style cards: the habits that set each sender apart from the others, in plain words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import log

from textkin.fingerprint.shapes import EMOJI, clip, shape_of
from textkin.fingerprint.splits import evenly
from textkin.words.tokens import tokenize

_MOST_HABITS, _MOST_WORDS = 7, 3
_TIMES_AS_OFTEN = 1.5
# Values of G. Thousands of words are tried for each sender, so they need more.
_PATTERN_BAR, _WORD_BAR = 8.0, 14.0

# A card has one habit of each topic. Patterns see shapes: A, a and 0, with other signs as typed.
_PATTERNS = (
    ("start", "starts with a small letter", r"\Aa"),
    ("start", "starts with a capital", r"\AA"),
    ("end", "ends with a full stop", r"[^.][.。।]\Z"),
    ("end", "ends with no punctuation", r"[aA0字]\Z"),
    ("!", "uses an exclamation mark", "[!！]"),
    ("!", "doubles exclamation marks", "!!|！！"),
    ("?", "uses a question mark", "[?？؟]"),
    ("?", "doubles question marks", r"\?\?|？？"),
    ("dots", "types two dots", r"\.\.(?<!\.\.\.)(?!\.)"),
    ("dots", "types three dots or more", r"\.\.\.|。。。"),
    ("dots", "uses the one-character ellipsis", "…"),
    ("comma", "uses a comma", "[,，،]"),
    ("gap", "leaves no space after a comma or full stop", r",[aA]|a\.Aa"),
    ("gap", "leaves a space before punctuation", r" [,.!?](?![aA0])"),
    ("spaces", "types two spaces in a row", "  "),
    ("sentence", "starts a later sentence with a small letter", r"[.!?] a"),
    ("sentence", "writes several sentences in one message", r"[.!?] +A"),
    ("capitals", "writes a word in capitals", "AAA"),
    ("apostrophe", "types a straight apostrophe", "'a"),
    ("apostrophe", "types a curly apostrophe", "’a"),
    ("quotes", "uses quotation marks", '["“«„]'),
    ("brackets", "puts words in brackets", r"\([aA0][^()]*\)"),
    ("dash", "uses a dash", " - |--|[–—]"),
    ("semicolon", "uses a semicolon", r"a; "),
    ("and", "writes & for and", " & "),
    ("tilde", "uses a tilde", "[~～]"),
    ("digits", "writes numbers in digits", "0"),
    ("lines", "breaks a message into lines", "\n"),
    ("link", "sends a link", "://"),
    ("mention", "mentions someone with @", r"@(?<![aA0]@)"),
    ("hashtag", "uses a hashtag", "#[aA]"),
    ("code", "uses backticks", "`"),
    ("emoji", "uses emoji", EMOJI),
    ("emoticon", "types a smiley without a nose", r"[:;=][()]"),
    ("emoticon", "types a smiley with a nose", r"[:;=]-[()A]"),
    ("length", "writes 15 characters or fewer", r"(?s)\A.{0,15}\Z"),
    ("length", "writes 100 characters or more", r"(?s)\A.{100}"),
)
_STRETCHED = re.compile(r"([^\W\d_w])\1\1")


@dataclass(frozen=True)
class Habit:
    """Something a sender does in a share `rate` of their messages, and the rest in `others`.

    `description` reads on from a name: "ends with a full stop". If `quotes`, it holds a word
    or emoji from their messages.
    """

    description: str
    rate: float
    others: float
    quotes: bool


@dataclass(frozen=True)
class StyleCard:
    """A sender's habits, most telling first, as found in `sampled` of their `messages`."""

    messages: int
    sampled: int
    habits: tuple[Habit, ...]


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        caseless = unicodedata.category(character) == "Lo" and shape_of(character) == "a"
        self[code] = shape = "字" if caseless else shape_of(character)
        return shape


def style_cards(
    texts: Mapping[str, Sequence[str]], *, each: int = 1000, words: bool = True
) -> dict[str, StyleCard]:
    """Compare each sender's texts with everyone else's, reading at most `each` of one sender's.

    A habit is listed only if chance is an unlikely cause, so a card can be empty.
    """
    samples = {sender: list(map(clip, evenly(own, each))) for sender, own in texts.items()}
    shapes = _Shapes()
    uses = {sender: _count(own, shapes, words) for sender, own in samples.items()}
    everyone = Counter[tuple[str, str]]()
    for counts in uses.values():
        everyone.update(counts)
    total = sum(map(len, samples.values()))
    return {
        sender: StyleCard(
            len(texts[sender]), len(own), _telling(own, uses[sender], everyone, total)
        )
        for sender, own in samples.items()
    }


def _count(texts: list[str], shapes: _Shapes, words: bool) -> dict[tuple[str, str], int]:
    """Count the texts with each (topic, description); a word has no topic."""
    shaped = [text.strip().translate(shapes) for text in texts]
    counts = {
        (topic, description): sum(map(bool, map(re.compile(pattern).search, shaped)))
        for topic, description, pattern in _PATTERNS
    }
    counts["stretch", "stretches a word by repeating a letter"] = sum(
        map(bool, map(_STRETCHED.search, texts))
    )
    if words:
        used = Counter(chain.from_iterable(map(set, map(tokenize, texts))))
        counts.update((("", word), count) for word, count in used.items())
    return counts


def _telling(
    texts: list[str],
    own: dict[tuple[str, str], int],
    everyone: Counter[tuple[str, str]],
    total: int,
) -> tuple[Habit, ...]:
    size = len(texts)
    if not 0 < size < total:
        return ()
    found = []
    for (topic, what), count in own.items():
        if not topic and count < 3:
            continue
        elsewhere = everyone[topic, what] - count
        rate, others = count / size, elsewhere / (total - size)
        more = rate > others * _TIMES_AS_OFTEN or (1 - rate) * 2 * _TIMES_AS_OFTEN < 1 - others
        less = bool(topic) and others > 0.1 and rate * 2 * _TIMES_AS_OFTEN < others
        if not (more or less):
            continue
        g = 2 * (_fit(count, size) + _fit(elsewhere, total - size) - _fit(count + elsewhere, total))
        if g > (_PATTERN_BAR if topic else _WORD_BAR):
            rarity = ("rarely " if count else "hardly ever ") if less else ""
            # What someone does is easier to recognise than what they leave out.
            found.append((-g / 2 if less else -g, rarity + what, topic, rate, others))
    habits: list[Habit] = []
    taken = Counter[str]()
    for _, what, topic, rate, others in sorted(found):
        taken[topic] += 1
        if taken[topic] <= (1 if topic else _MOST_WORDS) and len(habits) < _MOST_HABITS:
            description = what if topic else f"writes “{_as_typed(what, texts)}”"
            habits.append(Habit(description, rate, others, not topic))
    return tuple(habits)


def _as_typed(word: str, texts: list[str]) -> str:
    """Return a case-folded word in the sender's usual case."""
    forms = re.findall(rf"(?i)\b{re.escape(word)}\b", "\n".join(texts[:200]))
    return str(Counter(forms or [word]).most_common(1)[0][0])


def _fit(hits: int, tries: int) -> float:
    """Return the log-likelihood of `hits` in `tries` at their own rate."""
    return sum(count * log(count / tries) for count in (hits, tries - hits) if count)
