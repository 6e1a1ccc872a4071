"""The compiled solver's entry points.

Each is compiled on its first call. They take C-ordered arrays, and a `workspace` that no other
thread is using.
"""

import math

import numpy as np

from textkin.arrays import Array
from textkin.jit import compiled, kernel
from textkin.jit.lanes import (
    LANES,
    Pointer,
    from_address,
    load_until,
    pointer,
    shifted,
    spread,
    store,
    total,
)
from textkin.wmd.costs import EUCLIDEAN
from textkin.wmd.solving.guessing import guess, guess_again, write_scaled
from textkin.wmd.solving.proving import cell, optimise
from textkin.wmd.solving.simplex import DUST, WHOLE_MASS
from textkin.wmd.solving.vectors import Weighted, prepare_columns, solve_vectors
from textkin.wmd.solving.workspace import lay_out, square_of

Tile = tuple[int, int, int, int]
"""The top, bottom, left and right of a part of a matrix, as for slices."""


@kernel
def _signature_at(addresses: Array, index: int) -> Weighted:
    row = shifted(pointer(addresses), 3 * index)
    return from_address(row[0], np.float32), from_address(row[1], np.float64), row[2]


@compiled
def solve_tile(
    first: Array,
    second: Array,
    d: int,
    kind: int,
    tile: Tile,
    symmetric: bool,
    work: Array,
    out: Array,
) -> int:
    """Fill in a tile as `plain.solve_block` would, and return the number of pairs solved.

    The two lists of signatures are stacked `Signature.addresses`.
    """
    top, bottom, left, right = tile
    results, width = pointer(out), len(second)
    solved = 0
    for b in range(left, right):
        columns = _signature_at(second, b)
        prepare_columns(columns[0], columns[2], d, kind, work)
        for a in range(top, min(bottom, b) if symmetric else bottom):
            rows = _signature_at(first, a)
            results[a * width + b] = result = solve_vectors(rows, columns, d, kind, work)
            if symmetric:
                results[b * width + a] = result
            solved += 1
    return solved


@kernel
def _write_shares(masses: Pointer, count: int, shares: Pointer) -> float:
    """Return the sum of some masses, or NaN if one is negative, and write each as a share of it."""
    whole = 0.0
    for i in range(count):
        whole += masses[i] if masses[i] >= 0 else math.nan
    for i in range(count):
        shares[i] = masses[i] / whole
    return whole


@compiled
def solve_stack(
    costs: Array, supplies: Array, demands: Array, slack: float, work: Array, out: Array
) -> bool:
    """Fill in the least cost of each problem in three stacks; a stack of one serves for all.

    Checks in NumPy would take as long as a small solve, so this returns False at any cost or
    mass that is out of range, and at totals that differ by more than the share `slack`.
    """
    _, m, n = costs.shape
    layout = tree, _, rows, _ = lay_out(work, m, n, 0)
    supply, demand = tree.potential, shifted(tree.potential, m)  # Free until the guess is made.
    for at in range(len(out)):
        cost = shifted(pointer(costs), min(at, len(costs) - 1) * m * n)
        given = shifted(pointer(supplies), min(at, len(supplies) - 1) * m)
        wanted = shifted(pointer(demands), min(at, len(demands) - 1) * n)
        whole, other = _write_shares(given, m, supply), _write_shares(wanted, n, demand)
        scaled = write_scaled(cost, n, n, rows, True)
        if not abs(whole - other) < slack * whole < math.inf or math.isnan(scaled.scale):
            return False
        found, cooled = guess(layout, scaled.scale, supply, demand, square_of(work))
        if not found:
            guess_again(layout, scaled, cooled, square_of(work))
        optimise(cost, n, m, n, tree, 0.0)
        result = 0.0
        for node in range(m + n - 1):
            if tree.flow[node] > DUST:
                result += tree.flow[node] / WHOLE_MASS * cost[cell(node, tree.parent[node], m, n)]
        out[at] = result * whole
    return True


@kernel
def _gather(vector: Pointer, d: int, unit: bool, target: Pointer) -> None:
    """Copy a vector, at unit length if asked and if it has any; spoil up to a register after it."""
    squares = spread(0.0)
    for t in range(0, d if unit else 0, LANES):
        part = load_until(vector, t, d, 0.0)
        squares = squares + part * part
    length = math.sqrt(total(squares))
    scale = 1 / length if length else 1.0
    for t in range(0, d, LANES):
        store(target, t, load_until(vector, t, d, 0.0) * scale)


@kernel
def _net_counts(words: Array, split: int, keys: Pointer, net: Pointer) -> int:
    """Fill a hash table with each word's share of one document less its share of the other.

    Shares are whole numbers, in units of one over the product of the lengths. Return the number
    of slots, which is under four times the number of words.
    """
    count, size = len(words), 2
    while size < 2 * count:
        size *= 2
    for slot in range(size):
        keys[slot], net[slot] = -1, 0
    for at in range(count):
        slot = (words[at] * 0x9E3779B1 >> 12) & (size - 1)
        while keys[slot] >= 0 and keys[slot] != words[at]:
            slot = (slot + 1) & (size - 1)
        keys[slot] = words[at]
        net[slot] += count - split if at < split else -split
    return size


@compiled
def solve_words(
    vectors: Array, words: Array, split: int, unit: bool, scratch: Array, work: Array
) -> float:
    """Return what `plain.solve_words` does, or NaN if a vector is out of range.

    `scratch` has nine int64 for each word, and room for the distinct vectors and a register more.
    """
    count, d = len(words), vectors.shape[1]
    keys = pointer(scratch)
    net, weights = shifted(keys, 4 * count), shifted(keys, 8 * count, np.float64)
    gathered = shifted(weights, count, np.float32)
    used = moved = 0
    for slot in range(_net_counts(words, split, keys, net)):
        key, share = keys[slot], net[slot]
        keys[used], net[used] = key, share
        used, moved = used + (share != 0), moved + max(share, 0)
    if not used:
        return 0.0
    m = kept = 0
    for sign in (1, -1):
        m = kept
        for at in range(used):
            if net[at] * sign > 0:
                weights[kept] = net[at] * sign / moved
                vector = shifted(pointer(vectors), keys[at] * d)
                _gather(vector, d, unit, shifted(gathered, kept * d))
                kept += 1
    columns = shifted(gathered, m * d), shifted(weights, m), kept - m
    prepare_columns(columns[0], columns[2], d, int(EUCLIDEAN), work)
    value = solve_vectors((gathered, weights, m), columns, d, int(EUCLIDEAN), work)
    return value * moved / (split * (count - split))
