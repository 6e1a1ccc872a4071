"""One compiled solve: guess the optimal tree quickly in float32, then prove it in float64.

`sinkhorn` and `dual_simplex` make the guess. `simplex` trusts none of it: it works out the tree's
flows and potentials for itself, and pivots on until it has checked every cell.
"""

import math

import numpy as np

from textkin.jit import kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    least,
    load,
    load_until,
    shifted,
    store,
    total,
)
from textkin.wmd.solving import simplex
from textkin.wmd.solving.axes import Axis, jittered, write_transposed
from textkin.wmd.solving.dual_simplex import plant, repair
from textkin.wmd.solving.simplex import MAX_COST, WHOLE_MASS, Tree, set_masses
from textkin.wmd.solving.sinkhorn import estimate_potentials
from textkin.wmd.solving.workspace import Layout

for _function in (
    simplex.set_masses,
    simplex.start_greedily,
    simplex.rehang,
    simplex.derive_flows,
    simplex.cell,
    simplex.derive_potentials,
    simplex.link,
    simplex.derive_ring,
    simplex.move_subtree,
    simplex.pivot,
    simplex.optimise,
):
    kernel(_function)


def _cheapest_cell(
    cost: Pointer, stride: int, m: int, n: int, potential: Pointer, top: int, bottom: int, limit: float
) -> tuple[int, int, float]:
    columns, whole = shifted(potential, m), (n - 1) & -LANES
    last = load_until(columns, whole, n, -np.inf)
    row, value, best = top, 0.0, limit
    for i in range(top, bottom):
        line = shifted(cost, i * stride)
        lowest = load_until(line, whole, n, 0.0) - last
        for j in range(0, whole, LANES):
            lowest = min(load(line, j) - load(columns, j), lowest)
        found = least(lowest)
        if found - potential[i] < best:
            row, value, best = i, found, found - potential[i]
    line, j = shifted(cost, row * stride), 0
    if best < limit:
        while j < whole and least(load(line, j) - load(columns, j)) > value:
            j += LANES
        while line[j] - columns[j] > value:
            j += 1
    return row, m + j, best


kernel(_cheapest_cell, instead_of=simplex.cheapest_cell)


@kernel
def write_scaled(cost: Pointer, stride: int, n: int, rows: Axis) -> float:
    """Copy costs to the rows, times the power of two that brings them within ±2, and return that.

    The guess's constants suit that size. Return NaN if some cost is NaN or beyond `MAX_COST`.
    """
    lowest = sums = load_until(cost, 0, 0, 0.0)
    for i in range(rows.size):
        for j in range(0, n, LANES):
            line = load_until(shifted(cost, i * stride), j, n, 0.0)
            lowest, sums = min(min(line, 0.0 - line), lowest), sums + line * 0.0
    largest = np.float64(total(sums) - least(lowest))
    if not largest < MAX_COST:
        return math.nan
    scale = 1.0
    while largest * scale > 2:
        scale /= 2
    while largest * scale < 1 and scale < 1e30:
        scale *= 2
    for i in range(rows.size):
        for j in range(0, n, LANES):
            line = load_until(shifted(cost, i * stride), j, n, 0.0)
            store(rows.cost, i * rows.stride + j, line * scale)
    return scale


@kernel
def guess(layout: Layout, supply: Pointer, demand: Pointer, square: Pointer, scale: float) -> None:
    """Fill in the tree's masses, and its parents and potentials as the rows' costs suggest.

    Those are `scale` times the costs that the tree will be proved on.
    """
    tree, cuts, rows, columns = layout
    m, n = rows.size, columns.size
    set_masses(supply, demand, m, n, tree)
    write_transposed(rows.cost, m, n, rows.stride, columns.cost, columns.stride, square)
    estimate_potentials(rows, columns, supply, demand, cuts.nodes)
    plant(rows, columns, cuts, tree.mass)
    repair(rows, columns, cuts, (m + n) // 8)
    gap = columns.first - m
    for node in range(m + n - 1):
        tree.parent[node] = cuts.parent[node] - gap if node < m else cuts.parent[node + gap]
    for j in range(n):
        potential = columns.potential[j]
        tree.potential[m + j] = potential / scale if abs(potential) < 1e3 else 0.0
