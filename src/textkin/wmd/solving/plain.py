"""The solver on NumPy alone, with no thread.

A *record* of a solve is a float64 array that begins with three lines of m + n items: the optimal
tree's parents and flows, as the bits of int64, and its potentials.
"""

from collections.abc import Callable, Sequence

import numpy as np

from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.wmd.costs import cost_matrix
from textkin.wmd.signature import Signature, check_coordinates
from textkin.wmd.solving.simplex import (
    DUST,
    MAX_COST,
    WHOLE_MASS,
    Tree,
    optimise,
    set_masses,
    start_greedily,
)

MOST_THREADS = 1

MASS_SLACK = 1.5e-6
"""The share by which two totals of mass may differ, which is POT's at a total of one."""

_STAGES = ((0.04, 5), (0.008, 15))
"""Temperatures, as shares of the mean reduced cost, and Sinkhorn's steps at each."""

_OVERSHOOT = 1.7


def seconds_for(cells: int, pairs: int = 1) -> float:
    """Estimate the time for so many problems, with so many cells in all their cost matrices."""
    return 7e-7 * cells + 5e-4 * pairs


def read_record(record: Array, m: int, n: int) -> tuple[Array, Array, Array, Array]:
    """Return the flows' rows, columns and masses, heaviest first, and all the potentials."""
    lines = record[: 3 * (m + n)].reshape(3, -1)
    parent, flow = lines[:2].view(np.int64)[:, :-1]
    nodes = np.argsort(-flow, kind="stable")[: np.count_nonzero(flow > DUST)]
    above = parent[nodes].astype(np.intp)
    rows, columns = np.minimum(nodes, above), np.maximum(nodes, above) - m
    return rows, columns, flow[nodes] / WHOLE_MASS, lines[2]


def column_potentials(cost: Array, supply: Array, demand: Array) -> Array:
    """Return nearly optimal potentials for the columns. Worse ones only mean more pivots."""
    v: Array = cost.min(axis=0)
    u = (cost - v).min(axis=1)
    mean = supply @ (cost - v - u[:, None]) @ demand
    a, b = supply + 1e-9, demand + 1e-9
    with np.errstate(all="ignore"):
        for share, steps in _STAGES:
            temperature = share * mean
            gibbs = np.exp(np.maximum((u[:, None] + v - cost) / temperature, -60))
            x, y = a, b
            for step in range(steps):
                power = _OVERSHOOT if step else 1
                y = y * (b / (y * (x @ gibbs))) ** power
                x = x * (a / (x * (gibbs @ y))) ** power
            moved = v + temperature * np.log(y / b)
            if not np.isfinite(moved).all():
                break
            u, v = u + temperature * np.log(x / a), moved
    return v


def solve(cost: Array, supply: Array, demand: Array) -> tuple[float, Array]:
    """Return the least cost and the record, for float64 costs and weights that sum to one."""
    m, n = cost.shape
    record = np.zeros((3, m + n))
    record[2, m:] = column_potentials(cost, supply, demand)
    # Python reads single numbers from lists and memoryviews far sooner than from arrays.
    tree = Tree._make([*([0] * (m + n) for _ in range(8)), record[2].data])
    cells = cost.ravel().data
    set_masses(supply.tolist(), demand.tolist(), m, n, tree)
    start_greedily(cells, n, m, n, tree)
    optimise(cells, n, m, n, tree, 0.0)
    record[:2].view(np.int64)[:] = tree.parent, tree.flow
    rows, columns, masses, _ = read_record(record.ravel(), m, n)
    return float(masses @ cost[rows, columns]), record.ravel()


def solve_pair(a: Signature, b: Signature) -> tuple[float, Array]:
    """Return the distance between two signatures of one space, and the record."""
    value, record = solve(cost_matrix(a.vectors, b.vectors, a.cost), a.weights, b.weights)
    return min(value, 2.0) if a.cost == "cosine" else value, record


def solve_stack(costs: Array, supplies: Array, demands: Array, out: Array) -> Array:
    """Fill in the least cost of each problem in three stacks, and return the last one's record.

    A stack of one serves for all. Masses count as they are.
    """
    check_stack(costs, supplies, demands)
    for at in range(len(out)):
        cost, supply, demand = (stack[at % len(stack)] for stack in (costs, supplies, demands))
        value, record = solve(cost, supply / supply.sum(), demand / demand.sum())
        out[at] = value * supply.sum()
    return record


def check_stack(costs: Array, supplies: Array, demands: Array) -> None:
    """Refuse costs or masses that are out of range, and totals that differ."""
    if not np.abs(costs).max() < MAX_COST:
        raise InvalidValue(
            f"The costs hold NaN, infinity or a number beyond {MAX_COST:g}", "give smaller ones"
        )
    with np.errstate(all="ignore"):
        given, wanted = np.broadcast_arrays(supplies.sum(axis=1), demands.sum(axis=1))
    if not min(supplies.min(), demands.min()) >= 0 or not np.isfinite([given, wanted]).all():
        raise InvalidValue("The masses are negative or not finite", "give zero or more")
    if not given.all():
        raise InvalidValue("The masses are all zero", "give some mass to move")
    if (unequal := ~(np.abs(given - wanted) < MASS_SLACK * given)).any():
        raise InvalidValue(
            f"The masses sum to {given[unequal][0]:.9g} and to {wanted[unequal][0]:.9g}",
            "give both the same total",
        )


def solve_words(vectors: Array, first: list[int], second: list[int], unit: bool) -> float:
    """Return the Euclidean distance between two documents, which list rows of `vectors`.

    The cost is a metric, so weight that both have on a word stays there, and is left out.
    """
    words, places = np.unique(first + second, return_inverse=True)
    net = np.bincount(places, [len(second)] * len(first) + [-len(first)] * len(second))
    if not net.any():
        return 0.0
    x, y = (word_vectors(vectors[words[chosen]], unit) for chosen in (net > 0, net < 0))
    moved = net[net > 0].sum()
    value, _ = solve(cost_matrix(x, y, "euclidean"), net[net > 0] / moved, net[net < 0] / -moved)
    return float(value * moved / (len(first) * len(second)))


def word_vectors(vectors: Array, unit: bool) -> Array:
    """Check some float32 vectors, and if asked scale all but those of zeros to unit length."""
    check_coordinates(vectors)
    if not unit:
        return vectors
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None]
    return vectors / np.where(lengths, lengths, 1)


def solve_block(
    rows: Sequence[Signature],
    columns: Sequence[Signature],
    out: Array,
    threads: int,
    report: Callable[[int], None],
) -> None:
    """Fill in all the distances, and `report` how many pairs are done.

    If `rows` is `columns`, pairs above the diagonal are solved and mirrored.
    """
    done = 0
    for i, a in enumerate(rows):
        for j in range(i + 1 if rows is columns else 0, len(columns)):
            out[i, j], _ = solve_pair(a, columns[j])
            if rows is columns:
                out[j, i] = out[i, j]
            report(done := done + 1)
