"""Cosine costs between float32 unit vectors.

The product is written out here because a BLAS call would repack both matrices for every pair,
and bring threads of its own into each of ours.
"""

from textkin.jit import kernel
from textkin.wmd.solving.lanes import (
    LANES,
    Pointer,
    load,
    load_double,
    load_until,
    store,
    total,
    widen,
)


@kernel
def write_cosine_costs(
    x: Pointer, m: int, d: int, transposed: Pointer, cost: Pointer, stride: int
) -> None:
    """Write 1 - x·y for the m rows of `x` and the columns y of `transposed`, in float32.

    Both `transposed` and `cost` have lines of `stride` items, an even number of registers. Six
    rows by two registers keep the multipliers busy, and still fit in AVX2's sixteen registers.
    """
    last = m - 1
    for j in range(0, stride, 2 * LANES):
        for i0 in range(0, m, 6):
            i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
            i4, i5 = min(i0 + 4, last), min(i0 + 5, last)
            c0 = c1 = c2 = c3 = c4 = c5 = load_double(transposed, j) * 0.0
            for t in range(d):
                y = load_double(transposed, t * stride + j)
                c0, c1, c2 = c0 + y * x[i0 * d + t], c1 + y * x[i1 * d + t], c2 + y * x[i2 * d + t]
                c3, c4, c5 = c3 + y * x[i3 * d + t], c4 + y * x[i4 * d + t], c5 + y * x[i5 * d + t]
            store(cost, i0 * stride + j, 1.0 - c0)
            store(cost, i1 * stride + j, 1.0 - c1)
            store(cost, i2 * stride + j, 1.0 - c2)
            store(cost, i3 * stride + j, 1.0 - c3)
            store(cost, i4 * stride + j, 1.0 - c4)
            store(cost, i5 * stride + j, 1.0 - c5)


@kernel
def cosine_cost(x: Pointer, y: Pointer, d: int) -> float:
    """Return one cost in float64, as |x - y|²/2: that is exactly zero for equal vectors."""
    whole = (d - 1) & -LANES
    gap = widen(load_until(x, whole, d, 0.0)) - load_until(y, whole, d, 0.0)
    sums = gap * gap
    for t in range(0, whole, LANES):
        gap = widen(load(x, t)) - load(y, t)
        sums = sums + gap * gap
    cost: float = total(sums) / 2
    return cost
