"""The profile method: square-root word rates, compared by cosine about the typical sender's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from textkin.affinity.corpus import Corpus
from textkin.affinity.methods.described import Described, Link, shared_words
from textkin.affinity.methods.signatures import Signatures
from textkin.arrays import Array
from textkin.progress import Progress, silent
from textkin.words.counts import Counts
from textkin.words.sparse import Sparse


@dataclass(frozen=True, eq=False, repr=False)
class RootRates(Described):
    """`counts` are by the model's words, with a last column for all others."""

    counts: Counts
    centre: Array

    needs = Signatures.needs
    min_words = Signatures.min_words

    @classmethod
    def enough(cls, corpus: Corpus) -> Sequence[str]:
        """Return those who would get a signature."""
        return Signatures.enough(corpus)

    @classmethod
    def from_corpus(cls, corpus: Corpus, senders: Sequence[str]) -> Self:
        """Take the counts of the model's words."""
        counts, model = corpus.counts_of(senders), corpus.model
        words = [*model.lexicon.words, ""]
        moved = counts.over(model.places(counts) % len(words), words)
        return cls(moved, np.append(model.centre, 0).astype(np.float64))

    def __len__(self) -> int:
        return len(self.counts.senders)

    def take(self, rows: Array) -> Self:
        """Keep the senders at these positions."""
        return replace(self, counts=self.counts.select(rows))

    def similarities(
        self, others: Self, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return (1 + cosine)/2, without making the sparse rates dense."""
        (own_shift, own_lengths), (their_shift, their_lengths) = self._moments, others._moments
        products = self._roots.products(others._roots) - own_shift[:, None] - their_shift
        cosines = products / own_lengths[:, None] / their_lengths
        return np.asarray(np.clip((1 + cosines) / 2, 0, 1))

    def left_out(self, row: int, others: Self) -> Array:
        """Score the sender again without each block."""
        return replace(self, counts=self.counts.left_out(row)).similarities(others)

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the words that both use more than is typical."""
        pair = self._roots.take(np.array([first, second])).dense() - self.centre
        return shared_words(self.counts.words, *pair)

    @cached_property
    def _roots(self) -> Sparse:
        shares = self.counts.shares()
        return shares.holding(np.sqrt(shares.values) * (shares.columns < shares.width - 1))

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        roots, centre = self._roots, self.centre
        shift = roots.holding(roots.values * centre[roots.columns]).row_sums() - centre @ centre / 2
        squares = roots.holding(roots.values**2).row_sums()
        return shift, np.sqrt(np.maximum(squares - 2 * shift, 1e-18))
