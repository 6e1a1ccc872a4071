"""Training messages, cut into spells, with their vocabulary and counts. NumPy alone will do."""

from collections.abc import Iterable, Sequence
from types import ModuleType

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import loops
from textkin.fingerprint.counts import SPELLS, Counts, Opinion
from textkin.fingerprint.ngrams import CHUNK, MOST_GRAMS, Bags, Vocabulary
from textkin.fingerprint.shapes import clip
from textkin.fingerprint.splits import ages, evenly, first_copies
from textkin.fingerprint.streams import commonest_words, hashes_of
from textkin.threads import share_out, thread_count

CHANCE_REPEAT = 18
"""Characters up to which people send the same text without copying it."""

_MOST_CELLS = 14_000_000  # N-grams times senders.
_SAMPLED_FOR_A_GRAM, _MOST_SAMPLED = 20, 8_000_000  # Characters that the vocabulary comes from.
_LONGEST_SPELL = 4096
_SMALL = 200_000  # Characters below which even an n-gram seen once is worth keeping.


class Corpus:
    """Texts that are oldest first for each sender, with all words masked but any `kept_words`.

    The copies of a longer text are all in the first one's spell, so that none is held out alone.
    Only the `distinct` rows are counted, which have one copy for each sender.
    """

    def __init__(
        self,
        texts: Sequence[str],
        labels: Array,
        using: ModuleType,
        *,
        kept_words: Sequence[str] | None = None,
        most_grams: int = MOST_GRAMS,
    ) -> None:
        self.texts, self.labels, self.using = list(map(clip, texts)), labels, using
        self.senders, self.ages = int(labels.max()) + 1, ages(labels)
        self.lengths = np.fromiter(map(len, self.texts), np.int64, len(texts))
        originals = np.where(
            self.lengths > CHANCE_REPEAT, first_copies(self.texts), np.arange(len(texts))
        )
        self.spells = (self.ages * SPELLS).astype(np.intp)[originals]
        _, firsts = np.unique(originals * self.senders + labels, return_index=True)
        self.distinct = np.sort(firsts)
        characters = int(self.lengths.sum()) + 2 * len(texts)
        most = min(most_grams, _MOST_CELLS // self.senders)
        sampled = min(_MOST_SAMPLED, _SAMPLED_FOR_A_GRAM * most)
        sample = evenly(self.texts, len(texts) * sampled // characters)
        masked, fewest = kept_words is not None, 1 if characters < _SMALL else 2
        common = commonest_words(sample) if kept_words is None else hashes_of(kept_words)
        self.vocabulary, family = Vocabulary.learn(
            sample, common, using, masked=masked, fewest=fewest, most=most
        )
        self.counts = Counts(family, self.senders, fewest)
        self._counted = np.zeros(SPELLS, int)

    def count(self, spells: Array) -> None:
        """Make `counts` those of the spells that are True in `spells`."""
        signs, self._counted = spells - self._counted, spells.astype(int)
        rows = self.distinct[signs[self.spells[self.distinct]] != 0]
        rows = rows[np.lexsort((self.spells[rows], self.labels[rows]))]

        def count(own: Array, thread: int) -> int:
            # Short spells are put in bags together, and a very long one is cut to bound memory.
            edges = np.flatnonzero(np.diff(self.spells[own])) + 1
            for part in np.split(own, edges[np.diff(edges // CHUNK, prepend=0) > 0]):
                for first in range(0, len(part), _LONGEST_SPELL):
                    self._count(part[first : first + _LONGEST_SPELL], signs)
            return 1

        by_sender = np.split(rows, np.flatnonzero(np.diff(self.labels[rows])) + 1)
        threads = 1 if self.using is loops.PLAIN else thread_count(None)
        share_out(count, filter(len, by_sender), threads, lambda done: None)

    def _count(self, rows: Array, signs: Array) -> None:
        spells, edges = np.unique(self.spells[rows], return_index=True)
        lists = (np.split(grams, starts[edges[1:]]) for starts, grams in self.bags(rows)[:2])
        for spell, firsts, repeats in zip(spells.tolist(), *lists, strict=True):
            self.counts.add(self.labels[rows[0]], spell, firsts, repeats, int(signs[spell]))

    def bags(self, rows: Array) -> Bags:
        """Return the known n-grams of some of the texts."""
        return self.vocabulary.bags([self.texts[i] for i in rows.tolist()], self.using)

    def table(self, mix: Array, opinions: Iterable[Opinion]) -> Array:
        """Add opinions into the table of an `NgramClassifier`."""
        table = np.zeros((2, self.senders, len(self.vocabulary.keys)), np.float32)
        for weight, (grams, counted, weights) in zip(mix.tolist(), opinions, strict=True):
            weights *= weight
            table[counted, :, grams] += weights
        table -= table.mean(axis=1, keepdims=True)
        return table.transpose(2, 0, 1)
