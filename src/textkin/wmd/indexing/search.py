"""Exact nearest signatures: only those that no lower bound rules out are solved."""

import math
from bisect import insort
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from textkin.affinity.distance import distance
from textkin.arrays import Array
from textkin.wmd.indexing.bounds import Query
from textkin.wmd.indexing.segments import Segment
from textkin.wmd.signature import Signature

_FIRST_BATCH = 32
_GROWTH = 4
_LARGEST_TABLE = 1 << 26  # Costs, of four bytes each.


class Neighbour(NamedTuple):
    """A signature's position in the index, and its Word Mover's Distance from the query."""

    position: int
    distance: float


class Search:
    """One query's progress. `solved` counts the transport problems that it has solved."""

    def __init__(self, signature: Signature, n: int) -> None:
        self._signature = signature
        self._query = Query(signature)
        self._n = n
        self._best: list[tuple[float, int]] = []
        self.solved = 0

    def run(self, segments: Sequence[Segment]) -> list[Neighbour]:
        """Return the nearest, with ties in order of position."""
        floors = [self._query.centre_bounds(segment) for segment in segments]
        offsets = np.cumsum([0, *map(len, segments)]).tolist()
        for at in sorted(range(len(segments)), key=lambda at: floors[at].min()):
            for positions, bounds in self._screen(segments[at], floors[at]):
                self._solve(segments[at], offsets[at], positions, bounds)
        return [Neighbour(position, value) for value, position in self._best]

    @property
    def _cutoff(self) -> float:
        """A signature whose computed bound is above this is strictly beyond the nth best."""
        return self._best[-1][0] + self._query.slack if len(self._best) == self._n else math.inf

    def _screen(self, segment: Segment, floors: Array) -> Iterator[tuple[Array, Array]]:
        """Yield positions and their bounds, in growing batches with the likeliest first."""
        query, table = self._query, None
        waiting, size = np.argsort(floors), self._n + _FIRST_BATCH
        mean_length = len(segment.rows) / len(segment)
        fits = len(segment.vectors) * query.width <= _LARGEST_TABLE
        while len(waiting := waiting[: np.searchsorted(floors[waiting], self._cutoff, "right")]):
            # Where signatures share vectors, the costs to the distinct ones serve them all.
            needed = mean_length * (len(waiting) if self._cutoff < math.inf else size)
            if table is None and fits and needed > 2 * len(segment.vectors):
                table = query.table(segment)
            batch, waiting = np.sort(waiting[:size]), waiting[size:]
            yield batch, query.dual_bounds(segment, batch, self._cutoff, table)
            size *= _GROWTH

    def _solve(self, segment: Segment, offset: int, positions: Array, bounds: Array) -> None:
        left = np.flatnonzero(bounds <= self._cutoff)
        for at in left[np.argsort(bounds[left])]:
            if bounds[at] > self._cutoff:
                break
            value = distance(self._signature, segment.signature(positions[at]))
            insort(self._best, (value, offset + int(positions[at])))
            del self._best[self._n :]
            self.solved += 1
