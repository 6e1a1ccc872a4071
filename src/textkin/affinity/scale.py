"""From a Word Mover's Distance under cosine cost to a score from 0 to 1."""

import numpy as np
from numpy.typing import ArrayLike

from textkin.arrays import Array

FROM_ZERO = "z"
"""Starts the digest of a model whose unrelated words are known to lie `UNRELATED` apart."""
UNRELATED = 0.82

_FLOOR = 0.04  # Below this, scores approach zero and so keep their order.


def to_scores(distances: ArrayLike, model: str | None) -> Array:
    """Return 1 - d/0.82 for the digest of a model with textkin's own vectors, else 1 - d/2.

    The latter is the paper's equation 4. It gives 0.6 to texts with nothing in common, but with
    other people's vectors nothing says how far apart those lie.
    """
    distances = np.asarray(distances)
    if not (model and len(model) == 33 and model.startswith(FROM_ZERO)):
        return np.asarray(1 - distances / 2)
    scores = 1 - distances / UNRELATED
    return np.asarray(np.where(scores > _FLOOR, scores, _FLOOR * np.exp(scores / _FLOOR - 1)))
