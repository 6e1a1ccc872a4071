"""The default embedding: words are close when they start alike or are of one kind."""

from collections.abc import Sequence

import numpy as np

from textkin.affinity.vectors.embedding import DIMENSIONS, Embedding, identity
from textkin.arrays import Array
from textkin.numbering import Numbering
from textkin.words.language import spelling
from textkin.words.lexicon import Lexicon

_STEM_LETTERS, _STEM_SHARE = 5, 0.3
_FEW_USERS = 1

_ORDINARY, _STOP_WORD, _CONTRACTION, _SIGN = range(4)
# By kind: the length of the part that its words share, and how much its words weigh. Whether
# someone uses contractions or emoji at all lasts longer than which.
_CLOSENESS = np.array([0, 0.5, 1.5, 1.5], np.float32)
_WEIGHTS = np.array([1, 1, 2, 2], np.float32)


def kind_embedding(lexicon: Lexicon) -> Embedding:
    """Return the sum of hashed vectors for each word's spelling, its first letters and its kind."""
    words = [spelling(word, lexicon.language) for word in lexicon.words]
    table = (1 - _STEM_SHARE) ** 0.5 * identity(words, DIMENSIONS)
    stems: Numbering[str] = Numbering()
    rows = stems.number([word[:_STEM_LETTERS] for word in words])
    table += (_STEM_SHARE**0.5 * identity([f"{stem} " for stem in stems], DIMENSIONS))[rows]
    kinds = _kinds(words, lexicon)
    table[np.arange(len(words)), kinds] += _CLOSENESS[kinds]
    return Embedding.from_table(lexicon.words, table)


def salience(lexicon: Lexicon) -> Array:
    """Return how much each word says about likeness: more by kind, and when several use it."""
    users = np.array(lexicon.frequencies, np.float32)
    return np.asarray(_WEIGHTS[_kinds(lexicon.words, lexicon)] * users / (users + _FEW_USERS))


def _kinds(words: Sequence[str], lexicon: Lexicon) -> Array:
    def kind(word: str) -> int:
        if not word[0].isalnum():
            return _SIGN
        if "'" in word:
            return _CONTRACTION
        return _STOP_WORD if word in lexicon.stop_words else _ORDINARY

    return np.fromiter(map(kind, words), np.intp, len(words))
