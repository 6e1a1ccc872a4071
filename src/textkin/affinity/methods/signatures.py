"""The wmd method: characteristic words, compared by Word Mover's Distance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from textkin.affinity.corpus import Corpus
from textkin.affinity.methods.described import Described, Link, heaviest
from textkin.affinity.model import Model
from textkin.affinity.presets import Chooser
from textkin.affinity.rates import MIN_WORDS
from textkin.affinity.scale import UNRELATED, to_scores
from textkin.arrays import Array
from textkin.progress import Progress, silent
from textkin.threads import share_out, thread_count
from textkin.wmd import Index, Signature, distance_block, distance_matrix, transport_plan
from textkin.words.counts import Counts
from textkin.words.sparse import Sparse

# Unrelated words reach about this cosine by chance, as the nearest of a hundred or so. Under
# textkin's own vectors, all but the same word are only of one kind or stem.
_CHANCE_COSINE, _SAME_COSINE = 0.45, 0.9
# How fast the distance falls with the weight on a shared word, and with a word's cosine to the
# other signature's centre. Fitted to exact solves, with which the shifts correlate 0.9.
_SAME_WORD, _NEAR_WORD = 0.9, 1.25


@dataclass(frozen=True, eq=False, repr=False)
class Signatures(Described):
    """Each sender's `chosen` weights, by position in `names`: the counted words, then the themes.

    `rows` says where `counts` has each sender.
    """

    chosen: Sparse
    names: Sequence[str]
    model: Model
    counts: Counts
    rows: Array
    choose: Chooser
    index: Index | None = None

    needs = f"{MIN_WORDS} usable words"
    min_words = MIN_WORDS
    has_signatures = True
    tile_side = 128

    @classmethod
    def enough(cls, corpus: Corpus) -> Sequence[str]:
        """Return those with enough words, of which some stand out."""
        counts, model = corpus.counts, corpus.model
        choose = model.chooser(counts)
        rows = np.flatnonzero(model.usable_words(counts) >= MIN_WORDS).tolist()
        return [counts.senders[row] for row in rows if len(choose(*counts.matrix[row])[0])]

    @classmethod
    def from_corpus(cls, corpus: Corpus, senders: Sequence[str]) -> Self:
        """Choose each sender's words."""
        counts, model = corpus.counts_of(senders), corpus.model
        choose, rows = model.chooser(counts), np.arange(len(senders))
        names = [*counts.words, *model.themes.names]
        chosen = Sparse.from_rows(
            [choose(*counts.matrix[row]) for row in rows.tolist()], len(names)
        )
        return cls(chosen, names, model, counts, rows, choose)

    def __len__(self) -> int:
        return len(self.chosen)

    def take(self, rows: Array) -> Self:
        """Keep the senders at these positions."""
        return replace(self, chosen=self.chosen.take(rows), rows=self.rows[rows], index=None)

    def similarities(
        self, others: Self, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return the exact distances, on the model's scale."""
        if others is self:
            far = distance_matrix(self._signatures, workers, progress=progress)
        else:
            far = distance_block(self._signatures, others._signatures, workers, progress=progress)
        return to_scores(far, self.model.digest)

    def left_out(self, row: int, others: Self) -> Array:
        """Choose the words again without each block, and follow the score to first order.

        Solving every pair again would take ten times as long as the scores themselves.
        """
        fewer = self.counts.left_out(self.rows[row]).matrix
        again = Sparse.from_rows(
            [self.choose(*fewer[at]) for at in range(len(fewer))], self.chosen.width
        )
        used = np.unique(again.columns)
        weights, theirs = again.dense(used), others.chosen.dense(used)
        shared = theirs / (theirs + weights.mean(axis=0))
        near = weights @ _unit(self._vectors(used)) @ others._centres.T
        closer = _SAME_WORD * weights @ shared.T + _NEAR_WORD * near
        return np.asarray(closer / (UNRELATED if self.model.from_zero else 2))

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the flows of the transport plan between words that are nearer than by chance."""
        plan = transport_plan(self._signatures[first], self._signatures[second])
        sources = self.chosen[first][0][plan.sources].tolist()
        targets = self.chosen[second][0][plan.targets].tolist()
        cosines, words = 1 - plan.costs, self.counts.words
        least = _SAME_COSINE if self.model.from_zero else _CHANCE_COSINE
        for at, share in heaviest(plan.masses * cosines):
            if cosines[at] > least and max(sources[at], targets[at]) < len(words):
                yield Link(words[sources[at]], words[targets[at]], share)

    def searchable(self, progress: Progress) -> Self:
        """Put the signatures in an index."""
        progress("Making signatures", 0, None)
        return replace(self, index=Index(map(self._signature, range(len(self)))))

    def nearest(self, rows: Array, n: int, workers: int | None) -> Array:
        """Search the index, which solves few of the pairs."""
        index, found = self.index, np.empty((len(rows), n, 2))
        assert index is not None

        def search(at: int, _thread: int) -> int:
            near = index.neighbours(int(rows[at]), n)
            found[at] = near
            return 1

        share_out(search, range(len(rows)), thread_count(workers), lambda _: None)
        found[:, :, 1] = to_scores(found[:, :, 1], self.model.digest)
        return found

    def _vectors(self, columns: Array) -> Array:
        return self.model.vectors([self.names[column] for column in columns.tolist()])

    def _signature(self, row: int) -> Signature:
        columns, weights = self.chosen[row]
        return Signature(self._vectors(columns), weights, model=self.model.digest)

    @cached_property
    def _signatures(self) -> list[Signature]:
        return list(map(self._signature, range(len(self))))

    @cached_property
    def _centres(self) -> Array:
        return np.array([one.weights @ one.vectors for one in self._signatures])


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
