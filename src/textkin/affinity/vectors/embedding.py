"""Word vectors, for seen and unseen words."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textkin.arrays import Array

DIMENSIONS = 100
SHORTEST_NGRAM, LONGEST_NGRAM = 3, 6


@dataclass(frozen=True, eq=False, repr=False)
class Embedding:
    """A table with a row for each of `words`, and fastText's n-gram buckets if it has any.

    Any other word gets the mean of its character n-grams' buckets or, with no buckets, its
    `identity` vector.
    """

    words: Sequence[str]
    table: Array
    buckets: Array

    @classmethod
    def from_table(
        cls, words: Sequence[str], table: Array, buckets: Array | None = None
    ) -> "Embedding":
        """Keep the arrays at half precision."""
        buckets = table[:0] if buckets is None else buckets
        return cls(words, table.astype(np.float16), buckets.astype(np.float16))

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    def vectors(self, words: Sequence[str]) -> Array:
        """Return a float32 row for each word, holding values that float16 keeps exactly."""
        rows = np.array([self._rows.get(word, -1) for word in words], dtype=np.intp)
        vectors = np.empty((len(words), self.table.shape[1]), dtype=np.float16)
        vectors[rows >= 0] = self.table[rows[rows >= 0]]
        unseen = [words[at] for at in np.flatnonzero(rows < 0).tolist()]
        if unseen and len(self.buckets):
            vectors[rows < 0] = [self._from_ngrams(word) for word in unseen]
        elif unseen:
            vectors[rows < 0] = identity(unseen, vectors.shape[1])
        return vectors.astype(np.float32)

    def _from_ngrams(self, word: str) -> Array:
        marked = f"<{word}>"
        rows = [
            _fnv(marked[start : start + length]) % len(self.buckets)
            for length in range(SHORTEST_NGRAM, LONGEST_NGRAM + 1)
            for start in range(len(marked) - length + 1)
        ]
        return np.asarray(self.buckets[rows or [0]].mean(axis=0, dtype=np.float32))


def identity(words: Sequence[str], dimensions: int) -> Array:
    """Return unit vectors that hash each word, so that different words are nearly orthogonal."""
    size = -(-dimensions // 8)
    hashes = b"".join(hashlib.shake_128(word.encode()).digest(size) for word in words)
    bits = np.unpackbits(np.frombuffer(hashes, np.uint8).reshape(-1, size), 1, count=dimensions)
    return (bits * np.float32(2) - 1) / np.float32(dimensions**0.5)


def _fnv(ngram: str) -> int:
    """Hash as fastText does: 32-bit FNV-1a over signed bytes."""
    value = 2166136261
    for byte in ngram.encode():
        value = ((value ^ (byte - 256 if byte > 127 else byte)) * 16777619) & 0xFFFFFFFF
    return value
