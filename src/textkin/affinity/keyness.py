"""Choose and weigh each sender's characteristic words."""

import numpy as np

from textkin.affinity.counts import Counts
from textkin.affinity.language import identify, stop_words, word_rates
from textkin.words.lexicon import RATE_UNIT, Lexicon
from textkin.words.tfidf import top_words


def corpus_lexicon(counts: Counts, language: str | None) -> Lexicon:
    """Return a corpus's lexicon."""
    language = language or identify(
        dict(zip(counts.words, counts.matrix.sum(axis=0).tolist(), strict=True))
    )
    prior = word_rates(language)
    rates = (
        counts.matrix.T @ (1 / counts.totals)
        + 4 * np.array([prior.get(w, 0) for w in counts.words])
    ) / (len(counts.senders) + 4)
    order = np.argsort(-rates, kind="stable")
    frequencies = np.bincount(counts.matrix.indices, minlength=len(counts.words))
    return Lexicon(
        language,
        tuple(counts.words[i] for i in order),
        tuple(np.ceil(rates[order] * RATE_UNIT).astype(int).tolist()),
        tuple(frequencies[order].tolist()),
        len(counts.senders),
        stop_words(language),
    )


def key_words(counts: Counts, lexicon: Lexicon, k: int) -> list[dict[str, float]]:
    """Return the words that each sender uses most beyond expectation."""
    rates = np.array([*lexicon.rates, 0])[counts.places(lexicon.positions)] / RATE_UNIT
    chosen = []
    for row, total in enumerate(counts.totals):
        span = slice(*counts.matrix.indptr[row : row + 2])
        columns = counts.matrix.indices[span]
        keyness = np.sqrt(counts.matrix.data[span]) - np.sqrt(total * rates[columns])
        best = np.argsort(-keyness, kind="stable")[:k]
        best = best[keyness[best] > 0]
        chosen.append(
            {counts.words[columns[at]]: float(keyness[at] / keyness[best].sum()) for at in best}
        )
    return chosen


def paper_words(counts: Counts, lexicon: Lexicon, k: int) -> list[dict[str, float]]:
    """Return the paper's choice, with these senders added to the lexicon's documents."""
    seed = np.array([*lexicon.frequencies, 0])[counts.places(lexicon.positions)]
    joined = seed + np.bincount(counts.matrix.indices, minlength=len(counts.words))
    frequencies = dict(zip(counts.words, joined.tolist(), strict=True))
    documents = lexicon.documents + len(counts.senders)
    return [
        top_words(counts.bag(row), frequencies, documents, k=k, stop_words=lexicon.stop_words)
        for row in range(len(counts.senders))
    ]
