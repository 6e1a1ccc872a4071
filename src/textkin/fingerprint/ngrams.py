"""The n-grams that a model knows, and messages as bags of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, pairwise
from types import ModuleType
from typing import NamedTuple, Self

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import loops
from textkin.fingerprint.streams import ORDERS, Stream, streams_of

MOST_GRAMS = 1_000_000
"""The size of the largest vocabulary, whose positions fit in `loops.GRAM_BITS`."""

_EARLIER = np.array([[earlier] for order in ORDERS.values() for earlier in range(order)])
CHUNK = 512  # Messages whose working arrays fit in the processor's cache.


class Lists(NamedTuple):
    """Message i has the n-grams ``grams[starts[i] : starts[i + 1]]``."""

    starts: Array
    grams: Array


class Bags(NamedTuple):
    """Each message's first uses of known n-grams, and its further ones.

    It has `lengths` characters, its two marks included, and `sizes` n-grams, known or not.
    """

    firsts: Lists
    repeats: Lists
    lengths: Array
    sizes: Array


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
        cls,
        texts: Sequence[str],
        common: Array,
        using: ModuleType,
        *,
        masked: bool,
        fewest: int,
        most: int,
    ) -> tuple[Self, Family]:
        """Keep the `most` commonest n-grams among those that occur `fewest` times."""
        streams = streams_of(texts, common, masked=masked)
        repeated = list(_repeated(streams, fewest))
        uses = np.concatenate([counts for _, counts in repeated])
        # One bar for all lengths keeps the prefix and suffix of whatever is kept.
        bar = np.sort(uses)[-most - 1] if len(uses) > most else 0
        kept = [keys[counts > bar] for keys, counts in repeated]
        vocabulary = cls(np.concatenate(kept), common, masked)
        return vocabulary, vocabulary._family(streams, [len(keys) for keys in kept], using)

    def bags(self, texts: Sequence[str], using: ModuleType) -> Bags:
        """Return the known n-grams of up to 65,000 texts that `shapes.clip` has been applied to."""
        streams = streams_of(texts, self.common, masked=self.masked)
        spans = np.array([stream.bounds for stream in streams for _ in range(ORDERS[stream.name])])
        spans[1:] += np.cumsum(spans[:-1, -1:], axis=0)
        found, lists = np.empty(spans[-1, -1], np.int32), np.empty((2, spans[-1, -1] + 1), np.int32)
        levels = iter(np.split(found, spans[1:, 0]))
        for stream in streams:
            self._find(stream, using, list(islice(levels, ORDERS[stream.name])))
        starts = np.zeros((2, len(texts) + 1), np.intp)
        using.tally(found, spans, len(self.keys), starts, lists)
        sizes = np.maximum(np.diff(spans) - _EARLIER, 0).sum(axis=0)
        firsts, repeats = (Lists(s, grams[: s[-1]]) for s, grams in zip(starts, lists, strict=True))
        return Bags(firsts, repeats, np.diff(spans[0]), sizes)

    def firsts(self, texts: Sequence[str], using: ModuleType) -> Lists:
        """Return the `Bags.firsts` of any number of texts."""
        # This grows in place, where joining arrays at the end would take twice the memory.
        grams, counts = bytearray(), [np.zeros(1, np.int64)]
        for first in range(0, len(texts), CHUNK):
            chunk = self.bags(texts[first : first + CHUNK], using).firsts
            grams += chunk.grams.data
            counts.append(np.diff(chunk.starts))
        return Lists(np.cumsum(np.concatenate(counts)), np.frombuffer(grams, np.int32))

    @cached_property
    def _slots(self) -> tuple[Array, int]:
        return loops.slots_for(self.keys.view(np.int64))

    def _find(self, stream: Stream, using: ModuleType, found: Sequence[Array]) -> None:
        """Set ``found[n - 1]`` to the position of the n-gram that ends at each symbol, or -1."""
        shorter = np.zeros(len(stream.symbols), np.int32)
        for keys, grams in zip(stream.ngram_keys(), found, strict=True):
            using.find(keys.view(np.int64), *self._slots, shorter, grams)
            shorter = grams

    def _family(self, streams: list[Stream], sizes: list[int], using: ModuleType) -> Family:
        prefix, suffix = np.full((2, len(self.keys)), -1)
        for stream in streams:
            found = list(np.empty((ORDERS[stream.name], len(stream.symbols)), np.int32))
            self._find(stream, using, found)
            for shorter, grams in pairwise(found):
                at = np.flatnonzero(grams >= 0)
                prefix[grams[at]], suffix[grams[at]] = shorter[at - 1], shorter[at]
        ends = np.cumsum(sizes).tolist()
        levels = (slice(end - size, end) for end, size in zip(ends, sizes, strict=True))
        return Family([list(islice(levels, order)) for order in ORDERS.values()], prefix, suffix)


def _repeated(streams: list[Stream], fewest: int) -> Iterator[tuple[Array, Array]]:
    for stream in streams:
        places = stream.places()
        for earlier, keys in enumerate(stream.ngram_keys()):
            distinct, counts = np.unique(keys[places >= earlier], return_counts=True)
            yield distinct[counts >= fewest], counts[counts >= fewest]
