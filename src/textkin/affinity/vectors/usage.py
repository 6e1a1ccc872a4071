"""The default embedding: words are close when the same people use them."""

import numpy as np

from textkin.affinity.rates import talkers
from textkin.affinity.vectors.embedding import Embedding, identity
from textkin.arrays import Array
from textkin.words.counts import Counts
from textkin.words.lexicon import Lexicon

DIMENSIONS = 100

_MOST_SENDERS = 1000
_COMPARED_WORDS = 15_000
_IDENTITY_WEIGHT = 0.8
_LEAD = 4
# Usage has half its weight at this many senders; among a few it mostly repeats who they are.
_FEW_SENDERS = 10
_FEW_USERS = 3


def usage_factors(counts: Counts, lexicon: Lexicon) -> Array:
    """Return each word's coordinates on the main axes along which senders differ.

    These are the word factors, times the singular values, of the sender-by-word matrix of
    square-root rates, with centred columns and rows of unit length.
    """
    sample = talkers(counts)
    sample = sample.select(np.argsort(-sample.totals, kind="stable")[:_MOST_SENDERS])
    known = sample.over(sample.places(lexicon.positions), lexicon.words).matrix
    roots = known.holding(np.sqrt(known.values / known.each(sample.totals)).astype(np.float32))
    parts = np.split(np.arange(roots.width), range(_COMPARED_WORDS, roots.width, _COMPARED_WORDS))

    def centred_part(columns: Array) -> Array:
        part = roots.dense(columns)
        return np.asarray(part - (part * np.float32(1 / len(part))).sum(axis=0))

    centred = centred_part(parts[0])
    products = centred @ centred.T
    lengths = np.maximum(np.sqrt(products.diagonal()), 1e-6)[:, None]
    axes = np.linalg.eigh(products / lengths / lengths.T)[1][:, ::-1]
    axes = axes[:, : min(DIMENSIONS, len(axes) - 1)]
    # An eigenvector's sign is arbitrary, and differs between linear algebra libraries.
    axes = axes * np.sign((axes**3).sum(axis=0) + 1e-4 * axes[0]) / lengths
    return np.vstack([centred.T @ axes, *(centred_part(part).T @ axes for part in parts[1:])])


def usage_embedding(factors: Array, lexicon: Lexicon) -> Embedding:
    """Return vectors with a usage part, and a part of their own so that equal words are nearest.

    The axes are made equally long, and axis j is then stretched by 1 + 4/j^1.5: the first few
    separate groups, and the many others single people.
    """
    axes = factors.shape[1]
    stretch = 1 + _LEAD / np.arange(1, axes + 1, dtype=np.float32) ** 1.5
    usage = factors * (stretch / np.maximum(np.linalg.norm(factors, axis=0), 0.1))
    usage /= np.maximum(np.linalg.norm(usage, axis=1, keepdims=True), 1e-9)
    table = _IDENTITY_WEIGHT * identity(lexicon.words, DIMENSIONS)
    table[:, :axes] += usage * (lexicon.documents / (lexicon.documents + _FEW_SENDERS))
    return Embedding.from_table(lexicon.words, table)


def salience(factors: Array, lexicon: Lexicon) -> Array:
    """Return how much each word says about likeness.

    A word counts for more when several people use it, and when its use follows the leading
    axes rather than one person's whim.
    """
    whole = np.maximum(np.linalg.norm(factors, axis=1), 1e-9)
    leading = np.linalg.norm(factors[:, : round(lexicon.documents**0.5 / 2)], axis=1)
    users = np.array(lexicon.frequencies)
    return np.asarray((leading / whole + 0.05) * users / (users + _FEW_USERS), dtype=np.float32)
