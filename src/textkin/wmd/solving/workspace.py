"""The compiled solver's scratch memory, and how it is divided up."""

import numpy as np

from textkin.arrays import Array
from textkin.jit import kernel
from textkin.jit.lanes import LANES, Pointer, aligned, pointer, shifted
from textkin.wmd.solving.axes import Axis
from textkin.wmd.solving.dual_simplex import Cuts
from textkin.wmd.solving.simplex import Tree

Layout = tuple[Tree, Cuts, Axis, Axis]


@kernel
def _most_cut(m: int, n: int) -> int:
    return 5000 + 200 * min(m, n)


@kernel
def has_cuts(m: int, n: int) -> bool:
    """Say whether there is room for the dual simplex, whose sets take the square of m + n bits."""
    return m + n <= _most_cut(m, n)


@kernel
def room_for(m: int, n: int, dimensions: int) -> int:
    """Return the length of a workspace for problems of up to m rows and n columns."""
    span, cut = m + n + 128, min(m + n, _most_cut(m, n)) + 128
    matrices = 4 * (m + 32) * (n + 32) + (dimensions + 32) * (2 * n + m // 2 + 96)
    return (matrices + cut * (cut + 1024) // 32 + 32 * span + 512) // 2


def workspace(m: int, n: int, dimensions: int = 0) -> Array:
    """Return scratch memory. After a solve it begins with that solve's record: see `plain`."""
    return np.empty(room_for(m, n, dimensions))


@kernel
def check_room(work: Array, m: int, n: int, dimensions: int) -> None:
    """Refuse a workspace that a problem would overrun."""
    if len(work) < room_for(m, n, dimensions):
        raise ValueError("the workspace is too small")


@kernel
def lay_out(work: Array, m: int, n: int, dimensions: int) -> Layout:
    """Divide up a workspace, all but the end that the functions below give out."""
    check_room(work, m, n, dimensions)
    first = (m + 63) & -64
    span = first + ((n + 63) & -64)
    words = ((span + 32 * LANES - 1) & -32 * LANES) >> 6 if has_cuts(m, n) else 0
    mask = 15
    while mask < m + n:
        mask += mask + 1
    record = shifted(pointer(work), 0, np.int64)
    i = aligned(shifted(record, 3 * span))
    # The ring is made after the guess, and takes the place of its tree.
    tree = Tree(
        shifted(i, span), record, shifted(record, m + n), shifted(i, 2 * span),
        shifted(i, 3 * span), i, shifted(i, 4 * span), shifted(i, 5 * span),
        shifted(record, 2 * (m + n), np.float64),
    )  # fmt: skip
    f = shifted(i, 10 * span, np.float32)
    sets = shifted(f, 6 * span, np.int64)
    cuts = Cuts(
        first, words, mask, shifted(i, 4 * span), shifted(i, 5 * span), shifted(i, 6 * span),
        shifted(sets, words), shifted(i, 7 * span), shifted(i, 8 * span), shifted(f, 4 * span),
        shifted(f, 5 * span), shifted(i, 9 * span), sets,
    )  # fmt: skip
    height, width = (m + LANES - 1) & -LANES, stride_for(n)
    cost = aligned(shifted(sets, words * (m + n + 1), np.float32))
    gibbs, area = shifted(cost, 2 * height * width), (height + 4) * width // 2
    rows = Axis(
        m, 0, width, cost, gibbs, f, shifted(f, span), shifted(f, 2 * span), shifted(f, 3 * span)
    )
    f = shifted(f, first)
    columns = Axis(
        n, first, height, shifted(cost, height * width), shifted(gibbs, area), f, shifted(f, span),
        shifted(f, 2 * span), shifted(f, 3 * span),
    )  # fmt: skip
    return tree, cuts, rows, columns


@kernel
def spare_of(rows: Axis, columns: Axis) -> Pointer:
    """Return room for another copy of the rows' costs."""
    return shifted(columns.gibbs, (rows.stride + 4) * columns.stride // 2)


@kernel
def stride_for(n: int) -> int:
    """Return the length of a line of n float32 costs."""
    return (n + 2 * LANES - 1) & -2 * LANES


@kernel
def square_of(work: Array) -> Pointer:
    """Return the room that `write_transposed` needs."""
    return aligned(shifted(shifted(pointer(work), len(work), np.float32), -LANES * LANES - 16))


@kernel
def vector_room(work: Array, n: int, dimensions: int) -> tuple[Pointer, Pointer]:
    """Return room for the columns' vectors with a line for each dimension, and for them rounded."""
    lines, stride = (dimensions + LANES - 1) & -LANES, stride_for(n)
    transposed = shifted(square_of(work), -lines * stride)
    return transposed, shifted(transposed, -(lines // 2 + LANES) * stride)


@kernel
def rounding_room(work: Array, n: int, dimensions: int, count: int) -> Pointer:
    """Return room for `round_vectors` to write `count` vectors, no more than m or n."""
    return shifted(vector_room(work, n, dimensions)[1], -count * (dimensions // 2 + 1) - LANES)
