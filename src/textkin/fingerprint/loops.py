"""The default model's inner loops, in NumPy. `kernels` has the same ones, compiled.

They take messages in the sparse form of `ngrams.Bags`. Most are written once for
both, over `add_rows` and `move_rows`.
"""

import sys
from importlib import import_module
from math import exp, prod
from types import ModuleType

import numpy as np

from textkin import jit
from textkin.arrays import Array

GRAM_BITS = 20
GRAM_MASK = (1 << GRAM_BITS) - 1
PLAIN = sys.modules[__name__]

_LINE = 16  # The float32 values in a cache line, and in the widest register.
_KEPT = 300  # Of 1,024 n-grams, those that one step of the regression sees.


def fastest() -> ModuleType:
    """Return `kernels` where Numba can compile them, and otherwise this module."""
    return import_module("textkin.fingerprint.kernels") if jit.enabled() else PLAIN


def padded(*shape: int) -> Array:
    """Return float32 zeros whose rows are lengthened to fill whole cache lines."""
    shape = (*shape[:-1], shape[-1] + -shape[-1] % _LINE)
    memory = np.zeros(prod(shape) + _LINE, np.float32)
    return memory[-memory.ctypes.data // 4 % _LINE :][: prod(shape)].reshape(shape)


def slots_for(keys: Array) -> tuple[Array, int]:
    """Return a hash table of int64 `keys`, with -1 for a free slot, and the mask of its size.

    A slot is a key whose low bits have given way to its position, so that one read finds both.
    A key lies in the first free slot from the one that its masked bits name.
    """
    size = 4 << len(keys).bit_length()
    order = np.argsort(keys & (size - 1))
    steps = np.arange(len(keys))
    places = np.maximum.accumulate((keys[order] & (size - 1)) - steps) + steps
    slots = np.full(max(size, places.max(initial=0)) + 2, -1, np.int64)
    slots[places] = keys[order] & ~GRAM_MASK | order
    return slots, size - 1


def find(keys: Array, slots: Array, mask: int, shorter: Array, grams: Array) -> None:
    """Set `grams` to the position of each key, or -1, as it must be where `shorter` is -1."""
    grams[:] = -1
    asked = np.flatnonzero(shorter >= 0)
    keys = keys[asked]
    places = keys & mask
    while len(asked):
        held = slots[places]
        same = (held ^ keys) >> GRAM_BITS == 0
        grams[asked] = np.where(same, held & GRAM_MASK, -1)
        again = np.flatnonzero(~same & (held != -1))
        asked, keys, places = asked[again], keys[again], places[again] + 1


def tally(found: Array, spans: Array, size: int, starts: Array, lists: Array) -> None:
    """List each message's first uses of n-grams, and then its repeats, of `size` known ones.

    Message m has found ``found[spans[i, m] : spans[i, m + 1]]`` for every i.
    """
    bounds = np.arange(spans.shape[1], dtype=np.int64) * size
    cells = np.repeat(np.tile(bounds[:-1], len(spans)), np.diff(spans).ravel()) + found
    cells = np.sort(cells[found >= 0])
    is_new = np.diff(cells, prepend=-1) > 0
    for kind, listed in enumerate((cells[is_new], cells[~is_new])):
        starts[kind] = np.searchsorted(listed, bounds)
        lists[kind, : len(listed)] = listed - np.repeat(bounds[:-1], np.diff(starts[kind]))


def total(starts: Array, grams: Array, table: Array, sums: Array) -> None:
    """Sum each message's rows of `table`."""
    for row in range(len(sums)):
        add_rows(table, grams, starts[row], starts[row + 1], sums[row])


def add_rows(table: Array, grams: Array, first: int, end: int, sums: Array) -> None:
    """Set `sums` to the sum of the rows ``grams[first:end]``."""
    sums[:] = np.ones(end - first, np.float32) @ table.take(grams[first:end], axis=0)


def move_rows(table: Array, rates: Array, grams: Array, first: int, end: int, by: Array) -> None:
    """Add to each of those rows its `rates` times `by`."""
    table[grams[first:end]] += rates[grams[first:end]] * by


def descend(
    starts: Array,
    grams: Array,
    order: Array,
    labels: Array,
    scales: Array,
    costs: Array,
    weights: Array,
    variances: Array,
    duals: Array,
    curvatures: Array,
    work: Array,
) -> None:
    """Train a squared-hinge SVM for every sender at once, by dual coordinate descent.

    `variances` are those of the weights' priors (Hsieh et al. 2008, on rescaled features). A
    message's margin is its scale times the sum of its n-grams' weights, less 1. `order` lists the
    messages to visit. The other arrays start at 0, and all but `duals` are `padded`.
    """
    for row in order:
        first, end, curvature = starts[row], starts[row + 1], curvatures[row]
        if curvature[0] == 0:
            add_rows(variances, grams, first, end, curvature)
        add_rows(weights, grams, first, end, work)
        scale, slack = scales[row], 0.5 / costs[row]
        for sender in range(duals.shape[1]):
            sign, dual = 1.0 if sender == labels[row] else -1.0, duals[row, sender]
            slope = sign * (scale * work[sender] - 1) - 1 + slack * dual
            moved = dual - slope / (scale * scale * curvature[sender] + slack)
            duals[row, sender] = moved if moved > 0 else 0.0
            work[sender] = (duals[row, sender] - dual) * sign * scale
        move_rows(weights, variances, grams, first, end, work)


def regress(
    starts: Array,
    grams: Array,
    order: Array,
    labels: Array,
    scales: Array,
    steps: Array,
    salts: Array,
    places: Array,
    weights: Array,
    rates: Array,
    senders: int,
    chosen: Array,
    work: Array,
) -> None:
    """Train a softmax regression by gradient steps, each on a random part of one message.

    `steps` and `salts` go with `order`. `places` has each n-gram's row of `weights`, or -1.
    `chosen` has room for any message's grams.
    """
    for turn in range(len(order)):
        row, count = order[turn], 0
        for i in range(starts[row], starts[row + 1]):
            gram = grams[i]
            chosen[count] = places[gram]
            count += int((places[gram] >= 0) & ((gram + 1) * salts[turn] >> 20 & 1023 < _KEPT))
        add_rows(weights, chosen, 0, count, work)
        scale, top, whole = scales[row] * 1024 / _KEPT, work[0], 0.0
        for sender in range(senders):
            top = work[sender] if work[sender] > top else top
        for sender in range(senders):
            work[sender] = exp(scale * (work[sender] - top))
            whole += work[sender]
        for sender in range(senders):
            work[sender] = ((sender == labels[row]) - work[sender] / whole) * scale * steps[turn]
        move_rows(weights, rates, chosen, 0, count, work)
