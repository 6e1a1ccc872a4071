"""Lower bounds on the Word Mover's Distance between a query and a segment's signatures."""

import numpy as np

from textkin.arrays import Array
from textkin.jit import compiled, kernel
from textkin.wmd.indexing.segments import Segment
from textkin.wmd.signature import Signature
from textkin.wmd.solving.cosine import write_cosine_costs
from textkin.wmd.solving.duality import (
    LARGEST_POTENTIAL,
    SHUT,
    Problem,
    Table,
    lower_bound,
    summarise,
)
from textkin.wmd.solving.lanes import LANES, Pointer, on_cache_line, pointer, shifted

_ROWS_AT_ONCE = 48  # Their costs are summarised while still in the cache.


class Query:
    """A signature made ready for bounds, in float32 and padded to whole registers.

    No computed bound is more than `slack` above the distance. In units of 2**-24, a cost errs by
    at most d + 6 and a centre bound by twice that; a value of h, at most 4 in size, errs by 4
    more, and their sum by k + 24. `slack` is about twice the total.
    """

    def __init__(self, signature: Signature) -> None:
        k, dimensions = signature.vectors.shape
        self.width = k + -k % (2 * LANES)
        self.slack = (2 * dimensions + k + 64) * 2.0**-23
        self._centre = (signature.weights @ signature.vectors).astype(np.float32)
        self._lines = on_cache_line(np.zeros, 2 + dimensions, self.width)
        self._lines[0, :k] = signature.weights
        self._lines[1] = np.where(np.arange(self.width) < k, LARGEST_POTENTIAL, SHUT)
        self._lines[2:, :k] = signature.vectors.T

    def centre_bounds(self, segment: Segment) -> Array:
        """Return half the squared distance to each centre: a bound, by Jensen's inequality."""
        centres = segment.centres
        squares = np.einsum("ij,ij->i", centres, centres) + self._centre @ self._centre
        return np.asarray(squares / 2 - centres @ self._centre, np.float64)

    def table(self, segment: Segment) -> tuple[Array, Array]:
        """Return the costs to all of a segment's distinct vectors, and their summaries."""
        table = self._room(len(segment.vectors))
        _tabulate(self._lines, *table, segment.vectors)
        return table

    def dual_bounds(
        self, segment: Segment, chosen: Array, cutoff: float, table: tuple[Array, Array] | None
    ) -> Array:
        """Return a bound for each chosen signature, made no tighter than it takes to pass `cutoff`.

        With no `table`, each signature's costs are worked out on their own.
        """
        longest = (segment.starts[chosen + 1] - segment.starts[chosen]).max()
        gathered = np.empty((0 if table else longest, segment.vectors.shape[1]), np.float32)
        potentials = np.empty(longest, np.float32), on_cache_line(np.empty, 3, self.width)
        scratch = gathered, np.arange(longest, dtype=np.int32), *potentials
        arrays = segment.vectors, segment.rows, segment.weights, segment.starts
        found = np.empty(len(chosen))
        _bound(self._lines, *(table or self._room(longest)), arrays, scratch, chosen, cutoff, found)
        return found

    def _room(self, rows: int) -> tuple[Array, Array]:
        return on_cache_line(np.empty, rows, self.width), np.empty((2, rows), np.float32)


@kernel
def _as_table(lines: Array, costs: Array, summaries: Array) -> Table:
    width, a, lowest = costs.shape[1], pointer(lines), pointer(summaries)
    excess = shifted(lowest, summaries.shape[1])
    return Table(pointer(costs), lowest, excess, width, a, shifted(a, width))


@kernel
def _fill(table: Table, vectors: Pointer, count: int, d: int) -> None:
    width, query = table.width, shifted(table.a, 2 * table.width)
    for start in range(0, count, _ROWS_AT_ONCE):
        size = min(_ROWS_AT_ONCE, count - start)
        costs = shifted(table.costs, start * width)
        write_cosine_costs(shifted(vectors, start * d), size, d, query, costs, width)
        for row in range(start, start + size):
            summarise(table, row)


@kernel
def _together(vectors: Pointer, rows: Pointer, k: int, d: int, room: Pointer) -> Pointer:
    """Return where some rows lie one after another, copying them to `room` if they do not."""
    apart = False
    for j in range(k):
        apart |= rows[j] != rows[0] + j
    if not apart:
        return shifted(vectors, rows[0] * d)
    for j in range(k):
        source, target = shifted(vectors, rows[j] * d), shifted(room, j * d)
        for t in range(d):
            target[t] = source[t]
    return room


@compiled
def _tabulate(lines: Array, costs: Array, summaries: Array, vectors: Array) -> None:
    _fill(_as_table(lines, costs, summaries), pointer(vectors), len(vectors), vectors.shape[1])


@compiled
def _bound(
    lines: Array,
    costs: Array,
    summaries: Array,
    segment: tuple[Array, Array, Array, Array],
    scratch: tuple[Array, Array, Array, Array],
    chosen: Array,
    cutoff: float,
    found: Array,
) -> None:
    table = _as_table(lines, costs, summaries)
    vectors, all_rows, weights, starts = segment
    gathered, in_order, f, g = scratch
    d = vectors.shape[1]
    for at in range(len(chosen)):
        start = starts[chosen[at]]
        k = starts[chosen[at] + 1] - start
        rows, b = shifted(pointer(all_rows), start), shifted(pointer(weights), start)
        if len(gathered):
            _fill(table, _together(pointer(vectors), rows, k, d, pointer(gathered)), k, d)
            rows = pointer(in_order)
        found[at] = lower_bound(table, Problem(k, rows, b, pointer(f), pointer(g)), cutoff)
