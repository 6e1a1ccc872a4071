"""Messages as streams of symbols, whose n-grams are the evidence of the default model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.shapes import LONGEST, WIDE, shape_of

ORDERS = {"characters": 6, "shapes": 6, "words": 3, "folded words": 2, "skeleton": 4}
"""Each stream's longest n-gram."""

_COMMON_WORDS = 150
_START, _END = 0x110000, 0x110001
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_POWERS = np.cumprod(np.full(LONGEST, _MULTIPLIER))
_SPACE, _CAPITAL, _LETTER, _DIGIT, _WIDE = map(ord, f" Aa0{WIDE}")

# Filled in as characters turn up: all of Unicode would take a second.
_known = np.zeros(_END + 1, dtype=bool)
_shape = np.zeros(_END + 1, dtype=np.uint32)
_lower = np.zeros(_END + 1, dtype=np.uint32)
_known[_START:], _shape[_START:], _lower[_START:] = True, (_START, _END), (_START, _END)
# Masking writes these into texts in which they may never have turned up.
_lower[[_CAPITAL, _LETTER, _DIGIT, _WIDE]] = _LETTER, _LETTER, _DIGIT, _WIDE


@dataclass(frozen=True)
class Stream:
    """The symbols of many messages end to end; message i is ``bounds[i]:bounds[i + 1]``."""

    name: str
    symbols: Array
    bounds: Array

    def ngram_keys(self) -> Iterator[Array]:
        """For n = 1, 2, ..., yield the 64-bit key of the n-gram that ends at each symbol."""
        keys = np.full(len(self.symbols), list(ORDERS).index(self.name) << 40, dtype=np.uint64)
        for _ in range(ORDERS[self.name]):
            shorter, keys = keys, self.symbols.astype(np.uint64)
            keys[1:] += shorter[:-1]
            keys[:1] += shorter[-1:]
            keys *= _MULTIPLIER
            keys ^= keys >> np.uint64(32)
            yield keys

    def places(self) -> Array:
        """Return how many symbols of its own message precede each symbol."""
        return _places(self.bounds)


class _Letters(NamedTuple):
    """Code points between start and end marks, cut into tokens that begin at `starts`."""

    codes: Array
    shapes: Array
    bounds: Array
    starts: Array
    powers: Array

    def hashes(self, codes: Array) -> Array:
        sums = np.zeros(len(codes) + 1, np.uint64)
        np.cumsum(codes * self.powers, out=sums[1:])
        return np.diff(sums[self.starts], append=sums[-1:])

    def are_words(self) -> Array:
        first = self.shapes[self.starts]
        words: Array = _in_word(first) | (first == _WIDE)
        return words


def streams_of(texts: Sequence[str], common: Array, *, masked: bool = False) -> list[Stream]:
    """Return the streams named in `ORDERS`, of texts that `shapes.clip` has been applied to.

    The skeleton keeps the `common` words and reduces the others to their shape. If `masked`,
    so does every stream.
    """
    letters = _letters(texts)
    codes, shapes, bounds, starts, _ = letters
    folded = letters.hashes(_lower[codes])
    is_word = letters.are_words()
    is_content = is_word & ~_among(folded, common)
    if masked:
        hidden = np.repeat(is_content, np.diff(starts, append=len(codes)))
        codes = np.where(hidden, shapes, codes)
        folded = letters.hashes(_lower[codes])
    words = letters.hashes(codes)
    changes = (shapes != np.roll(shapes, 1)) | ~(_in_word(shapes) | (shapes == _WIDE))
    # The first and last shape tell word, Word, WORD and w0 apart.
    outline = shapes[starts] * np.uint64(1 << 21) + shapes[np.roll(starts, -1) - 1]
    tokens = np.searchsorted(starts, bounds)
    return [
        Stream("characters", codes, bounds),
        _only("shapes", shapes, bounds, changes),
        _only("words", words, tokens, codes[starts] != _SPACE),
        _only("folded words", folded, tokens, is_word | (codes[starts] >= _START)),
        Stream("skeleton", np.where(is_content, outline, words), tokens),
    ]


def hashes_of(texts: Sequence[str]) -> Array:
    """Return a hash of each word in some texts, whatever its case."""
    letters = _letters(texts)
    hashes: Array = letters.hashes(_lower[letters.codes])[letters.are_words()]
    return hashes


def commonest_words(texts: Sequence[str]) -> Array:
    """Return the hashes of the most used words."""
    hashes, uses = np.unique(hashes_of(texts), return_counts=True)
    return hashes[np.argsort(-uses, kind="stable")[:_COMMON_WORDS]]


def _letters(texts: Sequence[str]) -> _Letters:
    bounds = np.append(0, np.cumsum(np.fromiter(map(len, texts), np.intp, len(texts)) + 2))
    # A first symbol of 0 would leave an n-gram with the key of its own suffix.
    joined = f" {'  '.join(texts)} ".replace("\0", "\ufffd")
    codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), "<u4")[: bounds[-1]].copy()
    codes[bounds[:-1]], codes[bounds[1:] - 1] = _START, _END
    for code in set(codes[~_known[codes]].tolist()):
        _shape[code], _lower[code] = ord(shape_of(chr(code))), ord(chr(code).lower()[0])
        _known[code] = True
    shapes = _shape[codes]
    inside = _in_word(shapes)
    starts = np.flatnonzero(~(inside & np.roll(inside, 1)))
    return _Letters(codes, shapes, bounds, starts, _POWERS[_places(np.append(starts, len(codes)))])


def _among(hashes: Array, few: Array) -> Array:
    """Do as `np.isin` does, but look in a table for all of the `few` that fit in it."""
    table, shift = np.ones(1 << 14, np.uint64), np.uint64(50)
    table[few >> shift] = few
    found: Array = table[(hashes >> shift).view(np.int64)] == hashes
    return found | np.isin(hashes, few[table[few >> shift] != few])


def _in_word(shapes: Array) -> Array:
    inside: Array = (shapes == _LETTER) | (shapes == _CAPITAL) | (shapes == _DIGIT)
    return inside


def _places(bounds: Array) -> Array:
    places: Array = np.arange(bounds[-1]) - np.repeat(bounds[:-1], np.diff(bounds))
    return places


def _only(name: str, symbols: Array, bounds: Array, wanted: Array) -> Stream:
    kept = np.flatnonzero(wanted)
    return Stream(name, symbols[kept], np.searchsorted(kept, bounds))
