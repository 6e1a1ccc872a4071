"""Train the default model: experts on folds, their fusion, then experts on everything."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from textkin.arrays import Array
from textkin.fingerprint import loops
from textkin.fingerprint.classifier import LogOdds, NgramClassifier
from textkin.fingerprint.corpus import Corpus
from textkin.fingerprint.counts import EACH_USE, SPELLS, Opinion
from textkin.fingerprint.fusion import Fusion
from textkin.fingerprint.learners import Learners
from textkin.progress import Progress
from textkin.threads import ahead

_FOLDS = 5
_ENOUGH_HELD_OUT, _MOST_HELD_OUT = 5000, 10_000
_MOST_HELD_OUT_CELLS = 500_000  # Messages times senders.


class Trained(NamedTuple):
    """A classifier, and how it weighed messages that it had not seen, by sender and time."""

    classifier: NgramClassifier
    held_out: LogOdds
    labels: Array


def train(
    texts: Sequence[str],
    labels: Array,
    *,
    kept_words: Sequence[str] | None,
    seed: int | None,
    progress: Progress,
) -> Trained:
    """Learn from texts that are oldest first for each sender; mask all but any `kept_words`."""
    progress("Counting n-grams", 0, None)
    corpus = Corpus(texts, labels, loops.fastest(), kept_words=kept_words)
    experts, folds = _Experts(corpus, seed), _folds(corpus)
    tried = []
    for done, (spells, held_out) in enumerate(folds):
        progress("Training", done, len(folds) + 1)
        tried.append(experts.trial(spells, held_out))
    progress("Training", len(folds), len(folds) + 1)
    rows = np.concatenate([held_out for _, held_out in folds])
    sums = np.concatenate([fold.sums for fold in tried], axis=1)
    coverage, counted = np.concatenate([fold.coverage for fold in tried]), tried[0].counted
    lengths = corpus.lengths[rows] + 2
    del tried
    opinions = experts.opinions(np.ones(SPELLS, bool))
    fusion = Fusion.fit(sums, counted, lengths, labels[rows])
    sums = np.tensordot((np.eye(2)[counted].T * fusion.mix).astype(np.float32), sums, axes=1)
    values = fusion.scaling.log_odds(sums / np.sqrt(lengths)[:, None], lengths)

    table = corpus.table(fusion.mix, opinions)
    classifier = NgramClassifier(corpus.vocabulary, table.astype(np.float16, "C"), fusion.scaling)
    order = np.lexsort((rows, labels[rows]))
    odds = LogOdds(values[order], lengths[order], coverage[order])
    return Trained(classifier, odds, labels[rows[order]])


def _folds(corpus: Corpus) -> list[tuple[Array, Array]]:
    """Return (spells to learn from, rows to weigh) for each fifth of time, latest first."""
    labels, distinct = corpus.labels, corpus.distinct
    most = min(_MOST_HELD_OUT, _MOST_HELD_OUT_CELLS // corpus.senders)
    folds: list[tuple[Array, Array]] = []
    for fold in reversed(range(_FOLDS)):
        spells = np.arange(SPELLS) * _FOLDS // SPELLS != fold
        learnt = spells[corpus.spells]
        held_out = distinct[~learnt[distinct] & np.isin(labels[distinct], labels[learnt])]
        if len(held_out) > most:
            held_out = held_out[np.arange(most) * len(held_out) // most]
        folds.append((spells, held_out))
        if sum(len(held_out) for _, held_out in folds) >= min(_ENOUGH_HELD_OUT, most):
            break
    return folds


class _Trial(NamedTuple):
    sums: Array
    counted: Array
    coverage: Array


class _Experts:
    """Every expert, trained on whichever spells are asked for."""

    def __init__(self, corpus: Corpus, seed: int | None) -> None:
        self._corpus, self._learners = corpus, Learners(corpus, seed)

    def opinions(self, spells: Array) -> Iterator[Opinion]:
        """Start to fit the SVM, and return the opinions to come, in the order of `Fusion.mix`."""
        self._corpus.count(spells)
        svm = ahead(self._learners.svm(spells))

        def in_turn() -> Iterator[Opinion]:
            yield from self._corpus.counts.opinions()
            yield self._learners.regression(spells)
            yield svm.result()

        return in_turn()

    def trial(self, spells: Array, held_out: Array) -> _Trial:
        """Return each expert's sums for some other rows, and the share of their n-grams known."""
        corpus, bags = self._corpus, self._corpus.bags(held_out)
        shape = len(held_out), len(corpus.vocabulary.keys)
        holds, repeats = (
            csr_array((np.ones(len(grams), np.float32), grams, starts.astype(np.int32)), shape)
            for starts, grams in bags[:2]
        )
        repeats.sum_duplicates()
        holds, repeats, sizes = holds.tocsc(), repeats.tocsc(), bags.sizes
        del bags
        sums, counted = [], []
        for grams, kind, weights in self.opinions(spells):
            weighed = sum(
                _product(uses[:, grams], weights)
                for uses in ((holds, repeats) if kind == EACH_USE else (holds,))
            )
            sums.append(weighed - np.mean(weighed, axis=1, keepdims=True))
            counted.append(kind)
        known = corpus.counts.known().astype(np.float32)
        return _Trial(np.array(sums), np.array(counted), (holds @ known + repeats @ known) / sizes)


def _product(uses: csc_array, weights: Array) -> Array:
    """Return ``uses @ weights.T``, transposing only the weights that are needed."""
    used = np.flatnonzero(np.diff(uses.indptr))
    product: Array = uses[:, used] @ weights.T[used]
    return product
