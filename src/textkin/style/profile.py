"""The profile of a default private match: one person's style as a few hundred small integers.

Two profiles are scored by their squared distance. Unlike a cosine, that does not depend on how
well the background fits, so a score means about the same in any community.
"""

import hashlib
from collections.abc import Sequence
from functools import cache

import numpy as np

from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.style.background import Background
from textkin.style.sample import BLOCKS, read_evenly
from textkin.style.vectors import MIN_MESSAGES

BUCKETS = 512
LIMIT = 128
"""No value is larger in size."""
LONGEST = 512
"""No profile's values make a longer vector."""

_SCALE = 64
_DRIFT = 1.2  # Habits drift, so the blocks of one period understate chance by about this much.
_TYPICAL_DISTANCE = 6
# A squared distance d has the variance d * (_CROSS * n + _FLOOR * d) + _OWN * n * n, for noise n.
_CROSS, _OWN, _FLOOR = 0.083, 0.17, 0.011
_PROBE = ["Hi, are you there?", "lol ok... see u at 8 :)", "I don't KNOW!! 😂", "Ja, das ist gut."]


def style_profile(texts: Sequence[str], background: Background | None = None) -> Array:
    """Return `BUCKETS` values, then their `noise`: the part of their squared length that is chance.

    `texts` come oldest first. Nothing in the result depends on which content words they hold.
    """
    if len(texts) < MIN_MESSAGES:
        raise TooLittleText(
            f"A match needs {MIN_MESSAGES} messages of yours, and here are only {len(texts)}",
            "choose a longer chat, or add another",
        )
    background = background or Background.stock()
    buckets, signs = placement(background.features.codes)
    offsets = background.offsets(read_evenly(texts)[1]) * signs * _SCALE
    folded = np.array([np.bincount(buckets, row, BUCKETS) for row in offsets]).clip(-LIMIT, LIMIT)
    folded *= min(1, (LONGEST - 12) / (np.linalg.norm(folded[0]) + 1))  # Rounding adds under 12.
    noise = _DRIFT * (BLOCKS - 1) * folded[1:].var(axis=0).sum()
    return np.append(folded[0], min(noise, LONGEST**2)).round().astype(np.int64)


def placement(codes: Array) -> tuple[Array, Array]:
    """Return each feature's bucket and sign, from the SplitMix64 hash of its code."""
    mixed = codes.astype(np.uint64)
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)]:
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return (mixed % np.uint64(BUCKETS)).astype(np.intp), np.where(mixed >> np.uint64(63), -1, 1)


@cache
def style_basis() -> str:
    """Return a digest that differs between releases whose profiles cannot be compared."""
    parts = Background.stock().features.codes, style_profile(_PROBE * MIN_MESSAGES)
    content = np.concatenate(parts).astype("<i8").tobytes()
    return hashlib.blake2b(content, digest_size=32).hexdigest()


def style_scores(first: Array, second: Array) -> Array:
    """Return the similarity, from 0 to 1, of each profile in one stack with each in another."""
    return similarity_at(_distances(first, second)[0])


def style_errors(first: Array, second: Array) -> Array:
    """Return the standard errors of `style_scores`."""
    low, high = interval_at(*_distances(first, second), 1)
    return np.asarray((high - low) / 2)


def similarity_at(distance: Array | float) -> Array:
    """Score a squared distance, from which the noise of both has been taken.

    That can leave less than nothing, which is bent so that order is kept. A typical pair has 0.5.
    """
    bent = np.logaddexp(0, 2 * np.asarray(distance) / _SCALE**2) / 2
    return np.asarray(_TYPICAL_DISTANCE / (_TYPICAL_DISTANCE + bent))


def interval_at(
    distance: Array | float, noise: Array | float, errors: float
) -> tuple[Array, Array]:
    """Return the scores that lie so many standard `errors` below and above a distance's."""
    far = np.maximum(distance, 0)
    reach = errors * np.sqrt(far * (_CROSS * noise + _FLOOR * far) + _OWN * np.square(noise))
    return similarity_at(distance + reach), similarity_at(distance - reach)


def _distances(first: Array, second: Array) -> tuple[Array, Array]:
    """Return the distances and the summed noise; float64 holds these integers exactly."""
    a, b = (np.asarray(profiles, np.float64) for profiles in (first, second))
    x, y, noise = a[:, :-1], b[:, :-1], a[:, -1:] + b[:, -1]
    return (x * x).sum(axis=1)[:, None] + (y * y).sum(axis=1) - 2 * x @ y.T - noise, noise
