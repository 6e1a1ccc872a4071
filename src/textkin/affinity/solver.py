"""The exact solver, for compiled callers."""

from typing import Any

import numpy as np

from textkin.affinity.jit import compiled, kernel
from textkin.affinity.lanes import pointer, shifted
from textkin.arrays import Array
from textkin.transport import simplex
from textkin.transport.simplex import Tree, optimise, set_masses, start_greedily
from numba.extending import overload

for _name in "whole_mass set_masses start_greedily rehang derive_flows cell derive_potentials pivot optimise".split():
    kernel(getattr(simplex, _name))


@overload(simplex.row_minimum)
def _row_minimum(cost, start, potential, m, n):
    def impl(cost, start, potential, m, n):
        least = np.inf
        for j in range(n):
            least = min(least, cost[start + j] - potential[m + j])
        return least

    return impl


def workspace(rows: int, columns: int) -> Array:
    """Return scratch memory for one thread's problems of up to this size."""
    return np.zeros(6 * (rows + columns))


@compiled
def solve(cost: Array, supply: Array, demand: Array, work: Array, cutoff: float) -> float:
    """Return the least cost of moving `supply` to `demand`."""
    m, n = len(supply), len(demand)
    base = pointer(work)
    size = m + n
    tree = Tree(
        shifted(base, 0, np.int64),
        shifted(base, size, np.int64),
        shifted(base, 2 * size, np.int64),
        shifted(base, 3 * size, np.int64),
        shifted(base, 4 * size, np.int64),
        shifted(base, 5 * size, np.float64),
    )
    set_masses(pointer(supply), pointer(demand), m, n, tree)
    start_greedily(pointer(cost), cost.shape[1], m, n, tree)
    return optimise(pointer(cost), cost.shape[1], m, n, tree)


def flows(work: Array, m: int, n: int) -> tuple[Array, Array, Array]:
    """Return the rows, columns and masses of the plan that `solve` left in `work`."""
    parent, flow = work[: 3 * (m + n)].view(np.int64).reshape(3, -1)[1:, :-1]
    nodes = np.arange(m + n - 1)
    mass = flow / (simplex.whole_mass(m) * (m + 1))
    real = mass > 1e-12
    return np.minimum(nodes, parent)[real], np.maximum(nodes, parent)[real] - m, mass[real]
