"""Nearly optimal potentials, from a few of Sinkhorn's steps at two temperatures.

At temperature T the plan is taken to be ``a[i] b[j] exp2((u[i] + v[j] - cost[i, j]) / T)``, for
weights a and b and potentials u and v. Nothing here has to be accurate: worse potentials only
mean more pivots later. The constants sit in a broad optimum, for real and for random vectors.
"""

from textkin.jit import kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    load,
    load_until,
    pair_up,
    rough_exp2,
    rough_log2,
    second_of,
    shifted,
    spread,
    store,
    total,
)
from textkin.wmd.solving.axes import Axis, scan

_STAGES = ((0.04, 4), (0.008, 7))
"""Temperatures, as shares of the mean reduced cost, and the steps taken at each."""

_OVERSHOOT = 0.85
_LEAST_WEIGHT = 1e-6


@kernel
def write_gibbs(axis: Axis, other: Axis, temperature: float) -> None:
    """Fill in an axis's kernel, keeping it clear of the tiny floats that slow processors down."""
    cost, stride, potential = axis.cost, axis.stride, axis.potential
    gain = spread(1 / temperature)
    lines = (axis.size + 7) & -8  # `rescale` takes eight at a time.
    for i in range(0, lines, 2):
        a, b = min(i, axis.size - 1), min(i + 1, axis.size - 1)
        ua, ub = potential[a], potential[b]
        for j in range(0, other.size, LANES):
            v = load(other.potential, j)
            first = rough_exp2(max((v + ua - load(cost, a * stride + j)) * gain, -60.0))
            second = rough_exp2(max((v + ub - load(cost, b * stride + j)) * gain, -60.0))
            store(axis.gibbs, (i >> 1) * stride + j, pair_up(first, second))
    for i in range(0, lines, LANES):
        store(axis.scaling, i, load_until(axis.weight, i, axis.size, 0.0))


@kernel
def rescale(axis: Axis, other: Axis, overshoot: float) -> None:
    """Take half a step: scale the other axis to its weights, and a little beyond."""
    x, stride, sums = axis.scaling, axis.stride, other.scratch
    for i in range(0, axis.size, 8):
        lines = shifted(axis.gibbs, (i >> 1) * stride)
        x0, x1, x2, x3 = x[i], x[i + 1], x[i + 2], x[i + 3]
        x4, x5, x6, x7 = x[i + 4], x[i + 5], x[i + 6], x[i + 7]
        for j in range(0, other.size, LANES):
            a, b = load(lines, j), load(lines, stride + j)
            c, d = load(lines, 2 * stride + j), load(lines, 3 * stride + j)
            low = a * x0 + second_of(a) * x1 + b * x2 + second_of(b) * x3
            both = low + (c * x4 + second_of(c) * x5 + d * x6 + second_of(d) * x7)
            store(sums, j, both + load(sums, j) if i else both)
    for j in range(0, other.size, LANES):
        y = load(other.scaling, j)
        change = rough_log2(load(other.weight, j) / max(y * load(sums, j), 1e-30))
        change = change + min(max(change, -2.0), 2.0) * overshoot
        store(other.scaling, j, y * rough_exp2(min(max(change, -40.0), 40.0)))


@kernel
def estimate_potentials(
    rows: Axis, columns: Axis, supply: Pointer, demand: Pointer, nodes: Pointer
) -> None:
    """Leave potentials under which no reduced cost is negative, and each node's least is zero."""
    m, n = rows.size, columns.size
    for i in range(0, m, LANES):
        store(rows.weight, i, load_until(supply, i, m, -_LEAST_WEIGHT) + _LEAST_WEIGHT)
        store(rows.potential, i, spread(0.0))
    for j in range(0, n, LANES):
        store(columns.weight, j, load_until(demand, j, n, -_LEAST_WEIGHT) + _LEAST_WEIGHT)
    for node in range(m + n):
        nodes[node] = node
    scan(rows, nodes, m, n, columns.potential)
    scan(columns, nodes, n, m, rows.potential)
    sample = spread(1e-6)
    for i in range(0, m, 4):
        for j in range(0, n, LANES):
            reduced = load(rows.cost, i * rows.stride + j) - load(columns.potential, j)
            sample = sample + (reduced - rows.potential[i]) * load(columns.weight, j)
    mean = total(sample) / ((m + 3) >> 2)
    axis, other = rows, columns
    for share, steps in _STAGES:
        temperature = share * mean
        write_gibbs(rows, columns, temperature)
        write_gibbs(columns, rows, temperature)
        for step in range(2 * steps):
            rescale(axis, other, _OVERSHOOT if step else 0.0)
            axis, other = other, axis
        for _ in range(2):
            for i in range(0, axis.size, LANES):
                ratio = max(load(axis.scaling, i) / load(axis.weight, i), 1e-20)
                store(axis.potential, i, load(axis.potential, i) + rough_log2(ratio) * temperature)
            axis, other = other, axis
    # With the weights taken in, each column's least reduced cost marks its largest flow.
    for i in range(0, m, LANES):
        heat = rough_log2(load(rows.weight, i)) * temperature
        store(rows.potential, i, load(rows.potential, i) + heat)
    scan(rows, nodes, m, n, columns.potential)
    scan(columns, nodes, n, m, rows.potential)
