"""A dual simplex in float32, which turns good potentials into a guess at the optimal tree.

The tree's edges have a reduced cost of zero and no other edge has less, but flows may be
negative. Each pivot cuts the worst such edge, and joins the two parts by the cheapest edge that
carries mass the right way. Every edge keeps the nodes below it as a bit set, so a pivot is a few
masked passes over whole registers and one walk round its cycle.
"""

from typing import Any, NamedTuple

import numpy as np

from textkin.jit import kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    least,
    load,
    lowest_bit,
    numbered,
    shifted,
    spread,
    store,
    tag_of,
    tagged,
    toggle,
    where,
)
from textkin.wmd.solving.axes import Axis, scan

_FAR = 1e30  # Infinity would not survive a tag in its low bits.
_MANY_NODES = 1000  # Beyond this, searching from a large part is dear enough to put off further.
_ZERO: Any = np.float32(0)
_MOST_PIVOTS_PER_NODE = 5


class Cuts(NamedTuple):
    """A spanning tree. Edge 0 hangs the root from nothing, so its set holds every node."""

    first_column: int
    words: int  # In a bit set.
    mask: int  # The low bits of a float that can hold any node's or edge's number.
    # An entry per node:
    parent: Pointer
    edge: Pointer
    # An entry per edge:
    child: Pointer
    below: Pointer
    size: Pointer
    surplus: Pointer  # The supply below the edge, less the demand.
    health: Pointer  # The flow, times `damping`.
    # An entry per size of subtree; favouring small parts is the steepest-edge rule:
    damping: Pointer
    # Scratch, a list of nodes and a bit set:
    nodes: Pointer
    others: Pointer


@kernel
def set_edge(cuts: Cuts, edge: int, child: int, surplus: int, size: int) -> None:
    """Record what lies below an edge."""
    cuts.surplus[edge], cuts.size[edge] = surplus, size
    flow = surplus if child < cuts.first_column else -surplus
    cuts.health[edge] = np.float32(flow) * cuts.damping[size]


@kernel
def grow(rows: Axis, columns: Axis, cuts: Cuts) -> None:
    """Span the nodes by Prim's method, moving each one's potential to make its edge tight."""
    mask, waiting = cuts.mask, cuts.others
    for j in range(0, columns.first + columns.size, LANES):
        store(rows.scratch, j, spread(_FAR))  # The columns' buffers follow the rows'.
    axis, other, index = columns, rows, columns.size - 1
    for edge in range(rows.size + columns.size):
        node = axis.first + index
        waiting[node >> 6] ^= 1 << (node & 63)
        cuts.child[edge], cuts.edge[node] = node, edge
        line = shifted(axis.cost, index * axis.stride)
        if edge:
            above = tag_of(axis.scratch[index], mask)
            cuts.parent[node] = other.first + above
            axis.potential[index] = line[above] - other.potential[above]
        potential = axis.potential[index]
        along = across = spread(_FAR)
        for j in range(0, other.size, LANES):
            reduced = tagged(load(line, j) - load(other.potential, j) - potential, index, mask)
            keys = min(reduced, load(other.scratch, j))
            store(other.scratch, j, keys)
            across = min(numbered(where(waiting, other.first + j, keys, _FAR), j, mask), across)
        for j in range(0, axis.size, LANES):
            keys = where(waiting, axis.first + j, load(axis.scratch, j), _FAR)
            along = min(numbered(keys, j, mask), along)
        best, rival = least(along), least(across)
        if rival < best:
            axis, other, best = other, axis, rival
        index = tag_of(best, mask)


@kernel
def plant(rows: Axis, columns: Axis, cuts: Cuts, mass: Pointer) -> None:
    """Build the first tree, with its sets and flows."""
    m, count, first, words = rows.size, rows.size + columns.size, columns.first, cuts.words
    for word in range(words * (count + 1)):
        cuts.others[word] = 0  # The edges' sets follow this one.
    for i in range(count):
        node = i if i < m else i - m + first
        cuts.others[node >> 6] |= 1 << (node & 63)
        crossing = np.float32(i * (count - i) + 1)
        cuts.damping[i] = 1 / (crossing if count > _MANY_NODES else np.sqrt(crossing))
        cuts.size[i] = cuts.surplus[i] = 0
    grow(rows, columns, cuts)
    for edge in range(0, count, LANES):
        store(cuts.health, edge, spread(_FAR))
    for edge in range(count - 1, -1, -1):
        node = cuts.child[edge]
        below = shifted(cuts.below, edge * words)
        below[node >> 6] |= 1 << (node & 63)
        if edge:
            own = mass[node] if node < first else -mass[node - first + m]
            set_edge(cuts, edge, node, cuts.surplus[edge] + own, cuts.size[edge] + 1)
            above = cuts.edge[cuts.parent[node]]
            cuts.surplus[above] += cuts.surplus[edge]
            cuts.size[above] += cuts.size[edge]
            target = shifted(cuts.below, above * words)
            toggle(target, target, below, words)


@kernel
def exchange(cuts: Cuts, leaving: int, inside: int, outside: int) -> None:
    """Hang the part below edge `leaving` from the node `outside`, by its node `inside`."""
    words, parent, edges = cuts.words, cuts.parent, cuts.edge
    moved = shifted(cuts.below, leaving * words)
    top, surplus, size = cuts.child[leaving], cuts.surplus[leaving], cuts.size[leaving]
    # Its old ancestors lose it, up to the first that holds `outside`; the new ones gain it.
    apex = parent[top]
    while not cuts.below[edges[apex] * words + (outside >> 6)] >> (outside & 63) & 1:
        edge = edges[apex]
        below = shifted(cuts.below, edge * words)
        toggle(below, below, moved, words)
        set_edge(cuts, edge, apex, cuts.surplus[edge] - surplus, cuts.size[edge] - size)
        apex = parent[apex]
    node = outside
    while node != apex:
        edge = edges[node]
        below = shifted(cuts.below, edge * words)
        toggle(below, below, moved, words)
        set_edge(cuts, edge, node, cuts.surplus[edge] + surplus, cuts.size[edge] + size)
        node = parent[node]
    # The edges from `inside` to `top` turn over, and then hold the rest of the part.
    set_edge(cuts, leaving, inside, surplus, size)
    node, onto, joining = inside, outside, leaving
    while True:
        above, edge = parent[node], edges[node]
        parent[node], edges[node], cuts.child[joining] = onto, joining, node
        if node == top:
            return
        below = shifted(cuts.below, edge * words)
        toggle(below, below, moved, words)
        set_edge(cuts, edge, above, surplus - cuts.surplus[edge], size - cuts.size[edge])
        node, onto, joining = above, node, edge


@kernel
def cheapest(costs: Pointer, offset: float, axis: Axis, members: Pointer, mask: int) -> int:
    """Return the member of an axis whose cost is least above its potential and `offset`."""
    best = spread(_FAR)
    for j in range(0, axis.size, LANES):
        reduced = load(costs, j) - load(axis.potential, j) - offset
        best = min(numbered(where(members, axis.first + j, reduced, _FAR), j, mask), best)
    member: int = tag_of(least(best), mask)
    return member


@kernel
def bridge(
    axis: Axis, other: Axis, near: Pointer, far: Pointer, cuts: Cuts
) -> tuple[int, int, float]:
    """Make the cheapest edge from `axis` in the set `near` to `other` in `far` tight.

    Return its ends and what its reduced cost was.
    """
    count = 0
    for start in range(0, axis.size, 64):
        word = near[(axis.first + start) >> 6]
        while word:
            cuts.nodes[count] = start + lowest_bit(word)
            count += 1
            word &= word - 1
    scan(axis, cuts.nodes, count, other.size, other.scratch)
    j = cheapest(other.scratch, _ZERO, other, far, cuts.mask)
    line = shifted(other.cost, j * other.stride)
    i = cheapest(line, other.potential[j], axis, near, cuts.mask)
    slack = line[i] - axis.potential[i] - other.potential[j]
    for k in range(0, axis.size, LANES):
        store(axis.potential, k, load(axis.potential, k) + where(near, axis.first + k, slack, 0.0))
    for k in range(0, other.size, LANES):
        change = where(near, other.first + k, slack, 0.0)
        store(other.potential, k, load(other.potential, k) - change)
    return axis.first + i, other.first + j, slack


@kernel
def repair(rows: Axis, columns: Axis, cuts: Cuts, patience: int, tie: float) -> bool:
    """Pivot until no flow is negative. Give up once `patience` pivots have gained only `tie`."""
    count, first, words = rows.size + columns.size, columns.first, cuts.words
    for _ in range(_MOST_PIVOTS_PER_NODE * count):
        worst = spread(_FAR)
        for edge in range(0, count, LANES):
            worst = min(numbered(load(cuts.health, edge), edge, cuts.mask), worst)
        health = least(worst)
        if health > 0:
            return True
        leaving = tag_of(health, cuts.mask)
        below = shifted(cuts.below, leaving * words)
        toggle(cuts.others, cuts.below, below, words)
        # Search from the smaller part. The new edge's lower end is opposite the old edge's.
        small = 2 * cuts.size[leaving] < count
        near, far = (below, cuts.others) if small else (cuts.others, below)
        axis, other = (columns, rows) if (cuts.child[leaving] < first) == small else (rows, columns)
        start, end, gain = bridge(axis, other, near, far, cuts)
        inside, outside = (start, end) if small else (end, start)
        exchange(cuts, leaving, inside, outside)
        patience -= gain <= tie
        if patience < 0:
            break
    return False
