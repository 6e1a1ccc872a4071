"""`loops`, compiled. Each function does what its namesake there says, on `loops.padded` tables."""

# ruff: noqa: D103

from typing import Any

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import loops
from textkin.fingerprint.loops import GRAM_BITS, GRAM_MASK
from textkin.jit import compiled, kernel
from textkin.jit.lanes import LANES, load, pointer, prefetch, spread, store

_AHEAD = 32  # Turns of a loop between asking memory for a row and needing it.
_STRETCH = 1024

# A guess at a branch would mostly be wrong in `find` and `tally`. So they write each item past the
# end of a list, and then lengthen the list or not.


@compiled
def find(keys: Array, slots: Array, mask: int, shorter: Array, grams: Array) -> None:
    table, asked, before, out = pointer(slots), pointer(keys), pointer(shorter), pointer(grams)
    work = np.empty((2, _STRETCH), np.int64)
    held, doubtful = pointer(work[0]), pointer(work[1])
    for first in range(0, len(keys), _STRETCH):
        size, count = min(_STRETCH, len(keys) - first), 0
        for i in range(first, first + size):
            prefetch(table, asked[i] & mask & ~(before[i] >> 31))
        for i in range(size):
            held[i] = table[asked[first + i] & mask & ~(before[first + i] >> 31)]
        for i in range(size):
            absent = -1 - ((held[i] != -1) & (before[first + i] >= 0))
            same = (held[i] ^ asked[first + i]) >> GRAM_BITS == 0
            out[first + i] = held[i] & GRAM_MASK if same else absent
        for i in range(first, first + size):
            doubtful[count] = i
            count += out[i] == -2
        for i in range(count):
            key = asked[doubtful[i]]
            place = (key & mask) + 1
            while (table[place] != -1) & ((table[place] ^ key) >> GRAM_BITS != 0):
                place += 1
            out[doubtful[i]] = table[place] & GRAM_MASK | -(table[place] == -1)


@compiled
def tally(found: Array, spans: Array, size: int, starts: Array, lists: Array) -> None:
    # The last message to hold each n-gram, counted from 1. Unknown ones are at the front.
    holders = np.zeros(size + 1, np.uint16)
    grams, seen, firsts, repeats = pointer(found), pointer(holders), lists[0], lists[1]
    first_end, repeat_end = np.uint64(0), np.uint64(0)
    for message in range(1, spans.shape[1]):
        for level in range(len(spans)):
            for i in range(spans[level, message - 1], spans[level, message]):
                gram = grams[i]
                is_new = seen[gram + 1] != message
                seen[gram + 1] = message
                firsts[first_end] = repeats[repeat_end] = gram
                first_end += np.uint64(is_new & (gram >= 0))
                repeat_end += np.uint64(~is_new & (gram >= 0))
        starts[0, message], starts[1, message] = first_end, repeat_end


def _add_rows(table: Array, grams: Array, first: int, end: int, sums: Array) -> None:
    cells, named, width, last = pointer(table), pointer(grams), table.shape[1], len(grams) - 1
    # Three registers at a time; past the end of a row they repeat its last.
    for lane in range(0, width, 3 * LANES):
        middle, top = min(LANES, width - lane - LANES), min(2 * LANES, width - lane - LANES)
        one, two, three = spread(0), spread(0), spread(0)
        for i in range(first, end):
            soon, at = named[min(i + _AHEAD, last)] * width + lane, named[i] * width + lane
            prefetch(cells, soon)
            prefetch(cells, soon + middle)
            prefetch(cells, soon + top)
            one, two = one + load(cells, at), two + load(cells, at + middle)
            three = three + load(cells, at + top)
        store(pointer(sums), lane, one)
        store(pointer(sums), lane + middle, two)
        store(pointer(sums), lane + top, three)


def _move_rows(table: Array, rates: Array, grams: Array, first: int, end: int, by: Array) -> None:
    cells, speeds, named, width = pointer(table), pointer(rates), pointer(grams), table.shape[1]
    for lane in range(0, width, LANES):
        change, moves = load(pointer(by), lane), False
        for i in range(lane, lane + LANES):
            moves |= by[i] != 0
        for i in range(first, end if moves else first):
            at = named[i] * width + lane
            store(cells, at, load(cells, at) + change * load(speeds, at))


kernel(_add_rows, instead_of=loops.add_rows)
kernel(_move_rows, instead_of=loops.move_rows)
_total, _descend, _regress = kernel(loops.total), kernel(loops.descend), kernel(loops.regress)


@compiled
def total(*arguments: Any) -> None:
    _total(*arguments)


@compiled
def descend(*arguments: Any) -> None:
    _descend(*arguments)


@compiled
def regress(*arguments: Any) -> None:
    _regress(*arguments)
