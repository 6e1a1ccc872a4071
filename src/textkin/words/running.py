"""Messages as one run of the words that a reader would see in them.

`tokens` cuts Chinese and Japanese into pairs of characters, which score well and read badly. Here
they are cut into the words of wordfreq's lists, and Korean and Thai are kept as they were spaced.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from textkin.arrays import Array
from textkin.numbering import Numbering
from textkin.words.language import languages_of, spelling, table
from textkin.words.tokens import LONGEST_WORD, chunks, words_of_chunk

BREAK = ""
"""Word 0. It stands for punctuation, a link or the end of a message: no phrase crosses it."""

_HAN, _KANA = "\u3005\u3400-\u4dbf\u4e00-\u9fff", "\u3041-\u3096\u30a1-\u30fa\u30fc"
_UNSPACED = re.compile(f"[{_HAN}{_KANA}]+")
_JAPANESE = re.compile(f"[{_KANA}]")
_RUN = re.compile(f"([{_HAN}{_KANA}]+|[\uac00-\ud7a3]+|[\u0e01-\u0e3a\u0e40-\u0e4e]+)")
_KATAKANA_WORD = re.compile("[\u30a1-\u30fa\u30fc]{2,}")
_GRAMMAR = re.compile("[\u3041-\u3096]{1,2}|[a-z]+'(t|d|ll|ve|re)")
_EDGES = re.compile(r"^[\"'(\[*_“‘«¿¡]+|[\"')\]*_”’».,!?:;…]+$")
_LONGEST_ENTRY = 6
_UNLISTED = 1e-8
_COMMON = 5e-4  # A language's two hundred or so commonest words.


def is_picture(word: str) -> bool:
    """Say whether a word is an emoji or an emoticon."""
    return not word[:1].isalnum()


def is_unspaced(word: str) -> bool:
    """Say whether a word is Chinese or Japanese."""
    return bool(_UNSPACED.match(word))


@dataclass(frozen=True, eq=False, repr=False)
class RunningText:
    """`numbers` are places in `words`, and `messages` says which text each one is from."""

    words: Sequence[str]
    numbers: Array
    messages: Array
    _spellings: dict[str, str]
    _unspaced: str

    @classmethod
    def from_texts(cls, texts: Sequence[str]) -> "RunningText":
        """Cut each distinct chunk once."""
        split = [chunks(text) for text in texts]
        distinct: Numbering[str] = Numbering()
        found = distinct.number(chain.from_iterable([*own, BREAK] for own in split))
        wide = "".join(chunk for chunk in distinct if not chunk.isascii())
        kana, both = len(_JAPANESE.findall(wide)), sum(map(len, _UNSPACED.findall(wide)))
        unspaced = "ja" if 4 * kana > both else "zh"
        pieces = [_pieces(chunk, unspaced) for chunk in distinct]

        words: Numbering[str] = Numbering()
        flat = words.number(chain([BREAK], chain.from_iterable(pieces)))[1:]
        sizes = np.fromiter(map(len, pieces), np.intp)
        lengths = sizes[found]
        shifts = (np.cumsum(sizes) - sizes)[found] - (np.cumsum(lengths) - lengths)
        numbers = flat[np.repeat(shifts, lengths) + np.arange(lengths.sum())]
        messages = np.repeat(np.arange(len(texts)), [len(own) + 1 for own in split])

        typed = list(distinct)
        commonest_last = np.argsort(np.bincount(found), kind="stable").tolist()
        spellings = {pieces[at][0]: typed[at] for at in commonest_last}
        return cls(list(words), numbers, np.repeat(messages, lengths), spellings, unspaced)

    @cached_property
    def _uses(self) -> Counter[str]:
        counts = np.bincount(self.numbers).tolist()
        return Counter(dict(zip(self.words[1:], counts[1:], strict=True)))

    @cached_property
    def _languages(self) -> list[str]:
        return list(languages_of(self._uses))

    def rate(self, word: str) -> float:
        """Return a word's share of running text in whichever of these languages uses it most."""
        languages = [self._unspaced] if is_unspaced(word) else self._languages
        return max((table(code).get(spelling(word, code), 0) for code in languages), default=0)

    def is_common(self, word: str) -> bool:
        """Say whether a word is too usual, or too much a piece of grammar, to tell anything."""
        return self.rate(word) > _COMMON or bool(_GRAMMAR.fullmatch(word))

    def is_word(self, token: str) -> bool:
        """Say whether one of `tokens`' words is a word to a reader, and not a piece of one."""
        return not _RUN.match(token) or (len(token) > 1 and token in self._uses)

    def as_typed(self, word: str) -> str:
        """Return a case-folded word as these texts most often spell it."""
        if is_picture(word):
            return word + "\ufe0f" * (len(word) == 1 and word < "\U0001f300")
        typed = _EDGES.sub("", self._spellings.get(word, word))
        return typed if words_of_chunk(typed) == (word,) and typed[-1].isalnum() else word


def _pieces(chunk: str, unspaced: str) -> tuple[str, ...]:
    if chunk.isascii() or not _RUN.search(chunk):
        return _spaced(chunk)
    if "@" in chunk or "://" in chunk or "www." in chunk:
        return (BREAK,)
    pieces: list[str] = []
    for at, part in enumerate(_RUN.split(chunk)):
        if at % 2 == 0:
            pieces += _spaced(part) if part else ()
        elif is_unspaced(part):
            pieces += _segment(part, "ja" if _JAPANESE.search(part) else unspaced)
        else:
            pieces.append(part if len(part) <= LONGEST_WORD else BREAK)
    return (*pieces, BREAK) if is_unspaced(pieces[-1]) else tuple(pieces)


def _spaced(chunk: str) -> tuple[str, ...]:
    words = words_of_chunk(chunk)
    if len(words) == 1 and words[0][0].isalnum():
        return words if len(chunk) == len(words[0]) or chunk[-1].isalnum() else (words[0], BREAK)
    return (*chain.from_iterable((BREAK, word) for word in words), BREAK)


def _segment(run: str, language: str) -> Iterator[str]:
    """Cut a run into the words whose rates have the greatest product."""
    rates, spelt = table(language), spelling(run, language)
    spelt = spelt if len(spelt) == len(run) else run
    best = [(0.0, len(run))] * (len(run) + 1)
    for start in reversed(range(len(run))):
        ways = {start + 1: _UNLISTED}
        if loan := _KATAKANA_WORD.match(run, start, start + LONGEST_WORD):
            ways[loan.end()] = _UNLISTED
        for end in range(start + 1, min(start + _LONGEST_ENTRY, len(run)) + 1):
            if rate := rates.get(spelt[start:end]):
                ways[end] = rate
        best[start] = max((math.log(rate) + best[end][0], end) for end, rate in ways.items())
    start = 0
    while start < len(run):
        yield run[start : (start := best[start][1])]
