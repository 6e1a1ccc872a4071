"""Exact Word Mover's Distance between signatures.

For vectors x and y with weights a and b, it is the least value of Σ T[i, j] cost(x[i], y[j])
over plans T ≥ 0 whose rows sum to a and whose columns sum to b.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from textkin.arrays import Array
from textkin.progress import Progress, silent
from textkin.threads import thread_count
from textkin.wmd.costs import paired_costs
from textkin.wmd.signature import Signature, shared_space
from textkin.wmd.solving import solver_for
from textkin.wmd.solving.plain import read_record, seconds_for

_STAGE = "Comparing"


@dataclass(frozen=True, eq=False)
class Plan:
    """An optimal plan's flows, heaviest first, and the potentials that prove it optimal.

    Flow f moves the share `masses[f]` from row `sources[f]` to column `targets[f]` at `costs[f]`
    a unit, so that `distance` is ``masses @ costs``. There is a potential for each row and each
    column. A row's and a column's sum to no more than the cost between them, and to just that
    where there is a flow. They are the distance's derivatives in the weights, up to a constant.
    """

    distance: float
    sources: Array
    targets: Array
    masses: Array
    costs: Array
    source_potentials: Array
    target_potentials: Array


def distance(a: Signature, b: Signature) -> float:
    """Return the Word Mover's Distance, which under cosine cost is from 0 to 2.

    >>> distance(Signature([[0, 0]], [1], cost="euclidean"),
    ...          Signature([[3, 4], [0, 1]], [1, 1], cost="euclidean"))
    3.0
    """
    shared_space(shared_space(None, a), b)
    return _solve_pair(a.merged(), b.merged())[0]


def transport_plan(a: Signature, b: Signature) -> Plan:
    """Return the flows from the vectors of `a` to those of `b` that make up their distance."""
    shared_space(shared_space(None, a), b)
    value, record = _solve_pair(a, b)
    sources, targets, masses, potentials = read_record(record, len(a), len(b))
    costs = paired_costs(a.vectors[sources], b.vectors[targets], a.cost)
    return Plan(value, sources, targets, masses, costs, *np.split(potentials.copy(), [len(a)]))


def distance_matrix(
    signatures: Iterable[Signature], workers: int | None = None, *, progress: Progress = silent
) -> Array:
    """Return the symmetric matrix of all distances, using `workers` threads or every core."""
    listed = list(signatures)
    return _solve_block(listed, listed, workers, progress)


def distance_block(
    rows: Iterable[Signature],
    columns: Iterable[Signature],
    workers: int | None = None,
    *,
    progress: Progress = silent,
) -> Array:
    """Return the distance from each of `rows` to each of `columns`."""
    return _solve_block(list(rows), list(columns), workers, progress)


def _solve_pair(a: Signature, b: Signature) -> tuple[float, Array]:
    solver = solver_for("solve_tile", seconds_for(len(a.weights) * len(b.weights)))
    solved: tuple[float, Array] = solver.solve_pair(a, b)
    return solved


def _solve_block(
    rows: list[Signature], columns: list[Signature], workers: int | None, progress: Progress
) -> Array:
    """Solve every pair; if both lists are one object, only once."""
    symmetric, threads = rows is columns, thread_count(workers)
    reduce(shared_space, rows if symmetric else rows + columns, None)
    rows = [signature.merged() for signature in rows]
    columns = rows if symmetric else [signature.merged() for signature in columns]
    out = np.zeros((len(rows), len(columns)))
    pairs = math.comb(len(rows), 2) if symmetric else out.size
    progress(_STAGE, 0, pairs)
    if pairs:
        cells = sum(map(len, rows)) * sum(map(len, columns)) * pairs // out.size
        solver_for("solve_tile", seconds_for(cells, pairs)).solve_block(
            rows, columns, out, threads, lambda done: progress(_STAGE, done, pairs)
        )
    return out
