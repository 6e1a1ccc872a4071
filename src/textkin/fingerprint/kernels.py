"""The default model's inner loops. Each takes messages in the sparse form of `ngrams.Bags`."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from textkin.arrays import Array
from textkin.jit import compiled
from textkin.wmd.solving.lanes import LANES, load, on_cache_line, pointer, store

USE_BITS = 10
"""An entry of a bag is an n-gram's position, then this many bits for its number of uses."""

USE_MASK = (1 << USE_BITS) - 1
_AHEAD = 16  # N-grams between asking memory for a row and needing it.


def padded(*shape: int) -> Array:
    """Return float32 zeros whose rows are lengthened to fill whole, aligned registers."""
    return on_cache_line(np.zeros, *shape[:-1], shape[-1] + -shape[-1] % LANES)


def _emit_prefetch(_: Any, base: Any, index: Any) -> Any:
    """Start to bring ``base[index]`` into the cache: these loops mostly wait for memory."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address, integer = builder.gep(arguments[0], [arguments[1]]), ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [address.type, integer, integer, integer])
        prefetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        builder.call(prefetch, [address, integer(0), integer(3), integer(1)])

    return types.void(base, types.intp), emit


_prefetch: Any = intrinsic(_emit_prefetch)


@compiled
def place(known: Array, slots: Array) -> None:
    """Fill a hash table of -1, whose size is a power of two, with positions in `known`."""
    mask = len(slots) - 1
    for gram in range(len(known)):
        slot = known[gram] & mask
        while slots[slot] >= 0:
            slot = (slot + 1) & mask
        slots[slot] = gram


@compiled
def find(keys: Array, known: Array, slots: Array, grams: Array) -> None:
    """Set `grams` to the position of each key in `known`, or -1."""
    mask = len(slots) - 1
    # Apart from the comparisons, these reads can all wait for memory at once.
    for i in range(len(keys)):
        grams[i] = slots[keys[i] & mask]
    for i in range(len(keys)):
        slot, gram = keys[i] & mask, grams[i]
        while gram >= 0 and known[gram] != keys[i]:
            slot = (slot + 1) & mask
            gram = slots[slot]
        grams[i] = gram


@compiled
def tally(found: Array, spans: Array, starts: Array, entries: Array, seen: Array) -> None:
    """List each message's distinct n-grams, which lie in one of its `spans` for each length.

    `seen` is 1,024 zeros, more than a span has: a hash table of where an n-gram was listed.
    """
    end = 0
    for message in range(spans.shape[1] - 1):
        for level in range(len(spans)):
            first = end
            for i in range(spans[level, message], spans[level, message + 1]):
                gram = found[i]
                if gram < 0:
                    continue
                slot = gram & 1023
                while seen[slot] > first and entries[seen[slot] - 1] >> USE_BITS != gram:
                    slot = (slot + 1) & 1023
                if seen[slot] > first:
                    entries[seen[slot] - 1] += 1
                else:
                    entries[end] = gram << USE_BITS | 1
                    end += 1
                    seen[slot] = end
        starts[message + 1] = end


@compiled
def count(starts: Array, entries: Array, rows: Array, labels: Array, counts: Array) -> None:
    """Count, by n-gram and sender, the messages that hold it and then its uses."""
    cells, senders, half = pointer(counts), counts.shape[2], counts.size // 2
    for row in rows:
        for i in range(starts[row], starts[row + 1]):
            coming = entries[min(i + 2 * _AHEAD, len(entries) - 1)] >> USE_BITS
            soon = coming * senders + labels[row]
            _prefetch(cells, soon)
            _prefetch(cells, soon + half)
            at = (entries[i] >> USE_BITS) * senders + labels[row]
            cells[at] += 1
            cells[at + half] += entries[i] & USE_MASK


@compiled
def total(starts: Array, entries: Array, table: Array, sums: Array, known: Array) -> None:
    """Sum each message's rows, of ``table[:, 0]`` once and of 1 for each use, and count the uses.

    `table` and `sums` are `padded`.
    """
    weights, out, width = pointer(table), pointer(sums), table.shape[2]
    for row in range(len(known)):
        for i in range(starts[row], starts[row + 1]):
            uses = entries[i] & USE_MASK
            known[row] += uses
            at = 2 * width * (entries[i] >> USE_BITS)
            soon = 2 * width * (entries[min(i + _AHEAD, len(entries) - 1)] >> USE_BITS)
            for lane in range(0, 2 * width, LANES):
                _prefetch(weights, soon + lane)
                times, to = np.float32(1 if lane < width else uses), 2 * width * row + lane
                store(out, to, load(out, to) + times * load(weights, at + lane))


@compiled
def descend(
    starts: Array,
    entries: Array,
    order: Array,
    labels: Array,
    scales: Array,
    costs: Array,
    table: Array,
    duals: Array,
    work: Array,
) -> None:
    """Train a squared-hinge SVM for every sender at once, by dual coordinate descent.

    ``table[:, 0]`` are the weights, and ``table[:, 1]`` the variances of their priors (Hsieh et
    al. 2008, on rescaled features). A message's margin is its scale times the sum of its
    n-grams' weights, less 1. `order` lists the messages to visit. The weights, the `duals`
    (messages, senders) and the three rows of `work` start at 0; `table` and `work` are `padded`.
    """
    cells, sums, width = pointer(table), pointer(work), table.shape[2]
    for row in order:
        for i in range(starts[row], starts[row + 1]):
            at = 2 * width * (entries[i] >> USE_BITS)
            soon = 2 * width * (entries[min(i + _AHEAD, len(entries) - 1)] >> USE_BITS)
            for lane in range(0, 2 * width, LANES):
                _prefetch(cells, soon + lane)
                store(sums, lane, load(sums, lane) + load(cells, at + lane))
        scale, slack = scales[row], 0.5 / costs[row]
        for sender in range(duals.shape[1]):
            sign, dual = 1.0 if sender == labels[row] else -1.0, duals[row, sender]
            slope = sign * (scale * work[0, sender] - 1) - 1 + slack * dual
            moved = dual - slope / (scale * scale * work[1, sender] + slack)
            duals[row, sender] = moved if moved > 0 else 0.0
            work[2, sender] = (duals[row, sender] - dual) * sign * scale
            work[0, sender] = work[1, sender] = 0
        for i in range(starts[row], starts[row + 1]):
            at = 2 * width * (entries[i] >> USE_BITS)
            for lane in range(0, width, LANES):
                change = load(sums, 2 * width + lane) * load(cells, at + width + lane)
                store(cells, at + lane, load(cells, at + lane) + change)
