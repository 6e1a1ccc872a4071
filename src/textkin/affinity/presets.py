"""The default recipe and the paper's: how each makes vectors, and chooses a sender's words."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from textkin.affinity.vectors.embedding import Embedding
from textkin.affinity.vectors.training import train_fasttext
from textkin.affinity.vectors.usage import usage_embedding
from textkin.arrays import Array
from textkin.words.counts import Counts
from textkin.words.lexicon import RATE_UNIT, Lexicon
from textkin.words.tfidf import PAPER_K, top_words

Chooser = Callable[[Array, Array], tuple[Array, Array]]
"""From a sender's columns and counts to the chosen columns and their weights, heaviest first."""


class Preset(ABC):
    """All that differs between recipes."""

    k: int
    only_language: bool
    reads_texts: bool
    """Whether `embedding` reads the texts, so that a stream's messages must be kept."""
    takes_new_words: bool
    """Whether a signature may hold words that the model's corpus lacks."""

    @abstractmethod
    def embedding(self, factors: Array, lexicon: Lexicon, texts: Iterable[str]) -> Embedding:
        """Return the vectors of a corpus's words."""

    @abstractmethod
    def chooser(
        self, counts: Counts, places: Array, lexicon: Lexicon, salience: Array, k: int, new: bool
    ) -> Chooser:
        """Return how to choose among words at these `places` in the lexicon.

        The senders of `counts` are `new` unless they are among the lexicon's documents.
        """


class _Default(Preset):
    k, only_language, reads_texts, takes_new_words = 150, False, False, False

    def embedding(self, factors: Array, lexicon: Lexicon, texts: Iterable[str]) -> Embedding:
        return usage_embedding(factors, lexicon)

    def chooser(
        self, counts: Counts, places: Array, lexicon: Lexicon, salience: Array, k: int, new: bool
    ) -> Chooser:
        rates = np.array([*lexicon.rates, 0])[places] / RATE_UNIT
        return partial(_key_words, rates, np.append(salience, 0)[places], k)


class _Paper(Preset):
    k, only_language, reads_texts, takes_new_words = PAPER_K, True, True, True

    def embedding(self, factors: Array, lexicon: Lexicon, texts: Iterable[str]) -> Embedding:
        return train_fasttext(texts)

    def chooser(
        self, counts: Counts, places: Array, lexicon: Lexicon, salience: Array, k: int, new: bool
    ) -> Chooser:
        # New senders add to the seed's document frequencies, as in equation 2.
        totals = np.array([*lexicon.frequencies, 0])[places] + new * counts.frequencies
        frequencies = dict(zip(counts.words, totals.tolist(), strict=True))
        documents = lexicon.documents + new * len(counts.senders)
        return partial(_paper_words, counts.words, frequencies, documents, lexicon.stop_words, k)


PRESETS: Mapping[str, Preset] = {"default": _Default(), "paper": _Paper()}


def _key_words(
    rates: Array, salience: Array, k: int, columns: Array, counts: Array
) -> tuple[Array, Array]:
    """Weigh each word by its salience times log((count + 5) / (expected + 5))."""
    keyness = np.log((counts + 5) / (counts.sum() * rates[columns] + 5)) * salience[columns]
    best = np.argsort(-keyness, kind="stable")[:k]
    best = best[keyness[best] > 0]
    return columns[best], keyness[best] / keyness[best].sum()


def _paper_words(
    words: Sequence[str],
    frequencies: Mapping[str, int],
    documents: int,
    stop_words: frozenset[str],
    k: int,
    columns: Array,
    counts: Array,
) -> tuple[Array, Array]:
    used = {words[column]: column for column in columns[counts > 0].tolist()}
    bag = dict(zip(used, counts[counts > 0].tolist(), strict=True))
    best = top_words(bag, frequencies, documents, k=k, stop_words=stop_words)
    return np.array([used[word] for word in best], np.int32), np.array(list(best.values()))
