"""Themes: the main directions in which the vocabularies of a corpus's senders differ.

A hundred or so words hold too little of a long history to tell several camps apart. So a signature
also holds, as one more word each, the side that the sender's whole vocabulary takes on each theme.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textkin.affinity.rates import talkers
from textkin.arrays import Array
from textkin.words.counts import Counts
from textkin.words.lexicon import Lexicon

_FEWEST_SENDERS, _MOST_SENDERS = 10, 500
_COMPARED_WORDS = 15_000
# Themes have half their share at this many senders; among a few they only repeat who is who.
_HALF_SENDERS, _SHARE = 25, 0.36
_SHARPENINGS, _SHARPNESS = 3, 2
_EVENING = 0.35  # At 0, themes weigh as their variances do, and at 1 all the same.


@dataclass(frozen=True, eq=False, repr=False)
class Themes:
    """A sender is at ``roots @ axes - origin``, for the square roots of their commonest rates.

    `axes` has a row for each of the lexicon's first words. Themes get `share` of a signature.
    """

    axes: Array
    origin: Array
    share: float

    @classmethod
    def none(cls) -> "Themes":
        """Return those of a model that has no themes."""
        return cls(np.empty((0, 0), np.float16), np.empty(0), 0.0)

    @classmethod
    def fit(cls, counts: Counts, lexicon: Lexicon) -> "Themes":
        """Take the first 1.5 √n singular vectors of n senders' centred square-root rates.

        Words are then weighed by how much of their variance those explain, and the vectors taken
        again, so that what many share outweighs one person's whims.
        """
        sample = talkers(counts)
        sample = sample.select(np.argsort(-sample.totals, kind="stable")[:_MOST_SENDERS])
        size = len(sample.senders)
        if size < _FEWEST_SENDERS:
            return cls.none()
        words = lexicon.words[:_COMPARED_WORDS]
        columns = {word: column for column, word in enumerate(sample.words)}
        roots = np.sqrt(
            sample.matrix.dense(np.array([columns[w] for w in words])) / sample.totals[:, None]
        )
        mean, weights = roots.mean(axis=0), np.array(lexicon.frequencies[: len(words)]) > 1
        plain = _to_unit_length((roots - mean) * weights)
        variances = np.maximum(np.einsum("ij,ij->j", plain, plain), 1e-12)
        for done in range(_SHARPENINGS + 1):
            rows = _to_unit_length(plain * weights)
            strengths, sides = np.linalg.eigh(rows @ rows.T)
            kept = np.flatnonzero(strengths > 1e-6)[::-1][: round(1.5 * size**0.5)]
            strengths, sides = strengths[kept], sides[:, kept]
            if done < _SHARPENINGS:
                weights = (((plain.T @ sides) ** 2).sum(axis=1) / variances) ** _SHARPNESS
        # An eigenvector's sign is arbitrary, and differs between linear algebra libraries.
        sides = sides * np.sign((sides**3).sum(axis=0) + 1e-4 * sides[0])
        axes = (weights[:, None] * (rows.T @ sides) / strengths**_EVENING).astype(np.float16)
        return cls(axes, mean @ axes, _SHARE * size**2 / (size**2 + _HALF_SENDERS**2))

    @property
    def names(self) -> list[str]:
        """What stands for the two sides of each theme among words; no word holds a space."""
        return [f"theme {at}{side}" for at in range(len(self.origin)) for side in "+-"]

    @cached_property
    def _wide_axes(self) -> Array:
        return self.axes.astype(np.float64)

    def sides(self, places: Array, counts: Array, most: int) -> tuple[Array, Array]:
        """Return a sender's sides, as positions in `names`, and weights that sum to `share`.

        The sender used the words at these `places` in the lexicon, or -1, so many times.
        """
        known = (places >= 0) & (places < len(self.axes))
        roots = np.sqrt(counts[known] / counts.sum())
        position = (roots @ self._wide_axes.take(places[known], axis=0) - self.origin)[:most]
        themes = np.flatnonzero(position)
        weights = np.abs(position[themes])
        return 2 * themes + (position[themes] < 0), self.share * weights / weights.sum()


def _to_unit_length(rows: Array) -> Array:
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-9)[:, None]
    return rows
