"""The n-grams that a model knows, and messages as bags of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import kernels
from textkin.fingerprint.streams import ORDERS, Stream, streams_of

MOST_GRAMS = 1_000_000
"""The size of the largest vocabulary, whose positions still fit in an entry."""

_EARLIER = np.array([[earlier] for order in ORDERS.values() for earlier in range(order)])
_CHUNK = 512  # Messages whose working arrays fit in the processor's cache.


class Bags(NamedTuple):
    """Message i has an entry for each known n-gram in ``entries[starts[i]:starts[i + 1]]``.

    It has `lengths` characters, its two marks included, and `sizes` n-grams, known or not.
    """

    starts: Array
    entries: Array
    lengths: Array
    sizes: Array

    def unpack(self, positions: Array | slice) -> tuple[Array, Array]:
        """Return the n-grams and the numbers of uses in some entries."""
        entries = self.entries[positions]
        return entries >> kernels.USE_BITS, entries & kernels.USE_MASK


class Family(NamedTuple):
    """How a vocabulary's n-grams are related.

    `levels` has, for each stream, a slice for each length of n-gram. An n-gram's `prefix` and
    `suffix` are itself without its last and its first symbol, or -1 for a single symbol.
    """

    levels: list[list[slice]]
    prefix: Array
    suffix: Array


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The keys of the known n-grams, and what `streams_of` needs to make the same streams."""

    keys: Array
    common: Array
    masked: bool

    @classmethod
    def learn(
        cls, texts: Sequence[str], common: Array, *, masked: bool, fewest: int, most: int
    ) -> tuple[Self, Family]:
        """Keep the `most` commonest n-grams among those that occur `fewest` times."""
        streams = streams_of(texts, common, masked=masked)
        repeated = list(_repeated(streams, fewest))
        uses = np.concatenate([counts for _, counts in repeated])
        # One bar for all lengths keeps the prefix and suffix of whatever is kept.
        bar = np.sort(uses)[-most - 1] if len(uses) > most else 0
        kept = [keys[counts > bar] for keys, counts in repeated]
        vocabulary = cls(np.concatenate(kept), common, masked)
        return vocabulary, vocabulary._family(streams, [len(keys) for keys in kept])

    def bags(self, texts: Sequence[str]) -> Bags:
        """Return the known n-grams of each text, which `shapes.clip` has been applied to."""
        chunks = (self._bags(texts[i : i + _CHUNK]) for i in range(0, len(texts) or 1, _CHUNK))
        # These grow in place, where joining arrays at the end would take twice the memory.
        columns = [bytearray() for _ in Bags._fields]
        for chunk in chunks:
            for column, part in zip(columns, (np.diff(chunk.starts), *chunk[1:]), strict=True):
                column += part.data
        counts, *rest = (np.frombuffer(c, p.dtype) for c, p in zip(columns, chunk, strict=True))
        return Bags(np.concatenate([[0], np.cumsum(counts)]), *rest)

    def _bags(self, texts: Sequence[str]) -> Bags:
        streams = streams_of(texts, self.common, masked=self.masked)
        found = np.concatenate(
            [self._find(keys) for stream in streams for keys in stream.ngram_keys()]
        )
        spans = np.array([stream.bounds for stream in streams for _ in range(ORDERS[stream.name])])
        spans[1:] += np.cumsum(spans[:-1, -1:], axis=0)
        starts, seen = np.zeros(len(texts) + 1, np.int64), np.zeros(1024, np.int64)
        entries = np.empty_like(found)
        kernels.tally(found, spans, starts, entries, seen)
        sizes = np.maximum(np.diff(spans) - _EARLIER, 0).sum(axis=0)
        return Bags(starts, entries[: starts[-1]], np.diff(spans[0]), sizes)

    @cached_property
    def _slots(self) -> Array:
        slots = np.full(4 << len(self.keys).bit_length(), -1, dtype=np.int32)
        kernels.place(self.keys.view(np.int64), slots)
        return slots

    def _find(self, keys: Array) -> Array:
        grams = np.empty(len(keys), np.int32)
        kernels.find(keys.view(np.int64), self.keys.view(np.int64), self._slots, grams)
        return grams

    def _family(self, streams: list[Stream], sizes: list[int]) -> Family:
        prefix, suffix = np.full((2, len(self.keys)), -1)
        for stream in streams:
            shorter = np.full(len(stream.symbols), -1, dtype=np.int32)
            for grams in map(self._find, stream.ngram_keys()):
                at = np.flatnonzero(grams >= 0)
                prefix[grams[at]], suffix[grams[at]] = shorter[at - 1], shorter[at]
                shorter = grams
        ends = np.cumsum(sizes).tolist()
        levels = (slice(end - size, end) for end, size in zip(ends, sizes, strict=True))
        return Family([list(islice(levels, order)) for order in ORDERS.values()], prefix, suffix)


def _repeated(streams: list[Stream], fewest: int) -> Iterator[tuple[Array, Array]]:
    for stream in streams:
        places = stream.places()
        for earlier, keys in enumerate(stream.ngram_keys()):
            distinct, counts = np.unique(keys[places >= earlier], return_counts=True)
            yield distinct[counts >= fewest], counts[counts >= fewest]
