"""The default recipe and the paper's: how each makes vectors, and chooses a sender's words."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from textkin.affinity.themes import Themes
from textkin.affinity.vectors.embedding import Embedding
from textkin.affinity.vectors.kinds import kind_embedding
from textkin.affinity.vectors.training import train_fasttext
from textkin.arrays import Array
from textkin.words.counts import Counts
from textkin.words.lexicon import RATE_UNIT, Lexicon
from textkin.words.tfidf import PAPER_K, top_words

if TYPE_CHECKING:
    from textkin.affinity.model import Model

Chooser = Callable[[Array, Array], tuple[Array, Array]]
"""From a sender's columns and counts to the chosen columns and their weights, heaviest first.

The sides of themes follow the words, with the columns after the last word's.
"""

_DAMPING = 5


class Preset(ABC):
    """All that differs between recipes."""

    k: int
    only_language: bool
    reads_texts: bool
    """Whether `fit` reads the texts, so that a stream's messages must be kept."""
    takes_new_words: bool
    """Whether a signature may hold words that the model's corpus lacks."""
    from_zero: bool
    """Whether unrelated texts lie a known distance apart under its vectors, and so score 0."""

    @abstractmethod
    def fit(
        self, counts: Counts, lexicon: Lexicon, texts: Iterable[str]
    ) -> tuple[Embedding, Themes]:
        """Return the vectors and themes of a corpus."""

    @abstractmethod
    def chooser(self, model: "Model", counts: Counts) -> Chooser:
        """Return how the signatures of these senders are chosen."""


class _Default(Preset):
    k = 150
    only_language = reads_texts = takes_new_words = False
    from_zero = True

    def fit(
        self, counts: Counts, lexicon: Lexicon, texts: Iterable[str]
    ) -> tuple[Embedding, Themes]:
        return kind_embedding(lexicon), Themes.fit(counts, lexicon)

    def chooser(self, model: "Model", counts: Counts) -> Chooser:
        places = model.places(counts)
        rates = np.array([*model.lexicon.rates, 0])[places] / RATE_UNIT
        salience = np.where(places < 0, 0, model.salience[places])
        return partial(_key_words, places, rates, salience, model.themes, model.recipe.size)


class _Paper(Preset):
    k = PAPER_K
    only_language = reads_texts = takes_new_words = True
    from_zero = False

    def fit(
        self, counts: Counts, lexicon: Lexicon, texts: Iterable[str]
    ) -> tuple[Embedding, Themes]:
        return train_fasttext(texts), Themes.none()

    def chooser(self, model: "Model", counts: Counts) -> Chooser:
        # New senders add to the seed's document frequencies, as in equation 2.
        seed, new = model.lexicon, not model.has_senders
        totals = np.array([*seed.frequencies, 0])[model.places(counts)] + new * counts.frequencies
        frequencies = dict(zip(counts.words, totals.tolist(), strict=True))
        documents, k = seed.documents + new * len(counts.senders), model.recipe.size
        return partial(_paper_words, counts.words, frequencies, documents, seed.stop_words, k)


PRESETS: Mapping[str, Preset] = {"default": _Default(), "paper": _Paper()}


def _key_words(
    places: Array,
    rates: Array,
    salience: Array,
    themes: Themes,
    k: int,
    columns: Array,
    counts: Array,
) -> tuple[Array, Array]:
    """Weigh each word by its salience times log((count + 5) / (expected + 5))."""
    expected = counts.sum() * rates[columns]
    keyness = np.log((counts + _DAMPING) / (expected + _DAMPING)) * salience[columns]
    least = np.partition(keyness, -k)[-k] if len(keyness) > k else 0
    above = np.flatnonzero((keyness > 0) & (keyness >= least))
    sides, leanings = themes.sides(places[columns], counts, k // 4 if len(above) else 0)
    best = above[np.argsort(-keyness[above], kind="stable")[: k - len(sides)]]
    weights = (1 - leanings.sum()) * keyness[best] / keyness[best].sum()
    return np.concatenate([columns[best], len(places) + sides]), np.concatenate([weights, leanings])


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
