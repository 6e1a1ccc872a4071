"""Nearly optimal potentials, from Sinkhorn's steps at falling temperatures.

At temperature T the plan is taken to be ``a[i] b[j] exp2((u[i] + v[j] - cost[i, j]) / T)``, for
weights a and b and potentials u and v. Nothing here has to be accurate: worse potentials only
mean more pivots later. The constants sit in a broad optimum, for real and for random vectors.
"""

import math

from textkin.jit import kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    below,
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
from textkin.wmd.solving.axes import Axis, clear_potentials, scan, tighten

_FIRST_HEAT, _SECOND_HEAT = 0.04, 0.008  # As shares of the typical reduced cost.
_COOLING = 0.25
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
def balance(few: Axis, many: Axis, temperature: float, steps: int) -> None:
    """Take some steps at one temperature, and move the potentials by their scalings."""
    axis, other = few, many
    write_gibbs(few, many, temperature)
    write_gibbs(many, few, temperature)
    for step in range(2 * steps):
        rescale(axis, other, _OVERSHOOT if step else 0.0)
        axis, other = other, axis
    for _ in range(2):
        for i in range(0, axis.size, LANES):
            ratio = max(load(axis.scaling, i) / load(axis.weight, i), 1e-20)
            store(axis.potential, i, load(axis.potential, i) + rough_log2(ratio) * temperature)
        axis, other = other, axis


@kernel
def typical_cost(rows: Axis, columns: Axis) -> float:
    """Return about the mean reduced cost, or zero if that is only rounding.

    A few huge costs would swamp it, so they are left out while that makes a great difference.
    """
    cap = math.inf
    while True:
        sample = size = spread(0.0)
        for i in range(0, rows.size, 8):
            for j in range(0, columns.size, LANES):
                own, weight = (
                    load(columns.potential, j) + rows.potential[i],
                    load(columns.weight, j),
                )
                sample = sample + below(load(rows.cost, i * rows.stride + j) - own, cap) * weight
                size = size + max(own, 0.0 - own) * weight
        mean: float = total(sample) / ((rows.size + 7) >> 3)
        if not (total(sample) > 1e-6 * total(size) + 1e-25 and mean < cap / 20):
            return cap if cap < math.inf else 0.0
        cap = mean


@kernel
def add_weights(axis: Axis, temperature: float) -> None:
    """Move an axis's weights from the plan's formula into its potentials."""
    for i in range(0, axis.size, LANES):
        heat = rough_log2(max(load(axis.weight, i), _LEAST_WEIGHT)) * temperature
        store(axis.potential, i, load(axis.potential, i) + heat)


@kernel
def sharpness(few: Axis, many: Axis, temperature: float, nodes: Pointer) -> float:
    """Return the share of the plan that the largest flow of each of `many` makes up."""
    scan(few, nodes, few.size, many.size, many.scratch)
    shares = spread(0.0)
    for j in range(0, many.size, LANES):
        power = (load(many.potential, j) - load(many.scratch, j)) * (1 / temperature)
        shares = shares + load(many.weight, j) * rough_exp2(min(max(power, -60.0), 0.0))
    found: float = total(shares)
    return found


@kernel
def estimate_potentials(
    rows: Axis, columns: Axis, supply: Pointer, demand: Pointer, nodes: Pointer
) -> tuple[float, float, bool]:
    """Leave potentials under which no reduced cost is negative, and each node's least is zero.

    Return the last temperature, the plan's `sharpness`, and whether that is near a tree's. If it
    is not, cooling has stopped helping, which means that many costs tie.
    """
    m, n = rows.size, columns.size
    for i in range(0, m, LANES):
        store(rows.weight, i, load_until(supply, i, m, -_LEAST_WEIGHT) + _LEAST_WEIGHT)
    for j in range(0, n, LANES):
        store(columns.weight, j, load_until(demand, j, n, -_LEAST_WEIGHT) + _LEAST_WEIGHT)
    clear_potentials(rows, columns)
    tighten(rows, columns, nodes)
    typical = typical_cost(rows, columns)
    if not typical:
        return 0.0, 0.0, False
    few, many = (rows, columns) if m <= n else (columns, rows)
    # Pivots grow dearer with size faster than steps do, so large problems get more steps.
    goal = 1 - (0.65 - 0.04 * math.log2(1 + few.size / 64)) * math.sqrt(few.size / many.size)
    balance(few, many, _FIRST_HEAT * typical, 4 + (m + n) // 800)
    temperature, before = _SECOND_HEAT * typical, 0.0
    while True:
        balance(few, many, temperature, 5 + int(math.sqrt(m + n) / 4))
        add_weights(few, temperature)  # Now each least reduced cost marks a largest flow.
        found = sharpness(few, many, temperature, nodes)
        if found > goal or not found > 1.3 * before:
            break
        add_weights(few, -temperature)
        temperature, before = temperature * _COOLING, found
    for j in range(0, many.size, LANES):
        store(many.potential, j, load(many.scratch, j))
    scan(many, nodes, many.size, few.size, few.potential)
    return temperature, found, found > 0.3
