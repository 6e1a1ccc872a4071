"""Word rates, stop words and language identification, from wordfreq's tables."""

import gzip
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import msgpack

from textkin.errors import TooLittleText
from textkin.messages.message import Message
from textkin.words.tokens import count_words, tokenize

UNKNOWN = "und"
THAI = "th"  # Known by its script, as it has no table.

_STOP_RATE = 8e-4
_UNSEEN = 520  # Centibels, wordfreq's unit: a rate of 10 ** (-n / 100).
_COMMON = 420
_LEAST_EVIDENCE = 25  # Centibels a word, below which no table fits.
_PLAIN_EVIDENCE = 100  # Centibels a word, above which a table fits by more than chance.
_SURE = 900  # Centibels by which another language must win to drop a conversation.


@cache
def _tables() -> dict[str, Path]:
    # Importing wordfreq loads tokenisers that are not needed, and its reader takes whole tables.
    package = find_spec("wordfreq")
    assert package is not None and package.origin is not None
    paths = sorted((Path(package.origin).parent / "data").glob("small_*.msgpack.gz"))
    return {path.name.partition(".")[0].removeprefix("small_"): path for path in paths}


def languages() -> list[str]:
    """Return the codes of the languages that have word rates."""
    return list(_tables())


def _bands(language: str) -> Iterator[tuple[int, list[str]]]:
    """Yield a table's words by their rate in centibels, commonest first."""
    with gzip.open(_tables()[language]) as table:
        unpacker = msgpack.Unpacker(table, read_size=8192)
        unpacker.read_array_header()
        unpacker.skip()
        yield from enumerate(unpacker)


@cache
def word_rates(language: str) -> Mapping[str, float]:
    """Return each word's share of running text; nothing for a language with no table."""
    rates: dict[str, float] = defaultdict(float)
    for centibels, entries in _bands(language) if language in _tables() else ():
        rate = 10 ** (-centibels / 100)
        for entry in entries:
            for word in tokenize(entry) if "0" not in entry else ():  # 0 stands for any digit.
                rates[word] += rate
    total = math.fsum(rates.values())
    return {word: rate / total for word, rate in rates.items()}


def stop_words(language: str) -> frozenset[str]:
    """Return the language's commonest words: a hundred or so, half of running text."""
    return frozenset(word for word, rate in word_rates(language).items() if rate > _STOP_RATE)


@cache
def _clues() -> dict[str, list[tuple[str, int]]]:
    clues = defaultdict(list)
    for language in _tables():
        for centibels, entries in islice(_bands(language), _COMMON):
            for entry in entries:
                clues[entry].append((language, _UNSEEN - centibels))
    return dict(clues)


def _evidence(bag: Mapping[str, int]) -> Counter[str]:
    """Return each language's log-likelihood over that of a language with none of these words."""
    evidence: Counter[str] = Counter()
    clues = _clues()
    for word, count in bag.items():
        if "\u0e01" <= word < "\u0e80":
            evidence[THAI] += count * _UNSEEN
        elif word.isalpha():
            for language, weight in clues.get(word, ()):
                evidence[language] += count * weight
    return evidence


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
