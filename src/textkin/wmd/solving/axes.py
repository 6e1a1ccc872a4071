"""The float32 picture of a transport problem, in which its optimal tree is guessed.

Rows and columns are treated alike: each axis has its own copy of the costs, a line per node.
"""

from typing import NamedTuple

from textkin.jit import kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    load,
    load_until,
    shifted,
    spread,
    store,
    transpose,
)


class Axis(NamedTuple):
    """The rows or the columns. Buffers are float32, and padded to whole registers."""

    size: int
    first: int  # The number of its first node, in sets of both axes' nodes.
    stride: int  # Between the lines of `cost` and of `gibbs`.
    cost: Pointer
    gibbs: Pointer  # Sinkhorn's kernel, two lines in one.
    weight: Pointer
    potential: Pointer
    scaling: Pointer
    scratch: Pointer


@kernel
def write_transposed(
    source: Pointer, m: int, n: int, stride: int, target: Pointer, pitch: int, square: Pointer
) -> None:
    """Write the transpose of an m by n matrix, in lines `pitch` apart, by way of `square`.

    To fill whole squares the matrix gains copies of its last row, and columns of zeros.
    """
    for i in range(0, m, LANES):
        for j in range(0, n, LANES):
            for line in range(LANES):
                start = shifted(source, min(i + line, m - 1) * stride)
                store(square, line * LANES, load_until(start, j, n, 0.0))
            transpose(square, shifted(target, j * pitch + i), pitch)


@kernel
def scan(axis: Axis, nodes: Pointer, count: int, across: int, lowest: Pointer) -> None:
    """For each of `across` nodes opposite, find its least cost to `nodes` less their potential."""
    cost, stride, potential, last = axis.cost, axis.stride, axis.potential, count - 1
    for place in range(0, count, 4):
        a, b = nodes[place], nodes[min(place + 1, last)]
        c, d = nodes[min(place + 2, last)], nodes[min(place + 3, last)]
        ua, ub, uc, ud = potential[a], potential[b], potential[c], potential[d]
        for j in range(0, across, LANES):
            found = min(
                min(load(cost, a * stride + j) - ua, load(cost, b * stride + j) - ub),
                min(load(cost, c * stride + j) - uc, load(cost, d * stride + j) - ud),
            )
            store(lowest, j, min(found, load(lowest, j)) if place else found)


@kernel
def clear_potentials(rows: Axis, columns: Axis) -> None:
    """Set every potential to zero."""
    for node in range(0, columns.first + columns.size, LANES):
        store(rows.potential, node, spread(0.0))  # The columns' buffers follow the rows'.


@kernel
def tighten(rows: Axis, columns: Axis, nodes: Pointer) -> None:
    """From the rows' potentials, find some under which each node's least reduced cost is zero.

    This leaves `nodes` counting up from zero.
    """
    for node in range(rows.size + columns.size):
        nodes[node] = node
    scan(rows, nodes, rows.size, columns.size, columns.potential)
    scan(columns, nodes, columns.size, rows.size, rows.potential)
