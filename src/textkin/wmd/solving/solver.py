"""The compiled solver: guess the optimal tree quickly in float32, then prove it in float64.

`sinkhorn` and `dual` make the guess. `transport.simplex` trusts none of it: it works out the
tree's flows and potentials for itself, and pivots on until it has checked every cell.

The entry points check nothing. They take C-ordered arrays, float64 weights that sum to one, and
a `workspace` that is large enough and that no other thread is using.
"""

from typing import Any

import numpy as np

from textkin.arrays import Array
from textkin.jit import compiled, kernel
from textkin.wmd import simplex
from textkin.wmd.simplex import WHOLE_MASS, Tree, optimise, set_masses
from textkin.wmd.solving.cosine import cosine_cost, write_cosine_costs
from textkin.wmd.solving.dual import Cuts, plant, repair
from textkin.wmd.solving.lanes import (
    LANES,
    Pointer,
    aligned,
    from_address,
    least,
    load,
    load_until,
    pointer,
    shifted,
    spread,
    store,
)
from textkin.wmd.solving.sides import Side, jittered, write_transposed
from textkin.wmd.solving.sinkhorn import estimate_potentials

for _function in (
    simplex.set_masses,
    simplex.start_greedily,
    simplex.rehang,
    simplex.derive_flows,
    simplex.cell,
    simplex.derive_potentials,
    simplex.pivot,
    simplex.optimise,
):
    kernel(_function)

_DUST = WHOLE_MASS // 10**14  # A flow this small comes from rounding the weights.


def _row_minimum(cost: Any, start: Any, potential: Any, m: Any, n: Any) -> Any:
    line, columns = shifted(cost, start), shifted(potential, m)
    whole = (n - 1) & -LANES
    lowest = load_until(line, whole, n, np.inf) - load_until(columns, whole, n, 0.0)
    for j in range(0, whole, LANES):
        lowest = min(load(line, j) - load(columns, j), lowest)
    return least(lowest)


kernel(_row_minimum, instead_of=simplex.row_minimum)


def workspace(m: int, n: int, dimensions: int = 0) -> Array:
    """Return scratch memory for problems of up to m rows and n columns."""
    span = m + n + 128
    matrices = 3 * (m + 32) * (n + 32) + (dimensions + 16) * (n + 32)
    return np.empty(matrices + span * (span + 1024) // 32 + 30 * span + 512, np.float32)


@kernel
def lay_out(work: Pointer, m: int, n: int) -> tuple[Tree, Cuts, Side, Side]:
    """Divide up a workspace. It begins with the tree's parents and flows, for `flows` to read."""
    first = (m + 63) & -64
    span = first + ((n + 63) & -64)
    words = ((span + 32 * LANES - 1) & -32 * LANES) >> 6
    mask = 15
    while mask < m + n:
        mask += mask + 1
    plan = shifted(work, 0, np.int64)
    i = aligned(shifted(plan, 2 * span))
    potential = shifted(i, 0, np.float64)
    tree = Tree(
        shifted(i, span), plan, shifted(plan, m + n), shifted(i, 2 * span), shifted(i, 3 * span),
        potential,
    )  # fmt: skip
    f = shifted(i, 10 * span, np.float32)
    sets = shifted(f, 6 * span, np.int64)
    cuts = Cuts(
        first, words, mask, shifted(i, 4 * span), shifted(i, 5 * span), shifted(i, 6 * span),
        shifted(sets, words), shifted(i, 7 * span), shifted(i, 8 * span), shifted(f, 4 * span),
        shifted(f, 5 * span), shifted(i, 9 * span), sets,
    )  # fmt: skip
    height, width = (m + LANES - 1) & -LANES, (n + 2 * LANES - 1) & -2 * LANES
    cost = aligned(shifted(sets, words * (m + n + 1), np.float32))
    gibbs, area = shifted(cost, 2 * height * width), (height + 4) * width // 2
    rows = Side(
        m, 0, width, cost, gibbs, f, shifted(f, span), shifted(f, 2 * span), shifted(f, 3 * span)
    )
    f = shifted(f, first)
    columns = Side(
        n, first, height, shifted(cost, height * width), shifted(gibbs, area), f, shifted(f, span),
        shifted(f, 2 * span), shifted(f, 3 * span),
    )  # fmt: skip
    return tree, cuts, rows, columns


@kernel
def square_of(work: Array) -> Pointer:
    """Return the room that `write_transposed` needs, at the end of a workspace."""
    return aligned(shifted(pointer(work), len(work) - LANES * LANES - 16))


@kernel
def guess(
    layout: tuple[Tree, Cuts, Side, Side], supply: Pointer, demand: Pointer, square: Pointer
) -> None:
    """Fill in the tree's masses, and its parents as the rows' float32 costs suggest."""
    tree, cuts, rows, columns = layout
    m, n = rows.size, columns.size
    set_masses(supply, demand, m, n, tree)
    # Many equal costs make the dual simplex wander, so a second attempt breaks the ties.
    for attempt in range(2):
        if attempt:
            rows = jittered(rows, n)
        write_transposed(rows.cost, m, n, rows.stride, columns.cost, columns.stride, square)
        if not attempt:
            estimate_potentials(rows, columns, supply, demand, cuts.nodes)
        plant(rows, columns, cuts, tree.mass)
        if repair(rows, columns, cuts, WHOLE_MASS if attempt else (m + n) // 3):
            break
    gap = columns.first - m
    for node in range(m + n - 1):
        tree.parent[node] = cuts.parent[node] - gap if node < m else cuts.parent[node + gap]


@compiled
def solve_costs(cost: Array, supply: Array, demand: Array, work: Array) -> None:
    """Find the optimal plan for an m by n float64 matrix with no cost beyond ±2."""
    m, n = cost.shape
    layout = tree, _, rows, _ = lay_out(pointer(work), m, n)
    for i in range(m):
        for j in range(0, n, LANES):
            line = load_until(shifted(pointer(cost), i * n), j, n, 0.0)
            store(rows.cost, i * rows.stride + j, line)
    guess(layout, pointer(supply), pointer(demand), square_of(work))
    optimise(pointer(cost), n, m, n, tree)


@kernel
def price(tree: Tree, x: Pointer, y: Pointer, m: int, n: int, d: int) -> float:
    """Return the cost of the tree's plan between the vectors `x` and `y`, in float64."""
    result = 0.0
    for node in range(m + n - 1):
        if tree.flow[node] > _DUST:
            above = tree.parent[node]
            i, j = (node, above - m) if node < m else (above, node - m)
            share = tree.flow[node] / WHOLE_MASS
            result += share * cosine_cost(shifted(x, i * d), shifted(y, j * d), d)
    return result if result < 2 else 2.0


@kernel
def signature_at(addresses: Array, index: int) -> tuple[Pointer, Pointer, int]:
    """Return a signature's vectors, weights and size."""
    row = shifted(pointer(addresses), 3 * index)
    return from_address(row[0], np.float32), from_address(row[1], np.float64), row[2]


Tile = tuple[int, int, int, int]
"""The top, bottom, left and right of a part of a matrix, as for slices."""


@compiled
def solve_tile(
    first: Array, second: Array, d: int, tile: Tile, symmetric: bool, work: Array, out: Array
) -> int:
    """Fill in a tile of the distances between two lists of signatures; return the pairs solved.

    The lists are stacked `Signature.addresses`. If `symmetric`, pairs above the diagonal are
    solved and mirrored. A plan is optimal for float32 costs, and is then priced in float64.
    """
    top, bottom, left, right = tile
    square, results, width = square_of(work), pointer(out), len(second)
    solved = 0
    for b in range(left, right):
        y, demand, n = signature_at(second, b)
        stride = (n + 2 * LANES - 1) & -2 * LANES
        transposed = shifted(square, -((d + LANES - 1) & -LANES) * stride)
        for t in range(d):
            store(transposed, (t + 1) * stride - LANES, spread(0.0))
        write_transposed(y, n, d, d, transposed, stride, square)
        for a in range(top, min(bottom, b) if symmetric else bottom):
            x, supply, m = signature_at(first, a)
            layout = tree, _, rows, _ = lay_out(pointer(work), m, n)
            write_cosine_costs(x, m, d, transposed, rows.cost, stride)
            guess(layout, supply, demand, square)
            optimise(rows.cost, stride, m, n, tree)
            results[a * width + b] = result = price(tree, x, y, m, n, d)
            if symmetric:
                results[b * width + a] = result
            solved += 1
    return solved


def flows(work: Array, m: int, n: int) -> tuple[Array, Array, Array]:
    """Return the rows, columns and masses of the last plan found in `work`, heaviest first."""
    parent, flow = work[: 4 * (m + n)].view(np.int64).reshape(2, -1)[:, :-1]
    nodes = np.argsort(-flow, kind="stable")[: np.count_nonzero(flow > _DUST)]
    above = parent[nodes]
    return np.minimum(nodes, above), np.maximum(nodes, above) - m, flow[nodes] / WHOLE_MASS
