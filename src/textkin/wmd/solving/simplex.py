"""The transportation simplex, as plain loops over buffers that the caller supplies.

`plain` runs this file as it is. `entries` compiles it, with its own form of the one search that
uses NumPy here.

Nodes ``0..m-1`` are the rows of the cost matrix and ``m..m+n-1`` its columns. A basis is a
spanning tree rooted at the last column, held as each node's parent. Flows and potentials are
derived afresh from the parents before every round of pivots, so no error builds up.

Masses are integers, perturbed so that no tree has an empty edge (Orden's rule). Every pivot
therefore lowers the cost, no tree comes up twice, and the search ends.
"""

import math
from typing import Any, NamedTuple

import numpy as np

WHOLE_MASS = 2**62
"""What each side's integer masses add up to, but for rounding."""

DUST = WHOLE_MASS // 10**14
"""A flow this small comes from rounding the weights."""

MAX_COST = 1e290
"""Sums of costs beyond this could overflow."""

Buffer = Any
"""A list or a memoryview, or in compiled code a pointer."""

_EPSILON = 2.0**-52
_BLOCK = 8  # The rows of a square matrix that are searched for each pivot.


class Tree(NamedTuple):
    """The solver's state: each buffer has an entry per node."""

    mass: Buffer
    parent: Buffer
    flow: Buffer  # On the edge to the parent.
    order: Buffer  # Children come before their parents.
    mark: Buffer
    size: Buffer  # Of the subtree.
    after: Buffer  # In a ring, where each node comes just before the rest of its subtree.
    before: Buffer
    potential: Buffer


def set_masses(supply: Buffer, demand: Buffer, m: int, n: int, tree: Tree) -> None:
    """Turn two sets of weights that each sum to one into balanced, perturbed integers.

    A unit is worth m + 1 and each row gets 1 more, so only all rows together can balance a set
    of columns. Every node has at least one unit.
    """
    mass = tree.mass
    excess = 0
    heaviest = 0
    whole = WHOLE_MASS // (m + 1)
    for node in range(m + n):
        weight = supply[node] if node < m else demand[node - m]
        units = int(weight * whole) + 1
        excess += units if node < m else -units
        mass[node] = units * (m + 1) + (node < m)
        if mass[node] > mass[heaviest]:
            heaviest = node
    mass[heaviest] += (-excess if heaviest < m else excess) * (m + 1)
    mass[m + n - 1] += m


def cheapest_cell(
    cost: Buffer,
    stride: int,
    m: int,
    n: int,
    potential: Buffer,
    top: int,
    bottom: int,
    limit: float,
) -> tuple[int, int, float]:
    """Return the row, column and least reduced cost in some rows, if that is below `limit`.

    If it is not, the third value is `limit` or more, and the others mean nothing.
    """
    reduced = np.asarray(cost[top * stride : bottom * stride]).reshape(-1, n) - potential[m:]
    reduced -= np.asarray(potential[top:bottom])[:, None]
    row, column = divmod(int(reduced.argmin()), n)
    return top + row, m + column, reduced.item(row, column)


def start_greedily(cost: Buffer, stride: int, m: int, n: int, tree: Tree) -> None:
    """Build a feasible tree by sending each row's mass to its cheapest open columns.

    Costs count from the columns' potentials, which may be any finite guess.
    """
    parent, left, potential = tree.parent, tree.flow, tree.potential
    for node in range(m + n):
        left[node] = tree.mass[node]
    for row in range(m):
        potential[row] = 0.0
        while left[row] > 0:
            _, column, _ = cheapest_cell(cost, stride, m, n, potential, row, row + 1, math.inf)
            spent, other = (row, column) if left[row] < left[column] else (column, row)
            left[other] -= left[spent]
            left[spent] = 0
            parent[spent], potential[spent] = other, -math.inf
    rehang(tree, m + n - 1, -1, m - 1, 0)  # Only the last row was left without a parent.


def rehang(tree: Tree, node: int, onto: int, top: int, amount: int) -> None:
    """Cut `top` from its parent, and hang its subtree from `onto` by its member `node`.

    The new edge carries `amount`.
    """
    parent, flow = tree.parent, tree.flow
    while onto != top:
        above, carried = parent[node], flow[node]
        parent[node], flow[node] = onto, amount
        onto, node, amount = node, above, carried


def derive_flows(m: int, n: int, tree: Tree) -> bool:
    """Order the nodes and find the flows; return whether the parents are a feasible tree."""
    parent, flow, order, children = tree.parent, tree.flow, tree.order, tree.mark
    root = m + n - 1
    parent[root] = -1
    for node in range(m + n):
        flow[node] = tree.mass[node]
        children[node] = 0
    for node in range(root):
        children[parent[node]] += 1
    queued = 0
    for node in range(root):
        order[queued] = node
        queued += children[node] == 0
    children[root] += 1
    for place in range(root):
        if place == queued or flow[order[place]] <= 0:
            return False
        node = order[place]
        above = parent[node]
        flow[above] -= flow[node]
        children[above] -= 1
        order[queued] = above
        queued += children[above] == 0
    return True


def cell(node: int, above: int, m: int, stride: int) -> int:
    """Return the place in the cost matrix of the edge between two nodes."""
    return node * stride + above - m if node < m else above * stride + node - m


def derive_potentials(cost: Buffer, stride: int, m: int, n: int, tree: Tree) -> float:
    """Make every tree edge cost the sum of its ends' potentials; return the largest in size."""
    potential = tree.potential
    potential[m + n - 1] = largest = 0.0
    for place in range(m + n - 2, -1, -1):
        node = tree.order[place]
        above = tree.parent[node]
        potential[node] = cost[cell(node, above, m, stride)] - potential[above]
        largest = max(largest, abs(potential[node]))
    return largest


def link(tree: Tree, first: int, second: int) -> None:
    """Make one node follow another in the ring."""
    tree.after[first], tree.before[second] = second, first


def derive_ring(m: int, n: int, tree: Tree) -> None:
    """Find the ring and the sizes from the order."""
    root = m + n - 1
    for node in range(m + n):
        tree.size[node] = 1
    link(tree, root, root)
    for place in range(root):
        early, late = tree.order[place], tree.order[root - 1 - place]
        tree.size[tree.parent[early]] += tree.size[early]
        link(tree, late, tree.after[tree.parent[late]])
        link(tree, tree.parent[late], late)


def pivot(row: int, column: int, reduced: float, m: int, tree: Tree) -> None:
    """Bring an edge into the tree, and drop the edge of its cycle that empties first."""
    parent, flow, size = tree.parent, tree.flow, tree.size
    leaving, amount = -1, 2 * (WHOLE_MASS - 1)
    apex, other = row, column
    while apex != other:
        if size[apex] < size[other]:
            if apex < m and flow[apex] < amount:
                leaving, amount = apex, flow[apex]
            apex = parent[apex]
        else:
            if other >= m and flow[other] < amount:
                leaving, amount = other, flow[other]
            other = parent[other]
    inside, outside = (row, column) if leaving < m else (column, row)
    moved = size[leaving]
    node, change, lost = inside, amount, 0
    while node != apex:
        flow[node] -= change
        size[node] -= lost
        node, change, lost = parent[node], -change, moved if node == leaving else lost
    node, change = outside, amount
    while node != apex:
        flow[node] -= change
        size[node] += moved
        node, change = parent[node], -change
    move_subtree(leaving, inside, outside, reduced if inside < m else -reduced, m, tree)
    rehang(tree, inside, outside, leaving, amount)


def move_subtree(top: int, node: int, onto: int, shift: float, m: int, tree: Tree) -> None:
    """Mend the ring, sizes and potentials for `rehang`. The subtree's rows gain `shift`."""
    order, place, size, after = tree.order, tree.mark, tree.size, tree.after
    potential, moved, member = tree.potential, size[top], top
    for at in range(moved):
        order[at], place[member] = member, at
        potential[member] += shift if member < m else -shift
        member = after[member]
    link(tree, tree.before[top], member)
    # Each node on the way up to `top` comes next, with what it held apart from the one before.
    tail, rest = onto, after[onto]
    low = high = place[node] + size[node]
    while high - low < moved:
        start, end = place[node], place[node] + size[node]
        link(tree, tail, node)
        tail = order[low - 1]
        if high < end:
            link(tree, tail, order[high])
            tail = order[end - 1]
        size[node] = moved - (high - low)
        node, low, high = tree.parent[node], start, end
    link(tree, tail, rest)


def optimise(cost: Buffer, stride: int, m: int, n: int, tree: Tree, tolerance: float) -> None:
    """Pivot from the given parents to an optimal tree, and leave its flows and potentials.

    Parents that are not a feasible tree are replaced by a greedy start. The only way out is a
    pass over the whole matrix, with fresh potentials, that finds no reduced cost below
    ``-tolerance``. That proves that no plan is cheaper by more than `tolerance`.
    """
    height, top = 1 + int(_BLOCK * math.sqrt(m / n)), 0
    while True:
        if not derive_flows(m, n, tree):
            start_greedily(cost, stride, m, n, tree)
            continue
        drift = largest = derive_potentials(cost, stride, m, n, tree)
        pivots = clean = 0
        while clean < m and pivots < m + n:
            # Rounding cannot take a reduced cost this far, so an edge below it is truly cheaper.
            limit = -max((m + n) * _EPSILON * drift, tolerance)
            bottom = min(top + height, m)
            row, column, reduced = cheapest_cell(
                cost, stride, m, n, tree.potential, top, bottom, limit
            )
            clean, top = clean + bottom - top, bottom if bottom < m else 0
            if reduced < limit:
                if not pivots:
                    derive_ring(m, n, tree)
                pivot(row, column, reduced, m, tree)
                largest -= reduced
                drift, pivots, clean = drift + largest, pivots + 1, 0
        if not pivots:
            return
