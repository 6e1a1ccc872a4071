"""Exact Word Mover's Distance under cosine cost."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from textkin.affinity.signature import Signature, as_numbers, as_shares
from textkin.affinity.solver import flows, solve, workspace
from textkin.arrays import Array
from textkin.progress import Progress, silent
from textkin.transport.packing import check_same_space, to_similarity


@dataclass(frozen=True)
class Plan:
    distance: float
    sources: Array
    targets: Array
    masses: Array
    costs: Array


def solve_transport(cost: ArrayLike, supply: ArrayLike, demand: ArrayLike) -> Plan:
    cost = as_numbers(cost, "costs", axes=2)
    m, n = cost.shape
    work = workspace(m, n)
    value = solve(cost, as_shares(supply, m), as_shares(demand, n), work, np.inf)
    i, j, mass = flows(work, m, n)
    order = np.argsort(-mass)
    return Plan(value, i[order], j[order], mass[order], cost[i, j][order])


def transport_plan(a: Signature, b: Signature) -> Plan:
    check_same_space((a.model, b.model), (a.dimensions, b.dimensions))
    return solve_transport(
        np.clip(1 - a.vectors.astype(float) @ b.vectors.T, 0, 2), a.weights, b.weights
    )


def distance(a: Signature, b: Signature) -> float:
    return transport_plan(a, b).distance


def similarity(a: Signature, b: Signature) -> float:
    return to_similarity(distance(a, b))


def distance_block(
    rows: Sequence[Signature],
    columns: Sequence[Signature],
    workers: int | None = None,
    *,
    progress: Progress = silent,
) -> Array:
    return np.array([[distance(a, b) for b in columns] for a in rows]).reshape(
        len(rows), len(columns)
    )


def distance_matrix(
    signatures: Sequence[Signature], workers: int | None = None, *, progress: Progress = silent
) -> Array:
    out = np.zeros((len(signatures),) * 2)
    for i, a in enumerate(signatures):
        for j in range(i):
            out[i, j] = out[j, i] = distance(a, signatures[j])
    return out
