"""The wmd method: characteristic words, compared by Word Mover's Distance."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from textkin.affinity.corpus import Corpus
from textkin.affinity.distance import distance_block, distance_matrix, transport_plan
from textkin.affinity.methods.described import Described, Link, heaviest
from textkin.affinity.presets import Chooser
from textkin.affinity.rates import MIN_WORDS
from textkin.arrays import Array
from textkin.progress import Progress, silent
from textkin.threads import share_out, thread_count
from textkin.wmd.packing import to_similarity
from textkin.wmd.signature import Signature
from textkin.words.counts import Counts
from textkin.words.sparse import Sparse

if TYPE_CHECKING:
    from textkin.affinity.index import Index

# Unrelated words reach about this cosine by chance, as the nearest of a hundred or so.
_CHANCE_COSINE = 0.45
# How fast the score rises with the weight on a shared word, and with a word's cosine to the
# other signature's centre.
_SAME_WORD, _NEAR_WORD = 0.35, 0.5


@dataclass(frozen=True, eq=False, repr=False)
class Signatures(Described):
    """`chosen` holds each sender's weights, heaviest first, by the columns of `counts`.

    `vectors` has a row for each of those columns, and `rows` says where `counts` has each sender.
    """

    chosen: Sparse
    vectors: Array
    digest: str
    counts: Counts
    rows: Array
    choose: Chooser
    index: "Index | None" = None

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
        chosen = Sparse.from_rows([choose(*counts.matrix[row]) for row in rows], len(counts.words))
        used = np.unique(chosen.columns)
        found = model.vectors([counts.words[column] for column in used.tolist()])
        vectors = np.zeros((chosen.width, found.shape[1]), np.float16)
        vectors[used] = found
        return cls(chosen, vectors, model.digest, counts, rows, choose)

    def __len__(self) -> int:
        return len(self.chosen)

    def take(self, rows: Array) -> Self:
        """Keep the senders at these positions."""
        return replace(self, chosen=self.chosen.take(rows), rows=self.rows[rows], index=None)

    def similarities(
        self, others: Self, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return 1 - WMD/2."""
        own = self._signatures
        if others is self:
            return to_similarity(distance_matrix(own, workers, progress=progress))
        return to_similarity(distance_block(own, others._signatures, workers, progress=progress))

    def left_out(self, row: int, others: Self) -> Array:
        """Choose the words again without each block, and follow the score to first order.

        Solving every pair again would take ten times as long as the scores themselves.
        """
        fewer = self.counts.left_out(self.rows[row]).matrix
        again = Sparse.from_rows([self.choose(*fewer[at]) for at in range(len(fewer))], fewer.width)
        used = np.unique(again.columns)
        weights, theirs = again.dense(used), others.chosen.dense(used)
        shared = theirs / (theirs + weights.mean(axis=0))
        near = weights @ _unit(self.vectors[used]) @ others._centres.T
        return np.asarray(_SAME_WORD * weights @ shared.T + _NEAR_WORD * near)

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the flows of the transport plan between words that are nearer than by chance."""
        plan = transport_plan(self._signatures[first], self._signatures[second])
        sources = self.chosen[first][0][plan.sources].tolist()
        targets = self.chosen[second][0][plan.targets].tolist()
        cosines, words = 1 - plan.costs, self.counts.words
        for at, share in heaviest(plan.masses * cosines):
            if cosines[at] > _CHANCE_COSINE:
                yield Link(words[sources[at]], words[targets[at]], share)

    def searchable(self, progress: Progress) -> Self:
        """Put the signatures in an index."""
        from textkin.affinity.index import Index

        progress("Making signatures", 0, None)
        return replace(self, index=Index(map(self._signature, range(len(self)))))

    def nearest(self, rows: Array, n: int, workers: int | None) -> Array:
        """Search the index, which solves few of the pairs."""
        index, found = self.index, np.empty((len(rows), n, 2))
        assert index is not None

        def search(at: int, _thread: int) -> int:
            near = index.neighbours(int(rows[at]), n)
            found[at] = [(other, to_similarity(distance)) for other, distance in near]
            return 1

        share_out(search, range(len(rows)), thread_count(workers), lambda _: None)
        return found

    def _signature(self, row: int) -> Signature:
        columns, weights = self.chosen[row]
        return Signature(self.vectors[columns], weights, model=self.digest)

    @cached_property
    def _signatures(self) -> list[Signature]:
        return list(map(self._signature, range(len(self))))

    @cached_property
    def _centres(self) -> Array:
        chosen = map(self.chosen.__getitem__, range(len(self)))
        return np.array([weights @ _unit(self.vectors[columns]) for columns, weights in chosen])


def _unit(vectors: Array) -> Array:
    wide = vectors.astype(np.float64)
    return np.asarray(wide / np.maximum(np.linalg.norm(wide, axis=1, keepdims=True), 1e-9))
