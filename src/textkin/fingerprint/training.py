"""Train the default model: experts on folds, their fusion, then experts on everything."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array, csr_array

from textkin.arrays import Array
from textkin.fingerprint.experts import EACH_USE, Corpus
from textkin.fingerprint.fusion import Fusion
from textkin.fingerprint.ngrams import MOST_GRAMS, Bags, Vocabulary
from textkin.fingerprint.scorer import Scorer, Scores
from textkin.fingerprint.shapes import clip
from textkin.fingerprint.splits import ages, evenly, first_copies
from textkin.fingerprint.streams import commonest_words, hashes_of
from textkin.progress import Progress
from textkin.threads import ahead

_FOLDS = 5
_ENOUGH_HELD_OUT = 5000
_MOST_HELD_OUT_CELLS = 1_000_000  # Messages times senders.
_MOST_CELLS = 16_000_000  # N-grams times senders.
_VOCABULARY_CHARACTERS = 8_000_000
_SMALL_CORPUS = 200_000  # Characters below which even an n-gram seen once is worth keeping.
_CHANCE_REPEAT = 20  # Characters up to which people send the same text without copying it.


class Trained(NamedTuple):
    """A scorer, and how it scored messages that it had not seen, by sender and oldest first."""

    scorer: Scorer
    held_out: Scores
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
    vocabulary, corpus = _corpus(list(map(clip, texts)), labels, kept_words)
    random = np.random.default_rng(seed)
    folds = _folds(texts, corpus)
    shuffled = [(corpus.shuffles(rows, random), held_out) for rows, held_out in folds]
    on_everything = ahead(partial(corpus.opinions, corpus.shuffles(np.arange(len(labels)), random)))
    tried = []
    for done, (shuffles, held_out) in enumerate(shuffled):
        progress("Training", done, len(folds) + 1)
        tried.append(_try(corpus, shuffles, held_out))
    progress("Training", len(folds), len(folds) + 1)
    held_out = np.concatenate([rows for _, rows in folds])
    order = np.lexsort((held_out, labels[held_out]))
    held_out, lengths = held_out[order], corpus.bags.lengths[held_out[order]]
    scores = np.concatenate([fold.scores for fold in tried], axis=1)[:, order]
    coverage = np.concatenate([fold.coverage for fold in tried])[order]
    counted = tried[0].counted
    fusion = Fusion.fit(scores, counted, lengths, labels[held_out])

    table = np.zeros((len(vocabulary.keys), 2, labels.max() + 1), dtype=np.float32)
    _, opinions = on_everything.result()
    for weight, opinion in zip(fusion.mix.tolist(), opinions, strict=True):
        table[opinion.grams, opinion.counted] += weight * opinion.weights
    table -= table.mean(axis=2, keepdims=True)
    scorer = Scorer(vocabulary, table.astype(np.float16), fusion.scaling)
    sums = np.tensordot(np.eye(2)[counted].T * fusion.mix, scores, axes=1)
    evidence = fusion.scaling.evidence(sums / np.sqrt(lengths)[:, None], lengths)
    return Trained(scorer, Scores(evidence, lengths, coverage), labels[held_out])


def _corpus(
    texts: list[str], labels: Array, kept_words: Sequence[str] | None
) -> tuple[Vocabulary, Corpus]:
    characters = sum(map(len, texts)) + 2 * len(texts)
    sample = evenly(texts, len(texts) * _VOCABULARY_CHARACTERS // characters)
    masked = kept_words is not None
    common = commonest_words(sample) if kept_words is None else hashes_of(kept_words)
    fewest = 1 if characters < _SMALL_CORPUS else 2
    vocabulary, family = Vocabulary.learn(
        sample,
        common,
        masked=masked,
        fewest=fewest,
        most=min(MOST_GRAMS, _MOST_CELLS // (labels.max() + 1)),
    )
    return vocabulary, Corpus(vocabulary.bags(texts), family, labels, ages(labels), fewest)


def _folds(texts: Sequence[str], corpus: Corpus) -> list[tuple[Array, Array]]:
    """Return (rows to learn from, rows to score) for fifths of each sender's time, latest first."""
    labels, copies = corpus.labels, first_copies(texts)
    fold_of = (corpus.ages * _FOLDS).astype(int)
    copied = corpus.bags.lengths > _CHANCE_REPEAT
    fold_of[copied] = fold_of[copies[copied]]
    # A text that is sent again and again is one piece of evidence about the fusion.
    _, distinct = np.unique(copies * (labels.max() + 1) + labels, return_index=True)
    telling = ~copied
    telling[distinct] = True
    most = _MOST_HELD_OUT_CELLS // (labels.max() + 1)
    folds: list[tuple[Array, Array]] = []
    for fold in reversed(range(_FOLDS)):
        rows = np.flatnonzero(fold_of != fold)
        held_out = np.flatnonzero((fold_of == fold) & telling & np.isin(labels, labels[rows]))
        if len(held_out) > most:
            held_out = held_out[np.arange(most) * len(held_out) // most]
        folds.append((rows, held_out))
        if sum(len(held_out) for _, held_out in folds) >= min(_ENOUGH_HELD_OUT, most):
            break
    return folds


class _Fold(NamedTuple):
    scores: Array
    counted: Array
    coverage: Array


def _try(corpus: Corpus, shuffles: Array, held_out: Array) -> _Fold:
    uses = _matrix(corpus.bags, held_out, len(corpus.family.prefix))
    known, opinions = corpus.opinions(shuffles)
    scores, counted = [], []
    for opinion in opinions:
        part = uses[:, opinion.grams]
        sums = (part if opinion.counted == EACH_USE else part.sign()) @ opinion.weights
        scores.append(sums - sums.mean(axis=1, keepdims=True))
        counted.append(opinion.counted)
    return _Fold(np.array(scores), np.array(counted), uses @ known / corpus.bags.sizes[held_out])


def _matrix(bags: Bags, rows: Array, grams: int) -> csc_array:
    sizes = bags.starts[rows + 1] - bags.starts[rows]
    starts = np.concatenate([[0], np.cumsum(sizes)])
    entries = np.arange(starts[-1]) + np.repeat(bags.starts[rows] - starts[:-1], sizes)
    columns, uses = bags.unpack(entries)
    return csr_array((uses.astype(np.float32), columns, starts), shape=(len(rows), grams)).tocsc()
