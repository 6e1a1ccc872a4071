"""Who used which word how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textkin.arrays import Array


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """A sender-by-word matrix of counts, with each sender's number of messages."""

    senders: Sequence[str]
    words: Sequence[str]
    matrix: csr_array
    messages: Array

    @cached_property
    def totals(self) -> Array:
        """Each sender's number of words."""
        return np.asarray(self.matrix.sum(axis=1))

    @cached_property
    def frequencies(self) -> Array:
        """Each word's number of senders."""
        return np.bincount(self.matrix.indices, minlength=len(self.words))

    def shares(self) -> csr_array:
        """Return the matrix with each row divided by its total."""
        shares = self.matrix.astype(np.float64)
        shares.data /= np.repeat(self.totals, np.diff(shares.indptr))
        return shares

    def bag(self, row: int) -> dict[str, int]:
        """Return one sender's bag of words."""
        span = slice(*self.matrix.indptr[row : row + 2])
        words = map(self.words.__getitem__, self.matrix.indices[span].tolist())
        return dict(zip(words, self.matrix.data[span].tolist(), strict=True))

    def whole_bag(self) -> dict[str, int]:
        """Return the bag of all the senders' words."""
        return dict(zip(self.words, self.matrix.sum(axis=0).tolist(), strict=True))

    def select(self, rows: Array) -> "Counts":
        """Keep the senders at these positions."""
        senders = [self.senders[row] for row in rows]
        return Counts(senders, self.words, self.matrix[rows], self.messages[rows])

    def places(self, positions: Mapping[str, int]) -> Array:
        """Return each word's position in another vocabulary, or -1."""
        return np.array([positions.get(word, -1) for word in self.words], dtype=np.intp)

    def over(self, positions: Mapping[str, int]) -> csr_array:
        """Return the matrix with another vocabulary's columns; other words are left out."""
        places = self.places(positions)
        known = np.flatnonzero(places >= 0)
        ones = np.ones(len(known), dtype=self.matrix.dtype)
        moves = csr_array((ones, (known, places[known])), shape=(len(places), len(positions)))
        moved = self.matrix @ moves
        moved.sort_indices()
        return moved
