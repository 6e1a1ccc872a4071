"""The solver's compiled form: the functions of `plain`, as calls to `entries`."""

import math
import sys
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np

from textkin.arrays import Array
from textkin.threads import share_out
from textkin.wmd.costs import COSTS
from textkin.wmd.signature import Signature
from textkin.wmd.solving import entries, plain
from textkin.wmd.solving.entries import Tile, solve_tile
from textkin.wmd.solving.workspace import workspace

MOST_THREADS = sys.maxsize

_NARROWEST_TILE, _WIDEST_TILE = 300, 1200  # In vectors; the widest takes some milliseconds.
_SHORT_DOCUMENTS = 400  # Words; up to here, room for repeats costs less than finding them.


def solve_pair(a: Signature, b: Signature) -> tuple[float, Array]:
    """Return the distance between two signatures of one space, and the record."""
    d, cost, _ = a.space
    work, out = workspace(len(a.weights), len(b.weights), d), np.empty((1, 1))
    kind = COSTS.index(cost)
    solve_tile(a.addresses, b.addresses, d, kind, (0, 1, 0, 1), False, work, out)
    return out.item(), work


def solve_stack(costs: Array, supplies: Array, demands: Array, out: Array) -> Array:
    """Fill in the least costs as `plain.solve_stack` does. The stacks become read-only views."""
    work = workspace(*costs.shape[1:])
    for stack in costs, supplies, demands:
        stack.setflags(write=False)  # Numba would compile again for each mix of flags.
    if not entries.solve_stack(costs, supplies, demands, plain.MASS_SLACK, work, out):
        return plain.solve_stack(costs, supplies, demands, out)  # This says what is wrong.
    return work


def solve_words(vectors: Array, first: list[int], second: list[int], unit: bool) -> float:
    """Return the Euclidean distance between two documents, which list rows of `vectors`."""
    m, n, d = len(first), len(second), vectors.shape[1]
    words, split = np.fromiter(first + second, np.int64, m + n), m
    if m + n > _SHORT_DOCUMENTS:
        m, n = len(set(first)), len(set(second))
    scratch = np.empty(9 * len(words) + (m + n) * d // 2 + 16, np.int64)
    value = entries.solve_words(vectors, words, split, unit, scratch, workspace(m, n, d))
    return plain.solve_words(vectors, first, second, unit) if math.isnan(value) else value


def solve_block(
    rows: Sequence[Signature],
    columns: Sequence[Signature],
    out: Array,
    threads: int,
    report: Callable[[int], None],
) -> None:
    """Fill in all the distances as `plain.solve_block` does, tile by tile on several threads."""
    symmetric, d, kind = rows is columns, rows[0].dimensions, COSTS.index(rows[0].cost)
    first, second = (np.concatenate([s.addresses for s in listed]) for listed in (rows, columns))
    heights, widths = first[:, 2].tolist(), second[:, 2].tolist()
    works = [workspace(max(heights), max(widths), d) for _ in range(threads)]

    # A thread may outlive this call after a second Ctrl-C, and must keep what it reads alive.
    def solve(tile: Tile, thread: int, _owners: object = (rows, columns)) -> int:
        return solve_tile(first, second, d, kind, tile, symmetric, works[thread], out)

    solve((0, 0, 0, 0), 0)  # Ctrl-C reaches only this thread, so any compiling happens here.
    tiles = (
        (top, bottom, left, right)
        for (top, bottom), (left, right) in product(
            _bands(heights, threads), _bands(widths, threads)
        )
        if not symmetric or top <= left
    )
    share_out(solve, tiles, threads, report)


def _bands(sizes: list[int], threads: int) -> list[tuple[int, int]]:
    """Cut a list into the edges of tiles, enough of them for the threads to finish together."""
    efforts = [size + 10 for size in sizes]  # Even tiny pairs take time.
    width = min(max(sum(efforts) / (8 * threads), _NARROWEST_TILE), _WIDEST_TILE)
    bands, start, filled = [], 0, 0
    for end, effort in enumerate(efforts, 1):
        filled += effort
        if filled >= width or end == len(efforts):
            bands.append((start, end))
            start, filled = end, 0
    return bands
