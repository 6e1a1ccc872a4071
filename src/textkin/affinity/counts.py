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

    def bag(self, row: int) -> dict[str, int]:
        """Return one sender's bag of words."""
        span = slice(*self.matrix.indptr[row : row + 2])
        words = map(self.words.__getitem__, self.matrix.indices[span].tolist())
        return dict(zip(words, self.matrix.data[span].tolist(), strict=True))

    def select(self, rows: Array) -> "Counts":
        """Keep the senders at these positions."""
        senders = [self.senders[row] for row in rows]
        return Counts(senders, self.words, self.matrix[rows], self.messages[rows])

    def places(self, positions: Mapping[str, int]) -> Array:
        """Return each word's position in another vocabulary, or -1."""
        return np.array([positions.get(word, -1) for word in self.words], dtype=np.intp)
