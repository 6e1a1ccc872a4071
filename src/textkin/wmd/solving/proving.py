"""`simplex` made callable from compiled code, with its search in vector instructions."""

import numpy as np

from textkin.jit import kernel
from textkin.jit.lanes import LANES, Pointer, least, load, load_until, shifted
from textkin.wmd.solving import simplex
from textkin.wmd.solving.simplex import (
    cell,
    cheapest_cell,
    derive_flows,
    derive_potentials,
    optimise,
    set_masses,
    start_greedily,
)

__all__ = [
    "cell",
    "cheapest_cell",
    "derive_flows",
    "derive_potentials",
    "optimise",
    "set_masses",
    "start_greedily",
]

for _function in (
    simplex.set_masses,
    simplex.start_greedily,
    simplex.rehang,
    simplex.derive_flows,
    simplex.cell,
    simplex.derive_potentials,
    simplex.link,
    simplex.derive_ring,
    simplex.move_subtree,
    simplex.pivot,
    simplex.optimise,
):
    kernel(_function)


def _cheapest_cell(
    cost: Pointer,
    stride: int,
    m: int,
    n: int,
    potential: Pointer,
    top: int,
    bottom: int,
    limit: float,
) -> tuple[int, int, float]:
    columns, whole = shifted(potential, m), (n - 1) & -LANES
    last = load_until(columns, whole, n, -np.inf)
    row, value, best = top, 0.0, limit
    for i in range(top, bottom):
        line = shifted(cost, i * stride)
        lowest = load_until(line, whole, n, 0.0) - last
        for j in range(0, whole, LANES):
            lowest = min(load(line, j) - load(columns, j), lowest)
        found = least(lowest)
        if found - potential[i] < best:
            row, value, best = i, found, found - potential[i]
    line, j = shifted(cost, row * stride), 0
    if best < limit:
        while j < whole and least(load(line, j) - load(columns, j)) > value:
            j += LANES
        while line[j] - columns[j] > value:
            j += 1
    return row, m + j, best


kernel(_cheapest_cell, instead_of=simplex.cheapest_cell)
