"""One compiled solve from vectors.

The plan is optimal for float32 costs, and is then priced in float64. Where `rough_pays`, it is
guessed from costs that are a little too low. Those in the tree, and those that seem to improve on
it, are then made exact; the others could not improve on it at their true size either.
"""

import math

import numpy as np

from textkin.arrays import Array
from textkin.jit import kernel
from textkin.jit.lanes import LANES, Pointer, shifted, spread, store
from textkin.wmd.costs import COSINE
from textkin.wmd.solving.axes import write_transposed
from textkin.wmd.solving.guessing import Given, guess, guess_again, write_scaled
from textkin.wmd.solving.products import ROUGH, exact_cost, rough_pays, round_vectors, write_costs
from textkin.wmd.solving.proving import cheapest_cell, derive_flows, derive_potentials, optimise
from textkin.wmd.solving.simplex import DUST, WHOLE_MASS
from textkin.wmd.solving.workspace import (
    Layout,
    check_room,
    lay_out,
    rounding_room,
    square_of,
    stride_for,
    vector_room,
)

Weighted = tuple[Pointer, Pointer, int]
"""Float32 vectors, float64 weights that sum to one, and how many there are."""

_COSINE_ROUNDING = 2.0**-22  # Float32 costs are no surer than this.
_MOST_ROUNDS = 6


@kernel
def prepare_columns(y: Pointer, n: int, d: int, kind: int, work: Array) -> None:
    """Put the columns' vectors in the workspace, for any number of rows."""
    check_room(work, 1, n, d)
    target, rough = vector_room(work, n, d)
    if rough_pays(d, kind):
        rounded = rounding_room(work, n, d, n)
        _transpose(rounded, n, round_vectors(y, n, d, rounded), rough, work)
    else:
        _transpose(y, n, d, target, work)


@kernel
def _transpose(y: Pointer, n: int, d: int, target: Pointer, work: Array) -> None:
    stride = stride_for(n)
    for t in range(d):
        store(target, (t + 1) * stride - LANES, spread(0.0))
    write_transposed(y, n, d, d, target, stride, square_of(work))


@kernel
def write_least_costs(
    x: Pointer, m: int, n: int, d: int, kind: int, cost: Pointer, work: Array, ahead: Pointer
) -> None:
    """Write the costs from m vectors to the n prepared columns: rough ones, if that pays.

    `ahead` is where the next call's vectors are likely to be.
    """
    check_room(work, m, n, d)
    transposed, rough = vector_room(work, n, d)
    if rough_pays(d, kind):
        rounded = rounding_room(work, n, d, m)
        half = round_vectors(x, m, d, rounded)
        write_costs(rounded, m, half, rough, cost, stride_for(n), int(ROUGH), ahead)
    else:
        write_costs(x, m, d, transposed, cost, stride_for(n), kind, ahead)


@kernel
def solve_vectors(first: Weighted, second: Weighted, d: int, kind: int, work: Array) -> float:
    """Return the distance, or NaN if a cost is out of range."""
    (x, supply, m), (y, demand, n) = first, second
    layout = tree, _, rows, _ = lay_out(work, m, n, d)
    square = square_of(work)
    write_least_costs(x, m, n, d, kind, rows.cost, work, x)
    scale = 1.0 if kind == COSINE else write_scaled(rows.cost, rows.stride, n, rows, False).scale
    if math.isnan(scale):
        return scale
    found, cooled = guess(layout, 1.0, supply, demand, square)
    if rough_pays(d, kind):
        value = _settle(layout, x, y, d) if found else -1.0
        if value >= 0:
            return value
        transposed = vector_room(work, n, d)[0]
        _transpose(y, n, d, transposed, work)
        write_costs(x, m, d, transposed, rows.cost, rows.stride, kind, x)
    if not found:
        guess_again(layout, Given(rows.cost, rows.stride, 0.0, 1.0), cooled, square)
    optimise(rows.cost, rows.stride, m, n, tree, _COSINE_ROUNDING if kind == COSINE else 0.0)
    for node in range(m + n - 1):
        tree.potential[node] *= 1 / scale
    return _price(layout, x, y, d, kind, True)


@kernel
def _price(layout: Layout, x: Pointer, y: Pointer, d: int, kind: int, afresh: bool) -> float:
    """Return the tree's cost in float64, and write its edges' exact costs among the rows'.

    Unless `afresh`, edges that the last call priced are not priced again.
    """
    tree, cuts, rows, columns = layout
    priced_with, prices = cuts.size, shifted(cuts.surplus, 0, np.float64)  # Free after the guess.
    m, result = rows.size, 0.0
    for node in range(m + columns.size - 1):
        above = tree.parent[node]
        if afresh or priced_with[node] != above:
            i, j = (node, above - m) if node < m else (above, node - m)
            prices[node] = exact_cost(shifted(x, i * d), shifted(y, j * d), d, kind)
            priced_with[node], rows.cost[i * rows.stride + j] = above, prices[node]
        if tree.flow[node] > DUST:
            result += tree.flow[node] / WHOLE_MASS * prices[node]
    return 2.0 if kind == COSINE and result > 2 else result


@kernel
def _settle(layout: Layout, x: Pointer, y: Pointer, d: int) -> float:
    """Prove or finish a tree on rough costs and return its cost, or -1 if too many are close."""
    tree, _, rows, columns = layout
    cost, stride, m, n = rows.cost, rows.stride, rows.size, columns.size
    kind, limit, patience = int(COSINE), -_COSINE_ROUNDING, 3 * (m + n)
    for turn in range(_MOST_ROUNDS if derive_flows(m, n, tree) else 0):
        value, proved, top = _price(layout, x, y, d, kind, turn == 0), True, 0
        derive_potentials(cost, stride, m, n, tree)
        while top < m and patience:
            bottom = min(top + 8, m)
            i, column, reduced = cheapest_cell(
                cost, stride, m, n, tree.potential, top, bottom, limit
            )
            if reduced < limit:
                j, patience = column - m, patience - 1
                exact = np.float32(exact_cost(shifted(x, i * d), shifted(y, j * d), d, kind))
                if cost[i * stride + j] != exact:
                    cost[i * stride + j] = exact
                    continue
                proved = False
            top = bottom
        if not patience:
            break
        if proved:
            return value
        optimise(cost, stride, m, n, tree, _COSINE_ROUNDING)
    return -1.0
