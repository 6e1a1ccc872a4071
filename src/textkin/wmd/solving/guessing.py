"""A quick guess at the optimal tree, in float32.

`sinkhorn` and `dual_simplex` make the guess. `simplex` trusts none of it: it works out the tree's
flows and potentials for itself, and pivots on until it has checked every cell.
"""

import math
from typing import NamedTuple

import numpy as np

from textkin.jit import kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    least,
    load,
    load_until,
    rough_log2,
    shifted,
    store,
    total,
    widen,
)
from textkin.wmd.solving.axes import Axis, clear_potentials, tighten, write_transposed
from textkin.wmd.solving.dual_simplex import plant, repair
from textkin.wmd.solving.proving import set_masses, start_greedily
from textkin.wmd.solving.simplex import MAX_COST, WHOLE_MASS
from textkin.wmd.solving.sinkhorn import estimate_potentials
from textkin.wmd.solving.workspace import Layout, has_cuts, spare_of

_TIE = 1e-4  # Of the last temperature: a pivot that gains less has only swapped equal costs.
_TOO_DIFFUSE = 0.03
_TOO_LARGE = 400
_LOPSIDED = 30


class Given(NamedTuple):
    """The costs that a tree is proved on. The guess takes them less `offset`, times `scale`."""

    cost: Pointer
    stride: int
    offset: float
    scale: float


@kernel
def write_scaled(cost: Pointer, stride: int, n: int, rows: Axis, shift: bool) -> Given:
    """Copy costs to the rows, brought within ±2, which suits the guess.

    The scale is a power of two, or NaN if some cost is NaN or beyond `MAX_COST`. With `shift`
    the least cost becomes zero, which saves float32's digits for the differences.
    """
    lowest = highest = load_until(cost, 0, 0, cost[0])
    sums = lowest * 0.0
    for i in range(rows.size):
        for j in range(0, n, LANES):
            line = load_until(shifted(cost, i * stride), j, n, cost[0])
            lowest, highest, sums = min(line, lowest), max(line, highest), sums + line * 0.0
    low, high = np.float64(least(lowest)), np.float64(total(sums) - least(0.0 - highest))
    if not -MAX_COST < low <= high < MAX_COST:
        return Given(cost, stride, 0.0, math.nan)
    offset, scale = low if shift else 0.0, 1.0
    while (high - offset) * scale > 2:
        scale /= 2
    while 0 < (high - offset) * scale < 1 and scale < 1e30:
        scale *= 2
    for i in range(rows.size):
        for j in range(0, n, LANES):
            line = load_until(shifted(cost, i * stride), j, n, offset)
            store(rows.cost, i * rows.stride + j, (line - offset) * scale)
    return Given(cost, stride, offset, scale)


@kernel
def _reduced_with_noise(given: Given, rows: Axis, columns: Axis, heat: float) -> Axis:
    """Return the rows with their reduced costs as costs, which float32 holds far more finely.

    Gumbel noise breaks ties. With it, a row's cheapest column is a draw from Sinkhorn's plan at
    the temperature `heat`.
    """
    noise, room, n = rows.gibbs, spare_of(rows, columns), columns.size
    starts, state = rows.size + n, 1
    for place in range(starts + rows.stride):
        state = _next_random(state)
        noise[place] = (state + 0.5) / 2**32
    for place in range(0, starts + rows.stride, LANES):
        store(noise, place, rough_log2(1e-9 - rough_log2(load(noise, place))) * heat)
    for i in range(rows.size):
        state = _next_random(state)
        line, gain = shifted(noise, state * starts >> 32), 1 - (state & 0xFFFF) / 2**20
        for j in range(0, n, LANES):
            cost = widen(load_until(shifted(given.cost, i * given.stride), j, n, given.offset))
            cost = (cost - given.offset) * given.scale - load(columns.potential, j)
            store(room, i * rows.stride + j, cost - rows.potential[i] + load(line, j) * gain)
    clear_potentials(rows, columns)
    return Axis(
        rows.size, rows.first, rows.stride, room, rows.gibbs, rows.weight, rows.potential,
        rows.scaling, rows.scratch,
    )  # fmt: skip


@kernel
def _next_random(state: int) -> int:
    return (state * 1664525 + 1013904223) & 0xFFFFFFFF


Cooled = tuple[float, float, bool]
"""What `estimate_potentials` returns."""


@kernel
def guess(
    layout: Layout, scale: float, supply: Pointer, demand: Pointer, square: Pointer
) -> tuple[bool, Cooled]:
    """Fill in the tree's masses and its columns' potentials, and say if its parents are found too.

    They are not where many costs tie, which makes the dual simplex wander: see `guess_again`.
    """
    tree, cuts, rows, columns = layout
    m, n = rows.size, columns.size
    set_masses(supply, demand, m, n, tree)
    write_transposed(rows.cost, m, n, rows.stride, columns.cost, columns.stride, square)
    cooled = heat, _, sharp = estimate_potentials(rows, columns, supply, demand, cuts.nodes)
    for j in range(n):
        potential = columns.potential[j]
        tree.potential[m + j] = potential / scale if abs(potential) < 1e3 else 0.0
    patience = min(m + n, 30 * min(m, n)) // 7
    return sharp and has_cuts(m, n) and _grow_and_repair(layout, patience, heat * _TIE), cooled


@kernel
def guess_again(layout: Layout, given: Given, cooled: Cooled, square: Pointer) -> None:
    """Find parents with the ties broken; or, if that would be slow, draw them from the plan."""
    (tree, cuts, rows, columns), (heat, sharpness, sharp) = layout, cooled
    m, n = rows.size, columns.size
    drawn = sharpness < _TOO_DIFFUSE or (min(m, n) > _TOO_LARGE and not sharp)
    drawn |= not has_cuts(m, n)
    # Where each of a few nodes has many partners, a draw is nearly balanced, and soon repaired.
    noisy = drawn or max(m, n) > _LOPSIDED * min(m, n)
    rows = _reduced_with_noise(given, rows, columns, heat * (1.0 if noisy else _TIE / 10))
    if drawn:
        for j in range(n):
            tree.potential[m + j] = 0.0
        start_greedily(rows.cost, rows.stride, m, n, tree)
    else:
        write_transposed(rows.cost, m, n, rows.stride, columns.cost, columns.stride, square)
        tighten(rows, columns, cuts.nodes)
        _grow_and_repair((tree, cuts, rows, columns), WHOLE_MASS, 0.0)


@kernel
def _grow_and_repair(layout: Layout, patience: int, tie: float) -> bool:
    tree, cuts, rows, columns = layout
    plant(rows, columns, cuts, tree.mass)
    feasible = repair(rows, columns, cuts, patience, tie)
    m, gap = rows.size, columns.first - rows.size
    for node in range(m + columns.size - 1):
        tree.parent[node] = cuts.parent[node] - gap if node < m else cuts.parent[node + gap]
    return feasible
