"""How far scores would move with other messages from the same people.

This is the block jackknife: each run of a sender's consecutive messages is left out in turn.
Messages come in bursts, so leaving out single ones would understate chance. A pair's variance is
the sum of what each of the two contributes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textkin.affinity.methods.described import Described
from textkin.arrays import Array

TRUSTED = 0.5
"""The least `reliability` at which a ranking is more signal than noise."""

_REACH = 1.96  # Standard errors on each side of a 95% interval.
# The standard errors by which a clear sender leads each later one. Chance leads among few rivals
# are commoner, and these keep them under 5%. The last is for the nearest of five or more.
_CLEAR = (2.0, 1.5, 1.25, 1.1)
_FEWEST_BLOCKS = 3
_UNMEASURED = 0.1  # The error given to someone with fewer: wider than 100 words have shown.
_SAMPLE = 24


class Intervals(NamedTuple):
    """The ends of the 95% interval of each score."""

    low: Array
    high: Array


def shifts(described: Described, others: Described) -> Iterator[Array]:
    """Yield, for each sender, how each of their blocks moves their score with each of `others`.

    A column's sum of squares is the variance that this sender's messages give that score.
    """
    return map(_about_mean, described.all_left_out(others))


def _about_mean(scores: Array) -> Array:
    blocks = len(scores)
    if blocks < _FEWEST_BLOCKS:
        return np.full((1, scores.shape[1]), _UNMEASURED)
    few = 1 + 1.4 / (blocks - 1)  # About what Student's t adds to the normal distribution.
    return np.asarray((scores - scores.mean(axis=0)) * few * np.sqrt((blocks - 1) / blocks))


def variances(described: Described, others: Described) -> Array:
    """Return the variance that each sender's own messages give their score with each other."""
    return np.array([(own**2).sum(axis=0) for own in shifts(described, others)])


def intervals(scores: Array, errors: Array) -> Intervals:
    """Return the intervals of scores with these standard errors."""
    return Intervals(
        np.maximum(scores - _REACH * errors, 0), np.minimum(scores + _REACH * errors, 1)
    )


def clear(scores: Array, own: Array, theirs: Array, n: int) -> list[bool]:
    """Say which of a sender's `n` best scores, best first, beat all later ones beyond chance.

    `own` are that sender's `shifts`, which move all the scores together, and `theirs` the
    variance that each other sender adds. The last score has nothing to beat, and is not clear.
    """

    def leads(at: int) -> bool:
        later = slice(at + 1, None)
        variance = (
            ((own[:, later] - own[:, at, None]) ** 2).sum(axis=0) + theirs[later] + theirs[at]
        )
        needed = _CLEAR[0 if at else min(len(scores) - 1, len(_CLEAR)) - 1]
        return bool(np.all(scores[at] - scores[later] > needed * np.sqrt(variance)))

    measured = len(own) >= _FEWEST_BLOCKS
    return [measured and at + 1 < len(scores) and leads(at) for at in range(min(n, len(scores)))]


def reliability(described: Described) -> float:
    """Return the share of the variance between pairs' scores that is not chance, from 0 to 1.

    It is about the correlation to expect with the scores from as many other messages. A large
    group's is taken from an even sample of its senders. A couple has no ranking, and gets 0.
    """
    size = min(len(described), _SAMPLE)
    if size < 3:
        return 0.0
    sample = described.take(np.arange(size) * len(described) // size)
    pairs, each = np.triu_indices(size, 1), variances(sample, sample)
    spread = sample.similarities(sample, workers=1)[pairs].var(ddof=1)
    return float(max(0.0, 1 - (each + each.T)[pairs].mean() / spread)) if spread else 0.0
