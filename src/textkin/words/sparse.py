"""A table that is mostly zeros, kept as compressed rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from textkin.arrays import Array

_DENSE_CELLS = 1 << 22  # How much of a table is spread out at a time for a product.


@dataclass(frozen=True, eq=False, repr=False)
class Sparse:
    """Row i has `values` in `columns` at ``starts[i]:starts[i + 1]``, and 0 elsewhere."""

    starts: Array
    columns: Array
    values: Array
    width: int

    @classmethod
    def from_counts(
        cls, rows: Array, columns: Array, counts: Array | None, shape: tuple[int, int]
    ) -> "Sparse":
        """Add up whole numbers, or with no `counts` ones, by cell; columns end up sorted."""
        height, width = shape
        shift = width.bit_length()
        cells: Array = rows.astype(
            np.int64 if height << shift >> 31 or counts is not None else np.int32
        )
        cells <<= shift
        cells |= columns
        if counts is None:
            cells.sort()
        elif (height << shift + (room := int(counts.max(initial=0)).bit_length())) >> 63:
            order = cells.argsort()
            cells, counts = cells[order], counts[order]
        else:  # Sorting counts within their cells' numbers is several times as fast.
            cells <<= room
            cells |= counts
            cells.sort()
            counts = cells & (1 << room) - 1
            cells >>= room
        firsts = np.flatnonzero(np.concatenate([cells[:1] >= 0, cells[1:] != cells[:-1]]))
        if counts is None:
            sums = np.diff(firsts, append=len(cells))
        else:
            sums = np.add.reduceat(counts, firsts)
        cells = cells[firsts]
        starts = np.searchsorted(cells, np.arange(height + 1, dtype=cells.dtype) << shift)
        cells &= (1 << shift) - 1
        return cls(starts, cells.astype(np.int32), sums.astype(np.int32), width)

    @classmethod
    def from_rows(cls, rows: Sequence[tuple[Array, Array]], width: int) -> "Sparse":
        """Stack rows, each given as its columns and their values."""
        none = np.empty(0, np.int32)
        columns, values = zip((none, none), *rows, strict=True)
        starts = np.cumsum(list(map(len, columns)))
        return cls(starts, np.concatenate(columns), np.concatenate(values), width)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> tuple[Array, Array]:
        span = slice(*self.starts[row : row + 2])
        return self.columns[span], self.values[span]

    def each(self, by_row: Array) -> Array:
        """Repeat a number of each row for each of that row's cells."""
        return np.repeat(by_row, np.diff(self.starts))

    def holding(self, values: Array) -> "Sparse":
        """Return the same cells with other values."""
        return replace(self, values=values)

    def take(self, rows: Array) -> "Sparse":
        """Return these rows, in this order."""
        starts, cells = spans(self.starts, rows)
        return Sparse(starts, self.columns[cells], self.values[cells], self.width)

    def row_sums(self) -> Array:
        """Return the sum of each row, in float64."""
        return np.bincount(self.each(np.arange(len(self))), self.values, len(self))

    def column_sums(self) -> Array:
        """Return the sum of each column, in float64."""
        return np.bincount(self.columns, self.values, self.width)

    def dense(self, columns: Array | None = None) -> Array:
        """Return all the columns, or some distinct ones, as a plain array."""
        columns = np.arange(self.width) if columns is None else columns
        places = np.full(self.width, -1, np.int32)
        places[columns] = np.arange(len(columns))
        places = places[self.columns]
        kept = np.flatnonzero(places >= 0)
        rows = self.each(np.arange(len(self), dtype=np.int32))
        table = np.zeros((len(self), len(columns)), self.values.dtype)
        table[rows[kept], places[kept]] = self.values[kept]
        return table

    def products(self, others: "Sparse") -> Array:
        """Return the dot product of each row with each row of `others`."""
        used = [np.bincount(table.columns, minlength=self.width) > 0 for table in (self, others)]
        shared = np.flatnonzero(used[0] & used[1])
        step = max(1, _DENSE_CELLS // max(len(self), len(others), 1))
        result = np.zeros((len(self), len(others)))
        for start in range(0, len(shared), step):
            own = self.dense(part := shared[start : start + step])
            result += own @ (own if others is self else others.dense(part)).T
        return result


def spans(starts: Array, chosen: Array) -> tuple[Array, Array]:
    """Lay some of the spans ``starts[i]:starts[i + 1]`` end to end: their starts and contents."""
    firsts = starts[chosen]
    sizes = starts[1:][chosen] - firsts
    ends = np.concatenate([np.zeros(1, np.intp), np.cumsum(sizes, dtype=np.intp)])
    return ends, np.repeat(firsts - ends[:-1], sizes) + np.arange(ends[-1])
