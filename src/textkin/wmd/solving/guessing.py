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
    simplex.common_ancestor,
    simplex.saving,
    simplex.pivot,
    simplex.optimise,
):
    kernel(_function)


@kernel
def _least_above(line: Pointer, potential: Pointer, n: int) -> float:
    whole = (n - 1) & -LANES
    lowest = load_until(line, whole, n, np.inf) - load_until(potential, whole, n, 0.0)
    for j in range(0, whole, LANES):
        lowest = min(load(line, j) - load(potential, j), lowest)
    found: float = least(lowest)
    return found


@kernel
def _place_of(value: float, line: Pointer, potential: Pointer, n: int) -> int:
    j = 0
    while j + LANES < n and least(load(line, j) - load(potential, j)) > value:
        j += LANES
    while line[j] - potential[j] > value:
        j += 1
    return j


def _cheapest_column(cost: Pointer, start: int, potential: Pointer, m: int, n: int) -> int:
    line, columns = shifted(cost, start), shifted(potential, m)
    return _place_of(_least_above(line, columns, n), line, columns, n)


def _find_entering(cost: Pointer, stride: int, m: int, n: int, tree: Tree, limit: float) -> bool:
    columns, found = shifted(tree.potential, m), False
    for row in range(m):
        line = shifted(cost, row * stride)
        lowest = _least_above(line, columns, n)
        cheaper = lowest - tree.potential[row] < limit
        tree.entering[row] = _place_of(lowest, line, columns, n) if cheaper else -1
        found |= cheaper
    return found


kernel(_cheapest_column, instead_of=simplex.cheapest_column)
kernel(_find_entering, instead_of=simplex.find_entering)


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
    # Many equal costs make the dual simplex wander, so a second attempt breaks the ties.
    for attempt in range(2):
        if attempt:
            rows = jittered(rows, n)
        write_transposed(rows.cost, m, n, rows.stride, columns.cost, columns.stride, square)
        if not attempt:
            estimate_potentials(rows, columns, supply, demand, cuts.nodes)
        plant(rows, columns, cuts, tree.mass)
        if repair(rows, columns, cuts, WHOLE_MASS if attempt else (m + n) // 3):
            break
    gap = columns.first - m
    for node in range(m + n - 1):
        tree.parent[node] = cuts.parent[node] - gap if node < m else cuts.parent[node + gap]
    for j in range(n):
        potential = columns.potential[j]
        tree.potential[m + j] = potential / scale if abs(potential) < 1e3 else 0.0
