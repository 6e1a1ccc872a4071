"""Exact nearest signatures: only those that no lower bound rules out are solved."""

import math
from bisect import insort
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from textkin import jit
from textkin.arrays import Array
from textkin.wmd.indexing.query import Query
from textkin.wmd.indexing.segments import Segment
from textkin.wmd.signature import Signature
from textkin.wmd.solving import plain, solver_for

_FIRST_BATCH = 32
_GROWTH = 4
_BOUNDS_A_SOLVE = 20  # In the time that NumPy takes.


class Neighbour(NamedTuple):
    """A signature's position in the index, and its Word Mover's Distance from the query."""

    position: int
    distance: float


def nearest(signature: Signature, segments: Sequence[Segment], n: int) -> list[Neighbour]:
    """Return the `n` nearest signatures of the same space, with ties in order of position."""
    return Search(signature, segments, n).run() if n and segments else []


class Search:
    """One query's progress. `solved` counts the transport problems that it has solved."""

    def __init__(self, signature: Signature, segments: Sequence[Segment], n: int) -> None:
        self._signature, self._segments, self._n = signature.merged(), segments, n
        self._best: list[tuple[float, int]] = []
        self.solved = 0
        size, entries = sum(map(len, segments)), sum(len(segment.rows) for segment in segments)
        scan = plain.seconds_for(len(signature) * entries, size)
        self._solver = solver_for("solve_tile", scan * min(2 * n / size, 1))
        longest = max(segment.longest for segment in segments)
        self._query = _query_type(scan / _BOUNDS_A_SOLVE)(self._signature, longest)

    def run(self) -> list[Neighbour]:
        """Return the nearest."""
        segments = self._segments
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
        waiting, size = np.argsort(floors), self._n + _FIRST_BATCH
        while len(waiting := waiting[: np.searchsorted(floors[waiting], self._cutoff, "right")]):
            self._query.expect(segment, len(waiting) if self._cutoff < math.inf else size)
            batch, waiting = np.sort(waiting[:size]), waiting[size:]
            yield batch, self._query.dual_bounds(segment, batch, self._cutoff)
            size *= _GROWTH

    def _solve(self, segment: Segment, offset: int, positions: Array, bounds: Array) -> None:
        left = np.flatnonzero(bounds <= self._cutoff)
        for at in left[np.argsort(bounds[left])]:
            if bounds[at] > self._cutoff:
                break
            other = segment.signature(positions[at], self._signature.space)
            value, _ = self._solver.solve_pair(self._signature, other.merged())
            insort(self._best, (value, offset + int(positions[at])))
            del self._best[self._n :]
            self.solved += 1


def _query_type(seconds: float) -> type[Query]:
    if jit.enabled():
        from textkin.wmd.indexing.tuned_query import TunedQuery, bound

        if jit.worthwhile(bound, seconds):
            return TunedQuery
    return Query
