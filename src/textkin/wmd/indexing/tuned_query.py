"""`query.Query` with compiled bounds."""

import numpy as np

from textkin.arrays import Array
from textkin.jit import compiled, kernel
from textkin.jit.lanes import Pointer, on_cache_line, pointer, shifted
from textkin.wmd.costs import COSTS, EUCLIDEAN
from textkin.wmd.indexing.bounding import (
    SHUT,
    Problem,
    Table,
    cancel,
    lower_bound,
    relaxed_bound,
    summarise,
)
from textkin.wmd.indexing.query import Query
from textkin.wmd.indexing.segments import Segment
from textkin.wmd.signature import Signature
from textkin.wmd.solving.vectors import prepare_columns, write_least_costs
from textkin.wmd.solving.workspace import stride_for, workspace

_ROWS_AT_ONCE = 48  # Their costs are summarised while still in the cache.
_LARGEST_TABLE = 1 << 26  # Costs, of four bytes each.

Columns = tuple[Array, int, Array]
"""The query's vectors, its kind of cost, and a workspace."""


class TunedQuery(Query):
    """A query in float32, padded to whole registers."""

    def __init__(self, signature: Signature, longest: float) -> None:
        super().__init__(signature, longest)
        k, dimensions = signature.vectors.shape
        self._width = stride_for(k)
        self._lines = on_cache_line(np.zeros, 2, self._width)
        self._lines[0, :k] = signature.weights
        self._lines[1] = np.where(np.arange(self._width) < k, 1, SHUT) * self.dearest
        work = workspace(_ROWS_AT_ONCE, k, dimensions)
        self._columns = signature.vectors, COSTS.index(signature.cost), work
        self._table: tuple[Segment, Array, Array] | None = None

    def expect(self, segment: Segment, count: int) -> None:
        """Where signatures share vectors, work out the costs to the distinct ones for them all."""
        distinct = len(segment.vectors)
        pays = count * len(segment.rows) / len(segment) > 2 * distinct
        if pays and distinct * self._width <= _LARGEST_TABLE and not self._tabled(segment):
            costs, summaries = self._room(distinct)
            _tabulate(self._lines, self._columns, costs, summaries, segment.vectors)
            self._table = segment, costs, summaries

    def dual_bounds(self, segment: Segment, chosen: Array, cutoff: float) -> Array:
        """Return a bound for each chosen signature, no tighter than it takes to pass `cutoff`."""
        most = (segment.starts[chosen + 1] - segment.starts[chosen]).max()
        table = self._tabled(segment)
        gathered = np.empty((0 if table else most, segment.vectors.shape[1]), np.float32)
        lists = np.arange(2 * most, dtype=np.int32), np.empty(most), np.empty(most, np.float32)
        scratch = gathered, *lists, on_cache_line(np.empty, 5, self._width)
        arrays = segment.vectors, segment.rows, segment.weights, segment.starts
        found, room = np.empty(len(chosen)), table or self._room(most)
        bound(self._lines, self._columns, *room, arrays, scratch, chosen, cutoff, found)
        return found

    def _tabled(self, segment: Segment) -> tuple[Array, Array] | None:
        return self._table[1:] if self._table and self._table[0] is segment else None

    def _room(self, rows: int) -> tuple[Array, Array]:
        return on_cache_line(np.empty, rows, self._width), np.empty((4, rows), np.float32)


@kernel
def _as_table(lines: Array, costs: Array, summaries: Array) -> Table:
    width, a, lowest = costs.shape[1], pointer(lines), pointer(summaries)
    excess = shifted(lowest, summaries.shape[1])
    free = shifted(excess, summaries.shape[1])
    twin = shifted(free, summaries.shape[1], np.int32)
    return Table(pointer(costs), lowest, excess, twin, free, width, a, shifted(a, width), a[width])


@kernel
def _prepare(columns: Columns) -> None:
    query, kind, work = columns
    prepare_columns(pointer(query), len(query), query.shape[1], kind, work)


@kernel
def _fill(table: Table, vectors: Pointer, count: int, columns: Columns, ahead: Pointer) -> None:
    query, kind, work = columns
    n, d = query.shape
    for start in range(0, count, _ROWS_AT_ONCE):
        size = min(_ROWS_AT_ONCE, count - start)
        costs = shifted(table.costs, start * table.width)
        write_least_costs(
            shifted(vectors, start * d), size, n, d, kind, costs, work, shifted(ahead, start * d)
        )
        for row in range(start, start + size):
            summarise(table, row, kind == EUCLIDEAN)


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
def _tabulate(
    lines: Array, columns: Columns, costs: Array, summaries: Array, vectors: Array
) -> None:
    _prepare(columns)
    _fill(
        _as_table(lines, costs, summaries),
        pointer(vectors),
        len(vectors),
        columns,
        shifted(pointer(vectors), _ROWS_AT_ONCE * vectors.shape[1]),
    )


@compiled
def bound(
    lines: Array,
    columns: Columns,
    costs: Array,
    summaries: Array,
    segment: tuple[Array, Array, Array, Array],
    scratch: tuple[Array, Array, Array, Array, Array],
    chosen: Array,
    cutoff: float,
    found: Array,
) -> None:
    """Fill in `found`, from the table if no room is given for `gathered` vectors."""
    table = _as_table(lines, costs, summaries)
    vectors, all_rows, weights, starts = segment
    gathered, in_order, weights_left, f, g = scratch
    rows_left = shifted(pointer(in_order), len(f))
    left = Problem(0, rows_left, pointer(weights_left), pointer(f), pointer(g))
    d, kind = vectors.shape[1], columns[1]
    _prepare(columns)
    for at in range(len(chosen)):
        start = starts[chosen[at]]
        k = starts[chosen[at] + 1] - start
        rows, b = shifted(pointer(all_rows), start), shifted(pointer(weights), start)
        if len(gathered):
            ahead = shifted(
                pointer(vectors), d * all_rows[starts[chosen[min(at + 1, len(chosen) - 1)]]]
            )
            _fill(
                table, _together(pointer(vectors), rows, k, d, pointer(gathered)), k, columns, ahead
            )
            rows = pointer(in_order)
        own, problem = table, Problem(k, rows, b, left.f, left.g)
        if kind == EUCLIDEAN:
            found[at] = relaxed_bound(table, problem)
            if found[at] > cutoff:
                continue
            own, problem = cancel(table, problem, left, shifted(left.g, 3 * table.width))
        found[at] = lower_bound(own, problem, cutoff)
