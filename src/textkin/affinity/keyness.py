"""Choose and weigh each sender's characteristic words."""

from collections.abc import Iterable, Iterator

import numpy as np

from textkin.arrays import Array
from textkin.words.counts import Counts
from textkin.words.lexicon import RATE_UNIT, Lexicon
from textkin.words.tfidf import top_words

_DAMPING = 5


def key_words(
    counts: Counts, rows: Iterable[int], lexicon: Lexicon, salience: Array, k: int
) -> Iterator[dict[str, float]]:
    """Yield, for each row, the `k` words of the lexicon that it uses most beyond expectation.

    A word's weight is its salience times log((count + 5) / (expected + 5)); the weights sum to 1.
    """
    places = counts.places(lexicon.positions)
    rates = np.array([*lexicon.rates, 0])[places] / RATE_UNIT
    salience = np.append(salience, 0)[places]
    for row in rows:
        span = slice(*counts.matrix.indptr[row : row + 2])
        columns = counts.matrix.indices[span]
        expected = counts.totals[row] * rates[columns]
        ratios = (counts.matrix.data[span] + _DAMPING) / (expected + _DAMPING)
        keyness = np.log(ratios) * salience[columns]
        best = np.argsort(-keyness, kind="stable")[:k]
        best = best[keyness[best] > 0]
        words = [counts.words[column] for column in columns[best]]
        yield dict(zip(words, (keyness[best] / keyness[best].sum()).tolist(), strict=True))


def paper_words(
    counts: Counts, rows: Iterable[int], seed: Lexicon, k: int, *, joining: bool
) -> Iterator[dict[str, float]]:
    """Yield the paper's choice for each row.

    Senders who are `joining` add to the seed's document frequencies, as in equation 2.
    """
    known = np.array([*seed.frequencies, 0])[counts.places(seed.positions)]
    totals = known + joining * counts.frequencies
    frequencies = dict(zip(counts.words, totals.tolist(), strict=True))
    documents = seed.documents + joining * len(counts.senders)
    for row in rows:
        yield top_words(counts.bag(row), frequencies, documents, k=k, stop_words=seed.stop_words)
