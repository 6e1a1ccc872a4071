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

from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.progress import Progress, silent
from textkin.threads import share_out, thread_count
from textkin.wmd.packing import MAX_WORDS, check_same_space, to_similarity
from textkin.wmd.signature import Signature, as_numbers, as_shares
from textkin.wmd.solving.solver import Tile, flows, solve_costs, solve_tile, workspace

_STAGE = "Comparing"
_NARROWEST_TILE, _WIDEST_TILE = 300, 1200  # In vectors; the widest takes some milliseconds.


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
        raise InvalidValue(f"The costs are {m} by {n}", f"give at most {MAX_WORDS} a side")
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
                f"A {type(signature).__name__} is not a signature",
                "make one with Signature(vectors, weights)",
            )
    check_same_space([s.model for s in signatures], [s.vectors.shape[1] for s in signatures])


def _solve_pair(a: Signature, b: Signature) -> tuple[float, Array]:
    _check((a, b))
    (m, d), n = a.vectors.shape, len(b.weights)
    work, out = workspace(m, n, d), np.empty((1, 1))
    solve_tile(a.addresses, b.addresses, d, (0, 1, 0, 1), False, work, out)
    return out.item(), work


def _addresses(signatures: list[Signature]) -> Array:
    stacked = np.concatenate([signature.addresses for signature in signatures])
    stacked.flags.writeable = False  # Numba would compile again for a writable array.
    return stacked


def _bands(sizes: list[int], threads: int) -> list[tuple[int, int]]:
    """Cut a list into the sides of tiles, enough of them for the threads to finish together."""
    efforts = [size + 10 for size in sizes]  # Even tiny pairs take time.
    width = min(max(sum(efforts) / (8 * threads), _NARROWEST_TILE), _WIDEST_TILE)
    bands, start, filled = [], 0, 0
    for end, effort in enumerate(efforts, 1):
        filled += effort
        if filled >= width or end == len(efforts):
            bands.append((start, end))
            start, filled = end, 0
    return bands


def _solve_tiles(
    rows: list[Signature], columns: list[Signature], workers: int | None, progress: Progress
) -> Array:
    """Fill in a block tile by tile; if both lists are one object, solve each pair only once."""
    symmetric, threads = rows is columns, thread_count(workers)
    _check(rows if symmetric else rows + columns)
    result = np.zeros((len(rows), len(columns)))
    pairs = math.comb(len(rows), 2) if symmetric else result.size
    progress(_STAGE, 0, pairs)
    if not pairs:
        return result
    first, second, d = _addresses(rows), _addresses(columns), rows[0].dimensions
    heights, widths = first[:, 2].tolist(), second[:, 2].tolist()
    works = [workspace(max(heights), max(widths), d) for _ in range(threads)]

    # A thread may outlive this call after a second Ctrl-C, and must keep what it reads alive.
    def solve(tile: Tile, thread: int, _owners: object = (rows, columns)) -> int:
        return solve_tile(first, second, d, tile, symmetric, works[thread], result)

    solve((0, 0, 0, 0), 0)  # Ctrl-C reaches only this thread, so any compiling happens here.
    tiles = (
        (top, bottom, left, right)
        for (top, bottom), (left, right) in product(
            _bands(heights, threads), _bands(widths, threads)
        )
        if not symmetric or top <= left
    )
    share_out(solve, tiles, threads, lambda done: progress(_STAGE, done, pairs))
    return result
