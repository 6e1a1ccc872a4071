"""Lower bounds on the Word Mover's Distance between a query and many signatures.

With unit vectors x and y, weights a and b, and costs c_ij = 1 - x_i . y_j, the bounds are:

1. Half the squared distance between the weighted centres, by Jensen's inequality.
2. The sum of b_j f_j, where f_j is the least c_ij: one look-up for each vector.
3. That plus the sum of a_i h_i, where h_i is the least c_ij - f_j.
4. The same, for better and better f from Sinkhorn's steps at a falling temperature.

Whatever f is, f_j + h_i <= c_ij, so weak duality makes 3 and 4 valid however roughly f was
found. Only rounding in c, h and the sums can overstate a bound, and `Query.slack` covers that.
"""

from typing import Any, NamedTuple

import numpy as np

from textkin.affinity.jit import compiled, kernel
from textkin.affinity.lanes import (
    LANES,
    least,
    load,
    pointer,
    rough_exp2,
    rough_log2,
    shifted,
    spread,
    store,
    total,
)
from textkin.affinity.signature import Signature
from textkin.arrays import Array

_STEPS = 16
_HEAT = 0.2  # The first temperature, as a share of the mean cost above the least.
_COOLING = 0.82
_LARGEST_POTENTIAL = 2.0
_SHUT = -8.0  # A potential so low that nothing goes to its column.


class Table(NamedTuple):
    """For some vectors: the costs less 1 to the query's, their least, and their mean above it."""

    costs: Array
    lowest: Array
    excess: Array


class Query:
    """A signature made ready for bounds, in float32 and padded to whole registers.

    No computed bound is more than `slack` above the distance. In units of 2**-24, a product of
    unit vectors errs by at most d + 4, bound 1 by twice that, a value of h (at most 4 in size)
    by 4 more, and the sum over h by k + 24. `slack` is over twice the total.
    """

    def __init__(self, signature: Signature) -> None:
        k, dimensions = signature.vectors.shape
        width = k + -k % LANES
        self.slack = (2 * dimensions + k + 64) * 2.0**-23
        self.row_bytes = 4 * width
        self._centre = (signature.weights @ signature.vectors).astype(np.float32)
        self._opposites = np.zeros((dimensions, width), np.float32)
        self._opposites[:, :k] = -signature.vectors.T
        self._columns = np.zeros((2, width), np.float32)
        self._columns[0, :k] = signature.weights
        self._columns[1] = np.where(np.arange(width) < k, _LARGEST_POTENTIAL, _SHUT)

    def centre_bounds(self, centres: Array) -> Array:
        """Return bound 1 for each centre."""
        squares = np.einsum("ij,ij->i", centres, centres) + self._centre @ self._centre
        return np.asarray(squares / 2 - centres @ self._centre, np.float64)

    def table(self, vectors: Array) -> Table:
        """Return the costs between the query and some vectors."""
        costs = _aligned(len(vectors), self._columns.shape[1])
        np.matmul(vectors, self._opposites, out=costs)
        table = Table(costs, *np.empty((2, len(vectors)), np.float32))
        _summarise(*table, self._columns)
        return table

    def bounds(
        self, table: Table, rows: Array, weights: Array, starts: Array, chosen: Array, cutoff: float
    ) -> Array:
        """Return bounds 2 to 4 for the chosen signatures, stopping for each once past `cutoff`.

        Signature s has the table's rows ``rows[starts[s]:starts[s + 1]]``, and those weights.
        """
        for array in (rows, weights, starts):
            array.flags.writeable = False  # As in a segment, so that one compiled form serves.
        found = np.empty(len(chosen))
        work = _aligned(3, self._columns.shape[1])
        f = np.empty((starts[chosen + 1] - starts[chosen]).max(), np.float32)
        _bound(*table, self._columns, rows, weights, starts, chosen, cutoff, work, f, found)
        return found


def _aligned(height: int, width: int) -> Array:
    """Return a float32 array in which no register straddles two cache lines."""
    memory = np.empty(height * width + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][: height * width].reshape(height, width)


@compiled
def _summarise(costs: Array, lowest: Array, excess: Array, columns: Array) -> None:
    width = costs.shape[1]
    a, ceiling = pointer(columns), shifted(pointer(columns), width)
    for row in range(len(costs)):
        line = shifted(pointer(costs), row * width)
        low, mean = spread(np.inf), spread(0.0)
        for i in range(0, width, LANES):
            low = min(load(line, i) - min(load(ceiling, i), 0.0), low)
            mean = mean + load(line, i) * load(a, i)
        lowest[row] = least(low)
        excess[row] = total(mean) - lowest[row]


@compiled
def _bound(
    costs: Array,
    lowest: Array,
    excess: Array,
    columns: Array,
    all_rows: Array,
    weights: Array,
    starts: Array,
    chosen: Array,
    cutoff: float,
    work: Array,
    potentials: Array,
    found: Array,
) -> None:
    width = costs.shape[1]
    table, f, g = pointer(costs), pointer(potentials), pointer(work)
    a, ceiling = pointer(columns), shifted(pointer(columns), width)
    for at in range(len(chosen)):
        start = starts[chosen[at]]
        k = starts[chosen[at] + 1] - start
        rows, b = shifted(pointer(all_rows), start), shifted(pointer(weights), start)
        own = 1.0
        for j in range(k):
            f[j] = lowest[rows[j]]
            own += b[j] * f[j]
        best = own
        temperature = 1e-6
        for step in range(_STEPS if own <= cutoff else 0):
            best = max(best, own + _dual_part(table, width, rows, k, f, a, shifted(g, width)))
            if best > cutoff:
                break
            if step == 0:
                for j in range(k):
                    temperature += _HEAT * b[j] * abs(excess[rows[j]])
                for i in range(0, width, LANES):
                    store(g, i, min(load(ceiling, i), 0.0))
            _step(table, width, rows, k, b, f, a, g, ceiling, temperature)
            own = 1.0 + _row_minima(table, width, rows, k, b, f, g)
            temperature *= _COOLING
        found[at] = best


@kernel
def _dual_part(table: Any, width: int, rows: Any, k: int, f: Any, a: Any, h: Any) -> Any:
    """Find h from f, and return the sum of a_i h_i."""
    for i in range(0, width, LANES):
        store(h, i, spread(np.inf))
    for j in range(0, k, 2):
        other = min(j + 1, k - 1)
        first, second = shifted(table, rows[j] * width), shifted(table, rows[other] * width)
        mine, theirs = f[j], f[other]
        for i in range(0, width, LANES):
            store(h, i, min(min(load(first, i) - mine, load(second, i) - theirs), load(h, i)))
    sums = spread(0.0)
    for i in range(0, width, LANES):
        sums = sums + load(a, i) * load(h, i)
    return total(sums)


@kernel
def _step(
    table: Any, width: int, rows: Any, k: int, b: Any, f: Any, a: Any, g: Any, top: Any, heat: float
) -> None:
    """Spread each row's weight over its cheap columns; raise g where too little arrives."""
    arrived, shares = shifted(g, width), shifted(g, 2 * width)
    gain = spread(1 / heat)
    for i in range(0, width, LANES):
        store(arrived, i, spread(1e-12))
    for j in range(k):
        line, own, sums = shifted(table, rows[j] * width), f[j], spread(0.0)
        for i in range(0, width, LANES):
            share = rough_exp2(max((load(g, i) + own - load(line, i)) * gain, -40.0))
            store(shares, i, share)
            sums = sums + share
        scale = np.float32(b[j]) / total(sums)
        for i in range(0, width, LANES):
            store(arrived, i, load(arrived, i) + load(shares, i) * scale)
    for i in range(0, width, LANES):
        moved = load(g, i) + rough_log2(load(a, i) / load(arrived, i)) * heat
        store(g, i, min(max(moved, -_LARGEST_POTENTIAL), load(top, i)))


@kernel
def _row_minima(table: Any, width: int, rows: Any, k: int, b: Any, f: Any, g: Any) -> float:
    """Find f from g, and return the sum of b_j f_j."""
    own = 0.0
    for j in range(k):
        line, low = shifted(table, rows[j] * width), spread(np.inf)
        for i in range(0, width, LANES):
            low = min(load(line, i) - load(g, i), low)
        f[j] = least(low)
        own += b[j] * f[j]
    return own
