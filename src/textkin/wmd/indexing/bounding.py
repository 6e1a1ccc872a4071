"""Lower bounds on one transport problem, whose costs are some rows of a shared table.

Row j has the weight b_j and column i the weight a_i. Whatever f is, h_i = min_j (c_ij - f_j)
gives f_j + h_i <= c_ij, so by weak duality no plan costs less than b.f + a.h. The rough
arithmetic that looks for a good f therefore cannot make a bound wrong.
"""

from typing import NamedTuple

import numpy as np

from textkin.jit import kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    least,
    load,
    rough_exp2,
    rough_log2,
    shifted,
    spread,
    store,
    total,
)

SHUT = -4.0
"""A potential, in dearest costs, so low that nothing goes to its column, which only pads."""

_STEPS = 16
_HEAT = 0.2  # The first temperature, as a share of the mean cost above the least.
_COOLING = 0.82


class Table(NamedTuple):
    """Rows of `width` costs, with each row's least and its weighted mean above that.

    Under a metric, a row's twin is a column at no cost, or -1, and is left out of its least.
    """

    costs: Pointer
    lowest: Pointer
    excess: Pointer
    twin: Pointer
    free: Pointer  # The weight of the twin, or zero.
    width: int
    a: Pointer
    ceiling: Pointer  # The largest potential that each column may have.
    dearest: float


class Problem(NamedTuple):
    """The `k` rows of a table that one signature has, and room for the potentials."""

    k: int
    rows: Pointer
    b: Pointer
    f: Pointer
    g: Pointer  # Followed by two more lines, of scratch.


@kernel
def summarise(table: Table, row: int, metric: bool) -> None:
    """Find a row's `lowest`, `excess`, `twin` and `free` from its costs."""
    line, low, mean = shifted(table.costs, row * table.width), spread(np.inf), spread(0.0)
    for i in range(0, table.width, LANES):
        low = min(load(line, i) - min(load(table.ceiling, i), 0.0), low)
        mean = mean + load(line, i) * load(table.a, i)
    lowest, twin = least(low), -1
    if metric and lowest == 0:
        lowest = table.dearest
        for i in range(table.width):
            if table.ceiling[i] > 0:
                if twin < 0 and line[i] == 0:
                    twin = i
                else:
                    lowest = min(lowest, line[i])
    table.lowest[row], table.excess[row], table.twin[row] = lowest, total(mean) - lowest, twin
    table.free[row] = table.a[twin] if twin >= 0 else 0.0


@kernel
def relaxed_bound(table: Table, problem: Problem) -> float:
    """Return the cost if each row sent its twin what that can take, and the rest to its nearest."""
    found = 0.0
    for j in range(problem.k):
        row = problem.rows[j]
        found += max(problem.b[j] - table.free[row], 0.0) * table.lowest[row]
    return found


@kernel
def cancel(table: Table, problem: Problem, left: Problem, lines: Pointer) -> tuple[Table, Problem]:
    """Return the problem without the weight that twins share: under a metric, that stays put.

    What is left is written in the buffers of `left`, and in two `lines`.
    """
    width, k = table.width, 0
    a, ceiling = lines, shifted(lines, width)
    for i in range(0, width, LANES):
        store(a, i, load(table.a, i))
    for j in range(problem.k):
        row, weight = problem.rows[j], problem.b[j]
        twin = table.twin[row]
        if twin >= 0:
            shared = min(weight, a[twin])
            weight, a[twin] = weight - shared, a[twin] - shared
        left.rows[k], left.b[k] = row, weight
        k += weight > 0
    dearest = table.dearest
    for i in range(0, width, LANES):
        store(ceiling, i, min(load(a, i) * 1e30 + SHUT, 1.0) * dearest)
    return (
        Table(
            table.costs,
            table.lowest,
            table.excess,
            table.twin,
            table.free,
            width,
            a,
            ceiling,
            dearest,
        ),
        Problem(k, left.rows, left.b, left.f, left.g),
    )


@kernel
def lower_bound(table: Table, problem: Problem, cutoff: float) -> float:
    """Return the best of ever dearer bounds, stopping at the first above `cutoff`."""
    k, rows, b, f, g = problem
    own = 0.0
    for j in range(k):
        f[j] = table.lowest[rows[j]]
        own += b[j] * f[j]
    best, temperature = own, 1e-6 * table.dearest
    for step in range(_STEPS if own <= cutoff and k else 0):
        best = max(best, own + _column_minima(table, problem))
        if best > cutoff:
            break
        if step == 0:
            for j in range(k):
                temperature += _HEAT * b[j] * abs(table.excess[rows[j]])
            for i in range(0, table.width, LANES):
                store(g, i, min(load(table.ceiling, i), 0.0))
        _sinkhorn_step(table, problem, temperature)
        own = _row_minima(table, problem)
        temperature *= _COOLING
    return best


@kernel
def _column_minima(table: Table, problem: Problem) -> float:
    """Find h from f, and return a.h."""
    k, rows, _, f, g = problem
    costs, width = table.costs, table.width
    h = shifted(g, width)
    for i in range(0, width, LANES):
        store(h, i, spread(np.inf))
    for j in range(0, k, 2):
        other = min(j + 1, k - 1)
        first, second = shifted(costs, rows[j] * width), shifted(costs, rows[other] * width)
        mine, theirs = f[j], f[other]
        for i in range(0, width, LANES):
            store(h, i, min(min(load(first, i) - mine, load(second, i) - theirs), load(h, i)))
    sums = spread(0.0)
    for i in range(0, width, LANES):
        sums = sums + load(table.a, i) * load(h, i)
    part: float = total(sums)
    return part


@kernel
def _sinkhorn_step(table: Table, problem: Problem, temperature: float) -> None:
    """Spread each row's weight over its cheap columns; raise g where too little arrives."""
    k, rows, b, f, g = problem
    width, gain = table.width, spread(1 / temperature)
    arrived, shares = shifted(g, width), shifted(g, 2 * width)
    for i in range(0, width, LANES):
        store(arrived, i, spread(1e-12))
    for j in range(k):
        line, own, sums = shifted(table.costs, rows[j] * width), f[j], spread(0.0)
        for i in range(0, width, LANES):
            share = rough_exp2(max((load(g, i) + own - load(line, i)) * gain, -40.0))
            store(shares, i, share)
            sums = sums + share
        scale = np.float32(b[j]) / total(sums)
        for i in range(0, width, LANES):
            store(arrived, i, load(arrived, i) + load(shares, i) * scale)
    for i in range(0, width, LANES):
        moved = load(g, i) + rough_log2(load(table.a, i) / load(arrived, i)) * temperature
        store(g, i, min(max(moved, -table.dearest), load(table.ceiling, i)))


@kernel
def _row_minima(table: Table, problem: Problem) -> float:
    """Find f_j = min_i (c_ij - g_i), and return b.f."""
    k, rows, b, f, g = problem
    own = 0.0
    for j in range(k):
        line, low = shifted(table.costs, rows[j] * table.width), spread(np.inf)
        for i in range(0, table.width, LANES):
            low = min(load(line, i) - load(g, i), low)
        f[j] = least(low)
        own += b[j] * f[j]
    return own
