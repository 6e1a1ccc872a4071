"""The transportation simplex, as plain loops over buffers that the caller supplies.

`plain` runs this file as it is. `entries` compiles it, with its own form of the two searches that
use NumPy here.

Nodes ``0..m-1`` are the rows of the cost matrix and ``m..m+n-1`` its columns. A basis is a
spanning tree rooted at the last column, held as each node's parent. Flows and potentials are
derived afresh from the parents before every round of pivots, so no error builds up.

Masses are integers, perturbed so that no tree has an empty edge (Orden's rule). Every pivot
therefore lowers the cost, no tree comes up twice, and the search ends.
"""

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


class Tree(NamedTuple):
    """The solver's state: each buffer has an entry per node."""

    mass: Buffer
    parent: Buffer
    flow: Buffer  # On the edge to the parent.
    order: Buffer  # Children come before their parents.
    mark: Buffer
    entering: Buffer  # For each row, a column that may lower the cost, or -1.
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


def cheapest_column(cost: Buffer, start: int, potential: Buffer, m: int, n: int) -> int:
    """Return the column whose cost, in the row at `start`, is least above its potential."""
    return int(np.subtract(cost[start : start + n], potential[m:]).argmin())


def find_entering(cost: Buffer, stride: int, m: int, n: int, tree: Tree, limit: float) -> bool:
    """Note each row's cheapest column if its reduced cost is below `limit`; say if any is."""
    potential = np.asarray(tree.potential)
    reduced = np.asarray(cost).reshape(m, stride) - potential[m:]
    columns = reduced.argmin(axis=1)
    cheaper = reduced[np.arange(m), columns] - potential[:m] < limit
    tree.entering[:m] = np.where(cheaper, columns, -1).tolist()
    return bool(cheaper.any())


def start_greedily(cost: Buffer, stride: int, m: int, n: int, tree: Tree) -> None:
    """Build a feasible tree by sending each row's mass to its cheapest open columns.

    Costs count from the columns' potentials, which may be any finite guess.
    """
    parent, left = tree.parent, tree.flow
    for node in range(m + n):
        left[node] = tree.mass[node]
    for row in range(m):
        while left[row] > 0:
            column = m + cheapest_column(cost, row * stride, tree.potential, m, n)
            spent, other = (row, column) if left[row] < left[column] else (column, row)
            left[other] -= left[spent]
            left[spent] = 0
            parent[spent] = other
            tree.potential[spent] = -np.inf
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


def common_ancestor(row: int, column: int, tree: Tree) -> int:
    """Climb from both nodes in turn, leaving a mark that is the row's own, until they meet."""
    parent, mark, stamp = tree.parent, tree.mark, -1 - row
    node, other = row, column
    while mark[node] != stamp:
        mark[node] = stamp
        node = parent[node]
        if other >= 0:
            node, other = other, node
    return node


def saving(
    cost: Buffer, stride: int, m: int, row: int, column: int, apex: int, tree: Tree
) -> float:
    """Return what a unit sent round an edge's cycle surely saves, whatever the rounding."""
    parent = tree.parent
    saved = 0.0 - cost[row * stride + column - m]
    noise = 0.0
    for node, sign in ((row, 1.0), (column, -1.0)):
        while node != apex:
            above = parent[node]
            if node < m:
                saved += sign * cost[node * stride + above - m]
            else:
                saved -= sign * cost[above * stride + node - m]
            noise += abs(saved)
            node = above
    return saved - noise * _EPSILON


def pivot(row: int, column: int, apex: int, m: int, tree: Tree) -> None:
    """Bring an edge into the tree, and drop the edge of its cycle that empties first."""
    parent, flow = tree.parent, tree.flow
    leaving, amount = -1, 2 * (WHOLE_MASS - 1)
    for node, from_row in ((row, True), (column, False)):
        while node != apex:
            if (node < m) == from_row and flow[node] < amount:
                leaving, amount = node, flow[node]
            node = parent[node]
    for node, from_row in ((row, True), (column, False)):
        while node != apex:
            flow[node] += -amount if (node < m) == from_row else amount
            node = parent[node]
    inside, outside = (row, column) if leaving < m else (column, row)
    rehang(tree, inside, outside, leaving, amount)


def optimise(cost: Buffer, stride: int, m: int, n: int, tree: Tree, tolerance: float) -> None:
    """Pivot from the given parents to an optimal tree, and leave its flows and potentials.

    Parents that are not a feasible tree are replaced by a greedy start. The only way out is a
    pass over the whole matrix that finds no reduced cost below ``-tolerance``, which proves that
    no plan is cheaper by more than that.
    """
    while True:
        if not derive_flows(m, n, tree):
            start_greedily(cost, stride, m, n, tree)
            continue
        # Rounding cannot take a reduced cost this far, so an edge below it is truly cheaper.
        rounding = (m + n) * _EPSILON * derive_potentials(cost, stride, m, n, tree)
        if not find_entering(cost, stride, m, n, tree, -max(rounding, tolerance)):
            return
        moved = False
        for row in range(m):
            if tree.entering[row] >= 0:
                column = m + tree.entering[row]
                apex = common_ancestor(row, column, tree)
                if not moved or saving(cost, stride, m, row, column, apex, tree) > tolerance:
                    pivot(row, column, apex, m, tree)
                    moved = True
