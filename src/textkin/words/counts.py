"""Who used which word how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat

import numpy as np

from textkin.arrays import Array
from textkin.words.sparse import Sparse, spans


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """A sender-by-word `matrix` of counts, with each sender's number of messages.

    `blocks` has the same counts by run of consecutive messages. Sender i's are its rows
    ``first_blocks[i]:first_blocks[i + 1]``.
    """

    senders: Sequence[str]
    words: Sequence[str]
    matrix: Sparse
    messages: Array
    blocks: Sparse
    first_blocks: Array

    @classmethod
    def from_matrix(
        cls, senders: Sequence[str], words: Sequence[str], matrix: Sparse, messages: Array
    ) -> "Counts":
        """Take each sender's messages as one block."""
        return cls(senders, words, matrix, messages, matrix, np.arange(len(senders) + 1))

    @cached_property
    def totals(self) -> Array:
        """Each sender's number of words."""
        return self.matrix.row_sums().astype(np.int64)

    @cached_property
    def frequencies(self) -> Array:
        """Each word's number of senders."""
        return np.bincount(self.matrix.columns, minlength=len(self.words))

    def shares(self) -> Sparse:
        """Return the matrix with each row divided by its total."""
        return self.matrix.holding(self.matrix.values / self.matrix.each(self.totals))

    def bag(self, row: int) -> dict[str, int]:
        """Return one sender's bag of words."""
        columns, counts = self.matrix[row]
        words = map(self.words.__getitem__, columns.tolist())
        return dict(zip(words, counts.tolist(), strict=True))

    def whole_bag(self) -> dict[str, int]:
        """Return the bag of all the senders' words."""
        sums = self.matrix.column_sums().astype(np.int64)
        return dict(zip(self.words, sums.tolist(), strict=True))

    def select(self, rows: Sequence[int] | Array) -> "Counts":
        """Keep the senders at these positions."""
        rows = np.asarray(rows, np.intp)
        if np.array_equal(rows, np.arange(len(self.senders))):
            return self
        senders, matrix = [self.senders[row] for row in rows.tolist()], self.matrix.take(rows)
        firsts, kept = spans(self.first_blocks, rows)
        blocks = matrix if self.blocks is self.matrix else self.blocks.take(kept)
        return Counts(senders, self.words, matrix, self.messages[rows], blocks, firsts)

    def left_out(self, row: int) -> "Counts":
        """Return one sender several times over, each time without one of their blocks of words."""
        columns, counts = self.matrix[row]
        blocks = self.blocks.take(np.arange(*self.first_blocks[row : row + 2])).dense(columns)
        fewer = counts - blocks[blocks.any(axis=1)]
        matrix = Sparse.from_rows([(columns[c > 0], c[c > 0]) for c in fewer], len(self.words))
        same = np.full(len(fewer), row)
        return Counts.from_matrix([""] * len(same), self.words, matrix, self.messages[same])

    def places(self, positions: Mapping[str, int]) -> Array:
        """Return each word's position in another vocabulary, or -1."""
        return np.fromiter(map(positions.get, self.words, repeat(-1)), np.intp, len(self.words))

    def over(self, places: Array, words: Sequence[str]) -> "Counts":
        """Return the counts with each word at its place among other `words`; -1 leaves it out."""

        def moved(table: Sparse) -> Sparse:
            columns = places.astype(np.int32)[table.columns]
            known = columns >= 0
            rows = table.each(np.arange(len(table), dtype=np.int32))[known]
            shape = len(table), len(words)
            return Sparse.from_counts(rows, columns[known], table.values[known], shape)

        matrix = moved(self.matrix)
        blocks = matrix if self.blocks is self.matrix else moved(self.blocks)
        return replace(self, words=words, matrix=matrix, blocks=blocks)
