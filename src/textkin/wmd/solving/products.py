"""Costs between float32 vectors, compiled.

The product is written out here because a BLAS call would repack both matrices for every pair,
and bring threads of its own into each of ours.
"""

import math

from textkin.jit import kernel
from textkin.jit.lanes import (
    HAS_WHOLE_PRODUCTS,
    LANES,
    Pointer,
    add_whole_products,
    double_zeros,
    from_whole,
    load,
    load_double,
    load_until,
    pair_whole,
    prefetch,
    shifted,
    square_root,
    store,
    total,
    widen,
)
from textkin.wmd.costs import COSINE, EUCLIDEAN

ROUGH = -1
"""A kind of cost: cosine cost from vectors that `round_vectors` wrote, a little too low."""

_WHOLE = 32767
_FEWEST_ROUGH_DIMENSIONS = 64


@kernel
def rough_pays(d: int, kind: int) -> bool:
    """Say whether `ROUGH` costs, which take half the time, are worth making exact later."""
    return HAS_WHOLE_PRODUCTS and kind == COSINE and d >= _FEWEST_ROUGH_DIMENSIONS


@kernel
def round_vectors(x: Pointer, m: int, d: int, rounded: Pointer) -> int:
    """Write m unit vectors as pairs of 16-bit integers, and return how many pairs each takes.

    Up to a register after them is spoiled.
    """
    half = (d + 1) >> 1
    for i in range(m):
        first, second = shifted(x, i * d), shifted(x, i * d + half)
        for t in range(0, half, LANES):
            pairs = pair_whole(
                load(first, t) * _WHOLE, load_until(second, t, d - half, 0.0) * _WHOLE
            )
            store(rounded, i * half + t, pairs)
    return half


@kernel
def write_costs(
    x: Pointer,
    m: int,
    d: int,
    transposed: Pointer,
    cost: Pointer,
    stride: int,
    kind: int,
    ahead: Pointer,
) -> None:
    """Write the costs from the m rows of `x` to the columns of `transposed`, in float32.

    Both `transposed` and `cost` have lines of `stride` items, an even number of registers. Six
    rows by two registers keep the multipliers busy, and still fit in AVX2's sixteen registers.
    Euclidean costs come from differences, as products would lose the short ones to rounding.
    While `ROUGH` ones are worked out, as many float32 vectors are fetched from `ahead`.
    """
    last, fetched = m - 1, 0
    # Rounding moves each number by half a unit, and those of a unit vector sum to at most √(2d).
    ceiling = 1 - 1.01 * math.sqrt(2 * d) / _WHOLE - 1e-6 if kind == ROUGH else 1.0
    step = 24 * LANES // stride + 1  # Twelve numbers for each pair, over a line of tiles.
    for j in range(0, stride, 2 * LANES):
        for i0 in range(0, m, 6):
            i1, i2, i3 = min(i0 + 1, last), min(i0 + 2, last), min(i0 + 3, last)
            i4, i5 = min(i0 + 4, last), min(i0 + 5, last)
            c0 = c1 = c2 = c3 = c4 = c5 = double_zeros()
            if kind == COSINE:
                for t in range(d):
                    y = load_double(transposed, t * stride + j)
                    c0, c1 = c0 + y * x[i0 * d + t], c1 + y * x[i1 * d + t]
                    c2, c3 = c2 + y * x[i2 * d + t], c3 + y * x[i3 * d + t]
                    c4, c5 = c4 + y * x[i4 * d + t], c5 + y * x[i5 * d + t]
            elif kind == ROUGH:
                for t in range(d):
                    y = load_double(transposed, t * stride + j)
                    prefetch(ahead, fetched)
                    fetched += step
                    c0 = add_whole_products(c0, y, x[i0 * d + t])
                    c1 = add_whole_products(c1, y, x[i1 * d + t])
                    c2 = add_whole_products(c2, y, x[i2 * d + t])
                    c3 = add_whole_products(c3, y, x[i3 * d + t])
                    c4 = add_whole_products(c4, y, x[i4 * d + t])
                    c5 = add_whole_products(c5, y, x[i5 * d + t])
            else:
                for t in range(d):
                    y = load_double(transposed, t * stride + j)
                    c0, c1 = c0 + _square(y - x[i0 * d + t]), c1 + _square(y - x[i1 * d + t])
                    c2, c3 = c2 + _square(y - x[i2 * d + t]), c3 + _square(y - x[i3 * d + t])
                    c4, c5 = c4 + _square(y - x[i4 * d + t]), c5 + _square(y - x[i5 * d + t])
            store(cost, i0 * stride + j, _finished(c0, kind, ceiling))
            store(cost, i1 * stride + j, _finished(c1, kind, ceiling))
            store(cost, i2 * stride + j, _finished(c2, kind, ceiling))
            store(cost, i3 * stride + j, _finished(c3, kind, ceiling))
            store(cost, i4 * stride + j, _finished(c4, kind, ceiling))
            store(cost, i5 * stride + j, _finished(c5, kind, ceiling))


@kernel
def _square(lanes: Pointer) -> Pointer:
    return lanes * lanes


@kernel
def _finished(sums: Pointer, kind: int, ceiling: float) -> Pointer:
    if kind == ROUGH:
        return ceiling - from_whole(sums) * (1 / _WHOLE**2)
    if kind == COSINE:
        return 1.0 - sums
    return square_root(sums) if kind == EUCLIDEAN else sums


@kernel
def exact_cost(x: Pointer, y: Pointer, d: int, kind: int) -> float:
    """Return one cost in float64, from |x - y|²: that is exactly zero for equal vectors."""
    whole = (d - 1) & -LANES
    sums = _square(widen(load_until(x, whole, d, 0.0)) - load_until(y, whole, d, 0.0))
    others = sums * 0.0
    for t in range(0, whole, LANES):
        sums, others = others + _square(widen(load(x, t)) - load(y, t)), sums
    square: float = total(sums + others)
    if kind == COSINE:
        return square / 2
    return math.sqrt(square) if kind == EUCLIDEAN else square
