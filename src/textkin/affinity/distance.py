"""Exact Word Mover's Distance under cosine cost.

For signatures with unit vectors x and y and weights a and b, it is the least value of
Σ T[i, j] (1 - x[i]·y[j]) over plans T ≥ 0 whose rows sum to a and whose columns sum to b.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from textkin.affinity.signature import Signature, as_numbers, as_shares
from textkin.affinity.solver import Stack, flows, solve_costs, solve_stacks, workspace
from textkin.affinity.threads import share_out
from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.progress import Progress, silent
from textkin.transport.packing import MAX_WORDS, check_same_space, to_similarity

_STAGE = "Comparing"
_SMALLEST = Signature([[1]], [1])
_TILE_WORDS = 1500
"""Vectors along each side of a tile, which then takes some milliseconds."""


@dataclass(frozen=True, eq=False)
class Plan:
    """An optimal plan's flows, heaviest first.

    Flow f moves the share `masses[f]` from row `sources[f]` to column `targets[f]` at `costs[f]`
    a unit, so that `distance` is ``masses @ costs``.
    """

    distance: float
    sources: Array
    targets: Array
    masses: Array
    costs: Array


def distance(a: Signature, b: Signature) -> float:
    """Return the Word Mover's Distance, from 0 to 2."""
    return _solve_pair(a, b)[0]


def similarity(a: Signature, b: Signature) -> float:
    """Return 1 - distance/2, from 0 to 1 (the paper's equation 4)."""
    return to_similarity(distance(a, b))


def transport_plan(a: Signature, b: Signature) -> Plan:
    """Return the flows from the vectors of `a` to those of `b` that make up their distance."""
    value, work = _solve_pair(a, b)
    sources, targets, masses = flows(work, len(a), len(b))
    gaps = a.vectors[sources].astype(np.float64) - b.vectors[targets]
    return Plan(value, sources, targets, masses, np.minimum((gaps * gaps).sum(axis=1) / 2, 2))


def solve_transport(cost: ArrayLike, supply: ArrayLike, demand: ArrayLike) -> Plan:
    """Return the optimal plan for any m by n costs; each side's weights are scaled to sum to 1."""
    matrix = as_numbers(cost, "costs", axes=2)
    m, n = matrix.shape
    if max(m, n) > MAX_WORDS:
        raise InvalidValue(f"The costs are {m} by {n}: give at most {MAX_WORDS} a side.")
    shares = as_shares(supply, m), as_shares(demand, n)
    # Scaling by a power of two is exact, and brings any costs within float32's range.
    scaled = np.ldexp(matrix, -math.frexp(max(matrix.max(), -matrix.min()))[1])
    work = workspace(m, n)
    solve_costs(scaled, *shares, work)
    sources, targets, masses = flows(work, m, n)
    costs = matrix[sources, targets]
    return Plan(float(masses @ costs), sources, targets, masses, costs)


def distance_matrix(
    signatures: Sequence[Signature], workers: int | None = None, *, progress: Progress = silent
) -> Array:
    """Return the symmetric matrix of all distances, using `workers` threads or every core."""
    listed = list(signatures)
    return _solve_tiles(listed, listed, workers, progress)


def distance_block(
    rows: Sequence[Signature],
    columns: Sequence[Signature],
    workers: int | None = None,
    *,
    progress: Progress = silent,
) -> Array:
    """Return the distance from each of `rows` to each of `columns`."""
    return _solve_tiles(list(rows), list(columns), workers, progress)


def _check(signatures: Sequence[Signature]) -> None:
    for signature in signatures:
        if not isinstance(signature, Signature):
            raise InvalidValue(
                f"A {type(signature).__name__} is not a signature: "
                "make one with Signature(vectors, weights)."
            )
    check_same_space([s.model for s in signatures], [s.vectors.shape[1] for s in signatures])


def _solve_pair(a: Signature, b: Signature) -> tuple[float, Array]:
    _check((a, b))
    (m, d), n = a.vectors.shape, len(b.weights)
    work, out = workspace(m, n, d), np.empty((1, 1))
    first = a.vectors, a.weights, np.array((0, m), np.int64)
    second = b.vectors, b.weights, np.array((0, n), np.int64)
    solve_stacks(first, second, False, work, out)
    return out.item(), work


def _stack(signatures: list[Signature]) -> Stack:
    vectors = np.concatenate([signature.vectors for signature in signatures])
    weights = np.concatenate([signature.weights for signature in signatures])
    # Writable arrays are another type to Numba, which would compile the solver again for them.
    vectors.flags.writeable = weights.flags.writeable = False
    return vectors, weights, np.cumsum([0, *map(len, signatures)], dtype=np.int64)


def _bands(signatures: list[Signature]) -> list[slice]:
    """Cut a list into runs that each make one side of a tile."""
    bands, start, words = [], 0, 0
    for end, signature in enumerate(signatures, 1):
        words += len(signature) + 10  # A pair takes some time however small it is.
        if words >= _TILE_WORDS or end == len(signatures):
            bands.append(slice(start, end))
            start, words = end, 0
    return bands


def _solve_tiles(
    rows: list[Signature], columns: list[Signature], workers: int | None, progress: Progress
) -> Array:
    """Fill in a block tile by tile; if both lists are one object, solve each pair only once."""
    _check(rows + columns)
    symmetric = rows is columns
    result = np.zeros((len(rows), len(columns)))

    def solve_tile(tile: tuple[slice, slice]) -> int:
        down, across = tile
        first, second = rows[down], columns[across]
        triangle = symmetric and down == across
        out = np.zeros((len(first), len(second)))
        work = workspace(max(map(len, first)), max(map(len, second)), first[0].dimensions)
        solve_stacks(_stack(first), _stack(second), triangle, work, out)
        result[down, across] = out
        if symmetric:
            result[across, down] += out.T
        return math.comb(len(first), 2) if triangle else out.size

    tiles = (
        (down, across)
        for down, across in product(_bands(rows), _bands(columns))
        if not symmetric or down.start <= across.start
    )
    pairs = math.comb(len(rows), 2) if symmetric else result.size
    progress(_STAGE, 0, pairs)
    # Ctrl-C reaches only this thread, so any compiling has to happen here.
    distance(_SMALLEST, _SMALLEST)
    share_out(solve_tile, tiles, workers, lambda done: progress(_STAGE, done, pairs))
    return result
