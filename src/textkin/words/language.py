"""Word rates, stop words and language identification, from wordfreq's tables."""

import gzip
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice
from operator import itemgetter
from pathlib import Path

from textkin.errors import TooLittleText
from textkin.messages.message import Message
from textkin.words.tokens import count_words, tokenize

UNKNOWN = "und"
THAI = "th"  # Known by its script, as it has no table.

_STOP_RATE = 8e-4
_UNSEEN = 520  # Centibels, wordfreq's unit: a rate of 10 ** (-n / 100).
_COMMON = 420
_SELDOM = 0.03  # How often a word is typed in capitals.
_EVERYDAY = 350
_LEAST_EVIDENCE = 25  # Centibels a word, below which no table fits.
_PLAIN_EVIDENCE = 100  # Centibels a word, above which a table fits by more than chance.
_SECOND_LANGUAGE = 7  # Centibels a word that another table must add to count as present.
_SURE = 900  # Centibels by which another language must win to drop a conversation.


_SERBIAN = dict(
    zip(
        "абвгдђежзијклљмнњопрстћуфхцчџш",
        "a b v g d đ e ž z i j k l lj m n nj o p r s t ć u f h c č dž š".split(),  # noqa: SIM905
        strict=True,
    )
)
_LETTERS = {
    "sh": str.maketrans(_SERBIAN),
    "ro": str.maketrans({"ş": "ș", "ţ": "ț"}),
    "tr": str.maketrans({"ș": "ş", "ț": "ţ"}),
}
RESPELT = (*_LETTERS, "zh")
"""The languages whose tables have one `spelling` for words that people write in several."""


@cache
def _folder() -> Path:
    # Importing wordfreq loads tokenisers that are not needed, and its reader takes whole tables.
    package = find_spec("wordfreq")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "data"


@cache
def _tables() -> dict[str, Path]:
    paths = sorted(_folder().glob("small_*.msgpack.gz"))
    return {path.name.partition(".")[0].removeprefix("small_"): path for path in paths}


def languages() -> list[str]:
    """Return the codes of the languages that have word rates."""
    return list(_tables())


def whole_table(language: str) -> Path:
    """Return a language's file. The browser holds only the start of each until this is called."""
    return _tables()[language]


def _bands(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield a table's words by their rate in centibels, commonest first."""
    import msgpack  # A match in the browser goes without.

    with gzip.open(path) as stream:
        unpacker = msgpack.Unpacker(stream, read_size=8192)
        unpacker.read_array_header()
        unpacker.skip()
        yield from enumerate(unpacker)


@cache
def table(language: str) -> Mapping[str, float]:
    """Return wordfreq's own entries and their rates; nothing for a language with no table."""
    bands = _bands(whole_table(language)) if language in _tables() else ()
    return {entry: 10 ** (-centibels / 100) for centibels, entries in bands for entry in entries}


@cache
def _simplified() -> dict[int, str]:
    import msgpack

    data = gzip.decompress((_folder() / "_chinese_mapping.msgpack.gz").read_bytes())
    return dict(msgpack.unpackb(data, strict_map_key=False))


def _letters(word: str, language: str) -> str:
    if language == "zh":
        return word.translate(_simplified()) if max(word, default="") >= "\u3400" else word
    return word.translate(_LETTERS[language]) if language in _LETTERS else word


def spelling(word: str, language: str) -> str:
    """Return a case-folded word as its language's table has it.

    That is Serbian in Latin letters, Chinese in Simplified ones, and one form of ş. Folding makes
    Turkish I an i, so its ı comes back where that gives a far commoner word.
    """
    word = _letters(word, language)
    if language != "tr" or "i" not in word:
        return word
    capitalised = "ı" + word[1:] if word[0] == "i" else word
    spellings = word, capitalised, word.replace("i", "ı")
    return max(
        spellings, key=lambda one: table(language).get(one, 0) * (_SELDOM if one != word else 1)
    )


@cache
def word_rates(language: str) -> Mapping[str, float]:
    """Return each word's share of running text; nothing for a language with no table."""
    rates: dict[str, float] = defaultdict(float)
    for entry, rate in table(language).items():
        for word in tokenize(entry) if "0" not in entry else ():  # 0 stands for any digit.
            rates[word] += rate
    total = math.fsum(rates.values())
    return {word: rate / total for word, rate in rates.items()}


@cache
def stop_words(language: str) -> frozenset[str]:
    """Return the language's commonest words: a hundred or so, half of running text."""
    return frozenset(word for word, rate in word_rates(language).items() if rate > _STOP_RATE)


@cache
def _clues() -> dict[str, list[tuple[str, int]]]:
    clues = defaultdict(list)
    for language, path in _tables().items():
        for centibels, entries in islice(_bands(path), _COMMON):
            for entry in entries:
                clues[entry].append((language, _UNSEEN - centibels))
    return dict(clues)


def _weights(word: str) -> Sequence[tuple[str, int]]:
    """Return a word's log-likelihood in each language that has it, over that in the others."""
    clues = _clues()
    if word.isascii():
        return clues.get(word, ()) if word.isalpha() else ()
    if "\u0e01" <= word < "\u0e80":
        return [(THAI, _UNSEEN)]
    found = dict(clues.get(word, ()))
    for language in RESPELT:
        found |= (clue for clue in clues.get(_letters(word, language), ()) if clue[0] == language)
    return list(found.items()) if word.isalpha() else ()


def _evidence(bag: Mapping[str, int]) -> Counter[str]:
    evidence: Counter[str] = Counter()
    for word, count in bag.items():
        for language, weight in _weights(word):
            evidence[language] += count * weight
    return evidence


def languages_of(bag: Mapping[str, int]) -> dict[str, float]:
    """Return the languages that a bag of words mixes, likeliest first, each with its share.

    One is added at a time, for as long as it explains enough words better than those before it.
    """
    clues = [(count, dict(found)) for word, count in bag.items() if (found := _weights(word))]
    best = [(0, UNKNOWN)] * len(clues)
    words, chosen = sum(bag.values()), list[str]()
    while True:
        gains: dict[str, int] = defaultdict(int)
        for (count, weights), (so_far, _) in zip(clues, best, strict=True):
            for language, weight in weights.items():
                if weight > so_far:
                    gains[language] += count * (weight - so_far)
        language, gain = max(gains.items(), key=itemgetter(1), default=(UNKNOWN, 0))
        if gain <= (_SECOND_LANGUAGE * words + _SURE if chosen else _LEAST_EVIDENCE * words):
            break
        chosen.append(language)
        best = [
            max(old, (weights.get(language, 0), language), key=itemgetter(0))
            for old, (_, weights) in zip(best, clues, strict=True)
        ]
    shares = dict.fromkeys(chosen, 0)
    for (count, _), (weight, language) in zip(clues, best, strict=True):
        if weight:
            shares[language] += count
    return {language: count / sum(shares.values()) for language, count in shares.items()}


def common_words(bag: Mapping[str, int], language: str) -> set[str]:
    """Return those of a bag's words that are among a language's commonest, and so say little."""
    return {word for word in bag if dict(_weights(word)).get(language, 0) > _UNSEEN - _EVERYDAY}


def identify(bag: Mapping[str, int]) -> str:
    """Return the code of the language that a bag of words is in, or `UNKNOWN`."""
    return _likeliest(_evidence(bag), sum(bag.values()))


def _likeliest(evidence: Counter[str], words: int) -> str:
    for language, amount in evidence.most_common(1):
        if amount >= _LEAST_EVIDENCE * words:
            return language
    return UNKNOWN


def in_language(messages: Iterable[Message], language: str | None = None) -> list[Message]:
    """Drop the conversations that are mostly in another language (the paper's section V-B).

    The default is the language of most of the words. Messages with no conversation are judged
    by sender, and a conversation too short to tell is kept.
    """
    everything = list(messages)
    texts = defaultdict(list)
    for message in everything:
        texts[message.conversation or (message.sender,)].append(message.text)
    evidence, words = {}, {}
    for name, group in texts.items():
        bag = count_words(group)
        evidence[name], words[name] = _evidence(bag), bag.total()
    language = language or _likeliest(sum(evidence.values(), Counter()), sum(words.values()))
    # With no table of its own to outweigh them, chance words must not drop a conversation.
    doubt = _PLAIN_EVIDENCE if language == UNKNOWN else 0
    foreign = {
        name
        for name, found in evidence.items()
        if max(found.values(), default=0) > 1.2 * found[language] + doubt * words[name] + _SURE
    }
    if texts and len(foreign) == len(texts):
        raise TooLittleText(
            f"None of these conversations is in the language to keep ({language})",
            "choose their own, or keep all languages",
        )
    return [m for m in everything if (m.conversation or (m.sender,)) not in foreign]
