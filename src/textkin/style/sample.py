"""One person's messages as features of a fixed list, and their rates over blocks of time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textkin.arrays import Array
from textkin.style.features import LONGEST, Spelling, occurrences, spell

BLOCKS = 8
"""Messages come in bursts, so chance is judged between this many consecutive blocks of them."""

MOST_PIECES = 20_000
"""Words read of one person. More would hardly change their vector."""

_TYPICAL_TOKENS, _DAMPING = 12, 0.3  # A long message has more features, so each counts for less.
_SLOT_BITS, _MULTIPLIER = 18, np.uint64(0x9E3779B97F4A7C15)
_EMPTY, _SHARED = -1, -2


class FeatureList:
    """Sorted feature codes, with a table that finds their positions."""

    def __init__(self, codes: Array) -> None:
        self.codes = codes
        slots = _slots(codes)
        self._table = np.full(1 << _SLOT_BITS, _EMPTY, np.int32)
        self._table[slots] = np.arange(len(codes))
        self._table[np.bincount(slots, minlength=len(self._table)) > 1] = _SHARED

    def __len__(self) -> int:
        return len(self.codes)

    def find(self, codes: Array) -> tuple[Array, Array]:
        """Return which of `codes` are listed, and the positions of those."""
        places = self._table[_slots(codes)]
        shared = np.flatnonzero(places == _SHARED)
        places[shared] = np.searchsorted(self.codes[:-1], codes[shared])
        listed = self.codes[places] == codes
        return listed, places[listed]


def _slots(codes: Array) -> Array:
    return (codes.view(np.uint64) * _MULTIPLIER >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)


def read_evenly(texts: Sequence[str], most: int = MOST_PIECES) -> tuple[Array, Spelling]:
    """Spell about `most` words' worth of texts, spread from first to last, and say which."""
    glimpse = texts[:: max(len(texts) // 200, 1)]
    length = sum(min(text.count(" ") + 2, LONGEST) for text in glimpse) / max(len(glimpse), 1)
    count = min(len(texts), int(most / max(length, 1)))
    positions = np.arange(count, dtype=np.int64) * len(texts) // max(count, 1)
    return positions, spell(map(texts.__getitem__, positions.tolist()))


@dataclass(frozen=True, eq=False, repr=False)
class Sample:
    """Message m has the features at ``columns[starts[m] : starts[m + 1]]`` of a list of `width`."""

    starts: Array
    columns: Array
    weights: Array
    width: int

    @classmethod
    def from_spelling(cls, spelling: Spelling, features: FeatureList) -> "Sample":
        """Find each message's listed features, once each."""
        owners, codes = occurrences(spelling)
        listed, columns = features.find(codes)
        cells = np.sort(owners[listed].astype(np.int32) << 16 | columns)
        cells = cells[np.diff(cells, prepend=-1) > 0]
        starts = np.searchsorted(cells, np.arange(len(spelling.starts), dtype=np.int32) << 16)
        weights = (np.diff(spelling.starts) / _TYPICAL_TOKENS) ** -_DAMPING
        return cls(starts, cells.astype(np.uint16), weights, len(features))

    def __len__(self) -> int:
        return len(self.weights)

    def between(self, start: int, stop: int) -> "Sample":
        """Return some consecutive messages."""
        starts = self.starts[start : stop + 1]
        columns = self.columns[starts[0] : starts[-1]]
        return Sample(starts - starts[0], columns, self.weights[start:stop], self.width)

    def rates(self) -> Array:
        """Return each feature's rate in all messages, and then with each block left out."""
        blocks = np.arange(len(self)) * BLOCKS // max(len(self), 1)
        sizes = np.diff(self.starts)
        cells = np.repeat(blocks * self.width, sizes) + self.columns
        sums = np.bincount(cells, np.repeat(self.weights, sizes), BLOCKS * self.width)
        sums = np.vstack([np.zeros(self.width), sums.reshape(BLOCKS, -1)])
        kept = len(self) - np.append(0, np.bincount(blocks, minlength=BLOCKS))
        rates: Array = np.maximum(sums.sum(axis=0) - sums, 0) / np.maximum(kept, 1)[:, None]
        return rates
