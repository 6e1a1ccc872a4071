"""The transportation simplex, as plain loops over buffers that the caller supplies.

The phone page runs this file as it is, on lists; `affinity.solving.solver` compiles it.

Nodes ``0..m-1`` are the rows of the cost matrix and ``m..m+n-1`` its columns. A basis is a
spanning tree rooted at the last column, held as each node's parent. Flows and potentials are
derived afresh from the parents before every pivot, so no error builds up.

Masses are integers, perturbed so that no tree has an empty edge (Orden's rule). Every pivot
therefore lowers the cost, no tree comes up twice, and the search ends.
"""

from typing import NamedTuple

WHOLE_MASS = 2**62
"""What each side's integer masses add up to, but for rounding."""

_EPSILON = 2.0**-52
_ROWS_PER_PIVOT = 8


class Tree(NamedTuple):
    """The solver's state: each buffer has an entry per node."""

    mass: list[int]
    parent: list[int]
    flow: list[int]  # On the edge to the parent.
    order: list[int]  # Children come before their parents.
    mark: list[int]
    potential: list[float]


def set_masses(supply: list[float], demand: list[float], m: int, n: int, tree: Tree) -> None:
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


def start_greedily(cost: list[float], stride: int, m: int, n: int, tree: Tree) -> None:
    """Build a feasible tree by sending each row's mass to its cheapest open columns."""
    parent, left = tree.parent, tree.flow
    for node in range(m + n):
        left[node] = tree.mass[node]
        parent[node] = -1
    for row in range(m):
        while left[row] > 0:
            column = -1
            for j in range(n):
                if left[m + j] > 0 and (
                    column < 0 or cost[row * stride + j] < cost[row * stride + column]
                ):
                    column = j
            spent, other = (row, m + column) if left[row] < left[m + column] else (m + column, row)
            left[other] -= left[spent]
            left[spent] = 0
            parent[spent] = other
    rehang(parent, m + n - 1, -1, m - 1)  # Only the last row was left without a parent.


def rehang(parent: list[int], node: int, onto: int, top: int) -> None:
    """Cut `top` from its parent, and hang its subtree from `onto` by its member `node`."""
    while onto != top:
        above = parent[node]
        parent[node] = onto
        onto = node
        node = above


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


def derive_potentials(cost: list[float], stride: int, m: int, n: int, tree: Tree) -> float:
    """Make every tree edge cost the sum of its ends' potentials; return the largest in size."""
    potential = tree.potential
    potential[m + n - 1] = largest = 0.0
    for place in range(m + n - 2, -1, -1):
        node = tree.order[place]
        above = tree.parent[node]
        potential[node] = cost[cell(node, above, m, stride)] - potential[above]
        largest = max(largest, abs(potential[node]))
    return largest


def row_minimum(cost: list[float], start: int, potential: list[float], m: int, n: int) -> float:
    """Return the least of a row's costs, each less its column's potential."""
    return min([cost[start + j] - potential[m + j] for j in range(n)])


def pivot(row: int, column: int, m: int, tree: Tree) -> None:
    """Bring an edge into the tree, and drop the edge of its cycle that empties first."""
    parent, mark = tree.parent, tree.mark
    node = row
    while node >= 0:
        mark[node] = -1
        node = parent[node]
    leaving = -1
    apex = column
    while mark[apex] != -1:
        if apex >= m and (leaving < 0 or tree.flow[apex] < tree.flow[leaving]):
            leaving = apex
        apex = parent[apex]
    node = row
    while node != apex:
        if node < m and (leaving < 0 or tree.flow[node] < tree.flow[leaving]):
            leaving = node
        node = parent[node]
    inside, outside = (row, column) if leaving < m else (column, row)
    rehang(parent, inside, outside, leaving)


def optimise(cost: list[float], stride: int, m: int, n: int, tree: Tree) -> None:
    """Pivot from the given parents to an optimal tree, and leave its flows in `tree`.

    Parents that are not a feasible tree are replaced by a greedy start. The only way out is a
    pass over the whole matrix that finds no negative reduced cost, which proves the answer.
    """
    potential = tree.potential
    row = 0
    while True:
        if not derive_flows(m, n, tree):
            start_greedily(cost, stride, m, n, tree)
            continue
        # Rounding cannot take a reduced cost this far, so an edge below it is truly cheaper.
        best = -(m + n) * _EPSILON * derive_potentials(cost, stride, m, n, tree)
        entering = -1
        for scanned in range(m):
            row = row + 1 if row + 1 < m else 0
            reduced = row_minimum(cost, row * stride, potential, m, n) - potential[row]
            if reduced < best:
                best, entering = reduced, row
            if entering >= 0 and scanned + 1 >= _ROWS_PER_PIVOT:
                break
        if entering < 0:
            return
        column = 0
        while cost[entering * stride + column] - potential[m + column] - potential[entering] > best:
            column += 1
        pivot(entering, m + column, m, tree)


def least_cost(cost: list[float], supply: list[float], demand: list[float]) -> float:
    """Solve one problem uncompiled: `cost` is row after row, and each side's weights sum to 1."""
    m, n = len(supply), len(demand)
    zeros = [0] * (m + n)
    tree = Tree(zeros[:], zeros[:], zeros[:], zeros[:], zeros[:], [0.0] * (m + n))
    set_masses(supply, demand, m, n, tree)
    start_greedily(cost, n, m, n, tree)
    optimise(cost, n, m, n, tree)
    edges = range(m + n - 1)
    return sum(tree.flow[v] * cost[cell(v, tree.parent[v], m, n)] for v in edges) / WHOLE_MASS
