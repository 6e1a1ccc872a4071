"""The features of style that can be put in words, and who has them beyond chance."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.style.alphabet import FACES, SHAPES, SMALL_WORDS, SMILEYS
from textkin.style.features import name_of
from textkin.style.vectors import Styles, Typist

_WORD = "<(lower|Title|UPPER|miXed|l|U|a1|few|some|many)>"
# A list has one habit of each topic. Patterns match the names of features of shapes.
_PATTERNS = (
    ("start", "starts with a small letter", "<start> <(lower|l)>"),
    ("start", "starts with a capital", "<start> <(Title|U|UPPER)>"),
    ("end", "ends with a full stop", r"⁺?[.。।] <end>"),
    ("end", "ends with no punctuation", f"⁺?{_WORD} <end>"),
    ("!", "uses exclamation marks", "⁺?[!！]+"),
    ("!", "doubles exclamation marks", "⁺?[!！]{2,}"),
    ("?", "uses question marks", "⁺?[?？؟]+"),
    ("?", "doubles question marks", "⁺?[?？]{2,}"),
    ("dots", "types two dots", r"⁺?\.\."),
    ("dots", "types three dots or more", r"⁺?(\.{3,}|。。|…)"),
    ("comma", "uses commas", "⁺?[,，،]"),
    ("gap", "leaves no space after a comma or full stop", "⁺[,.] ⁺<(lower|Title)>"),
    ("gap", "leaves a space before punctuation", f"⁺?{_WORD} [,.!?]"),
    ("spaces", "types two spaces in a row", "<space>"),
    ("sentence", "starts a later sentence with a small letter", "⁺[.!?] <(lower|l)>"),
    ("sentence", "writes several sentences in one message", "⁺[.!?] <(Title|U)>"),
    ("capitals", "writes words in capitals", "⁺?<UPPER>"),
    ("apostrophe", "types straight apostrophes", "⁺?<'>"),
    ("apostrophe", "types curly apostrophes", "⁺?<’>"),
    ("quotes", "uses quotation marks", '⁺?["“«„「]'),
    ("brackets", "uses brackets", "⁺?[(（]"),
    ("dash", "uses dashes", "-|⁺?(--|–|—)"),
    ("semicolon", "uses semicolons", "⁺?[;；]"),
    ("and", "writes & for and", "&"),
    ("tilde", "uses tildes", "⁺?[~～]+"),
    ("digits", "writes numbers in digits", "⁺?<1+>"),
    ("lines", "breaks messages into lines", "⁺?<line>"),
    ("stretch", "stretches words out", "⁺?<stretch>"),
    ("link", "sends links", "⁺?<link>"),
    ("mention", "mentions people with @", "⁺?<mention>"),
    ("hashtag", "uses hashtags", "⁺?<hashtag>"),
    ("code", "uses backticks", "⁺?`+"),
    ("emoji", "uses emoji", f"⁺?(<picture>|<heart>|<shortcode>|[{FACES}])"),
    ("smiley", "types smileys", f"⁺?({'|'.join(map(re.escape, SMILEYS))})"),
)
_LENGTHS = (
    ("length", "writes very short messages", "length [012]"),
    ("length", "writes long messages", "length [78]"),
)
_BAR = 14.0  # The value of G that is beyond chance, with some hundreds of habits tried.
_MOST, _MOST_WORDS = 4, 2
_LEAST_RATE, _TIMES, _TIMES_FOR_WORDS = 0.08, 1.5, 2.5


@dataclass(frozen=True)
class Habit:
    """Something a sender does in a share `rate` of their messages, and the rest in `others`.

    `description` reads on from a name: "ends with a full stop". If it `quotes`, it holds a word
    from their messages.
    """

    description: str
    rate: float
    others: float
    quotes: bool


class SharedHabit(NamedTuple):
    """Something that two senders both do more than the typical person, at these `rates`."""

    description: str
    rates: tuple[float, ...]
    quotes: bool


class Traits(NamedTuple):
    """The habits that two people share, and those that each has more than the other."""

    shared: Sequence[SharedHabit] = ()
    first: Sequence[Habit] = ()
    second: Sequence[Habit] = ()

    def swapped(self) -> "Traits":
        """Return the same, for the two people in the other order."""
        shared = [habit._replace(rates=habit.rates[::-1]) for habit in self.shared]
        return Traits(shared, self.second, self.first)


class _Tally(NamedTuple):
    """Of `size` messages, `counts` show each habit. `lasting` is the rate in the poorer half."""

    size: int
    length: float
    counts: Array
    lasting: Array
    usual: Array


class Habits:
    """The habits of everyone in some `Styles`."""

    def __init__(self, styles: Styles) -> None:
        names = list(map(name_of, styles.background.features.codes.tolist()))
        patterns = [f"shapes ({pattern})" for *_, pattern in _PATTERNS] + [p for *_, p in _LENGTHS]
        short = [(at, name) for at, name in enumerate(names) if name.count(" ") <= 2]
        self._members = np.zeros((len(names), len(patterns)), bool)
        for habit, pattern in enumerate(map(re.compile, patterns)):
            self._members[[at for at, name in short if pattern.fullmatch(name)], habit] = True
        self._bits = self._members @ (1 << np.arange(len(patterns), dtype=np.int64))
        # A word that stands for several spellings could not be quoted truly.
        merged = {forms[0] for own in SMALL_WORDS.values() for forms in own if len(forms) > 1}
        merged.update(SHAPES)
        words = {
            at: word
            for at, name in short
            if (word := name.removeprefix("words ")).isalpha() and word not in merged
        }
        self._words = np.array(list(words))
        self._habits = [habit[:2] for habit in (*_PATTERNS, *_LENGTHS)]
        self._habits += [("", f"writes “{word}”") for word in words.values()]
        self._is_word = np.arange(len(self._habits)) >= len(patterns)
        self._tallies = {
            sender: self._tally(typist, styles.background.centre(typist.spelling))
            for sender, typist in zip(styles.senders, styles.typists, strict=True)
        }
        everyone = self._tallies.values()
        self._size = sum(tally.size for tally in everyone)
        self._counts = sum(tally.counts for tally in everyone)
        self._tokens = sum(tally.size * tally.length for tally in everyone)

    def card(self, sender: str) -> list[Habit]:
        """Return what a sender does more than everyone else, the most telling first."""
        own = self._tallies[sender]
        size = self._size - own.size
        length = (self._tokens - own.size * own.length) / size
        return self._apart(
            own, own._replace(size=size, length=length, counts=self._counts - own.counts)
        )

    def pair(self, first: str, second: str) -> Traits:
        """Return what two senders share, and what each does more than the other."""
        both = self._tallies[first], self._tallies[second]
        rates = np.array([own.counts / own.size for own in both])
        evidence = np.minimum(*map(self._unusual, both))
        evidence[rates.max(axis=0) > 2 * rates.min(axis=0)] = 0
        # Both must pass, so each needs only half of the evidence.
        shared = [
            SharedHabit(self._habits[at][1], (*rates[:, at].tolist(),), bool(self._is_word[at]))
            for at in self._best(evidence, _BAR / 2)
        ]
        return Traits(shared, self._apart(*both), self._apart(*both[::-1]))

    def _tally(self, typist: Typist, roots: Array) -> _Tally:
        usual = roots * (roots + 0.2)  # Undo the smoothed square root.
        sample, halves = typist.sample, []
        for half in (
            sample.between(0, len(sample) // 2),
            sample.between(len(sample) // 2, len(sample)),
        ):
            # Every message has a feature of length, so none is empty.
            bits = np.bitwise_or.reduceat(self._bits[half.columns], half.starts[:-1])
            patterns = (bits[:, None] >> np.arange(self._members.shape[1]) & 1).sum(axis=0)
            words = np.bincount(half.columns, minlength=sample.width)[self._words]
            halves.append(np.concatenate([patterns, words]))
        if typist.spelling.shares[0]["cased"] < 0.5:  # A script with no capitals passes as small.
            for counts in halves:
                counts[[at for at, habit in enumerate(self._habits) if "small" in habit[1]]] = 0
        length = len(typist.spelling.shapes) / len(sample)
        usual = np.concatenate([usual @ self._members, usual[self._words] * max(length / 12, 1)])
        lasting = np.minimum(*halves) / (len(sample) / 2)
        return _Tally(len(sample), length, halves[0] + halves[1], lasting, usual.clip(0.01, 0.99))

    def _unusual(self, own: _Tally) -> Array:
        """Return G against the typical rate, for the habits that are plainly above it."""
        more = self._more(own, own.usual, 1)
        expected = own.counts * np.log(own.usual) + (own.size - own.counts) * np.log1p(-own.usual)
        return np.where(more, 2 * (_fit(own.counts, own.size) - expected), 0)

    def _more(self, own: _Tally, others: Array, wordier: float) -> Array:
        rates = own.counts / own.size
        often = rates > others * np.where(self._is_word, _TIMES_FOR_WORDS * wordier, _TIMES)
        nearly_always = (1 - rates) * 2 * _TIMES < 1 - others
        return np.asarray((often | nearly_always) & (rates >= _LEAST_RATE) & (own.lasting > others))

    def _apart(self, own: _Tally, rest: _Tally) -> list[Habit]:
        others = rest.counts / rest.size
        more = self._more(own, others, max(own.length / rest.length, 1))
        # In a chat of two languages, the others may simply not be writing in this one.
        more &= ~self._is_word | (own.counts > _TIMES_FOR_WORDS * own.size * own.usual)
        ours, theirs = own.counts[more], rest.counts[more]
        evidence = np.zeros(len(more))
        together = _fit(ours + theirs, own.size + rest.size)
        evidence[more] = 2 * (_fit(ours, own.size) + _fit(theirs, rest.size) - together)
        return [
            Habit(
                self._habits[at][1],
                float(own.counts[at] / own.size),
                float(others[at]),
                bool(self._is_word[at]),
            )
            for at in self._best(evidence, _BAR)
        ]

    def _best(self, evidence: Array, bar: float) -> Iterator[int]:
        passed = np.flatnonzero(evidence > bar)
        topics: list[str] = []
        for at in passed[np.argsort(-evidence[passed], kind="stable")].tolist():
            topic = self._habits[at][0]
            if len(topics) < _MOST and topics.count(topic) < (1 if topic else _MOST_WORDS):
                topics.append(topic)
                yield at


def _fit(hits: Array, tries: int) -> Array:
    """Return the log-likelihood of `hits` in `tries` at their own rate."""
    return np.asarray(sum(n * np.log(np.maximum(n, 1) / tries) for n in (hits, tries - hits)))
