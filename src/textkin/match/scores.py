"""What a score means: its place among pairs of people in public chats, and how sure it is."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from textkin.arrays import Array
from textkin.match.measures import Measure
from textkin.style import profile as style

LEAST_AMOUNT, _MOST_AMOUNT = 8, 14
ERRORS = 1.645  # Nine times in ten.

# From benchmarks/match_fit.py, on the NUS SMS Corpus and freeCodeCamp's Gitter rooms.
PERCENTILES = (1, 5, 10, 25, 50, 75, 90, 95, 99)
TYPICAL = {
    "style": (0.223, 0.27, 0.299, 0.363, 0.444, 0.528, 0.624, 0.683, 0.788),
    "stock": (0.576, 0.602, 0.615, 0.638, 0.663, 0.693, 0.726, 0.748, 0.788),
    "community": (0.408, 0.435, 0.455, 0.487, 0.521, 0.556, 0.596, 0.625, 0.681),
    "paper": (0.016, 0.038, 0.055, 0.095, 0.156, 0.247, 0.349, 0.411, 0.507),
}
# The variance that remains with any amount of text, and that for each unit of `scarcity`.
VARIANCES = {"stock": (0.00035, 0.00058), "community": (0.00038, 0.0009), "paper": (0.0033, 0.0081)}

_VERDICTS = {
    "style": (
        "You type remarkably alike",
        "You type more alike than most",
        "You type very differently",
        "You type less alike than most",
        "You type neither clearly alike nor clearly apart",
    ),
    "subjects": (
        "You write about remarkably similar things",
        "Your subjects are closer than most",
        "You write about very different things",
        "Your subjects are further apart than most",
        "Your subjects are neither clearly close nor clearly apart",
    ),
}


@dataclass(frozen=True)
class MatchScore:
    """A `similarity` from 0 to 1, and the `percentile` of typical pairs that are less alike.

    Nine times in ten, other messages by the same two people would give a similarity within
    `interval`, and so a percentile within `percentiles`. `reading` says all that in words.
    """

    similarity: float
    interval: tuple[float, float]
    percentile: int
    percentiles: tuple[int, int]
    reading: str


def amount_of(words: int) -> int:
    """Return an amount of text as coarsely as a partner needs it: the power of two below it."""
    return min(max(words.bit_length() - 1, LEAST_AMOUNT), _MOST_AMOUNT)


def of_style(distance: int, noise: int) -> MatchScore:
    """Score the squared distance of two style profiles."""
    low, high = style.interval_at(distance, float(noise), ERRORS)
    scores = np.array([style.similarity_at(distance), low, high])
    return _placed("style", scores, np.interp(scores, TYPICAL["style"], PERCENTILES))


def of_subjects(similarity: float, amounts: tuple[int, int], *, is_stock: bool) -> MatchScore:
    """Place a score of subjects, which runs higher with a stock lexicon than a community's."""
    table = "stock" if is_stock else "community"
    scores = similarity + _margins(table, amounts)
    return _placed("subjects", scores, np.interp(scores, TYPICAL[table], PERCENTILES))


def of_signatures(similarity: float, shared: float, amounts: tuple[int, int]) -> MatchScore:
    """Place a score of the paper's protocol by the weight of the words that are `shared`.

    The score's own range differs too much between embeddings: typical pairs get 0.6 in one and
    0.99 in another.
    """
    shares = np.clip(math.sqrt(shared) + _margins("paper", amounts), 0, 1) ** 2
    scores = similarity + (1 - similarity) * (shares - shares[0]) / max(1 - shared, 1e-9)
    return _placed("paper", scores, np.interp(shares, TYPICAL["paper"], PERCENTILES))


def scarcity(amounts: Iterable[int]) -> float:
    """Return 1 for each side with the least text, and half of that for four times as much."""
    return sum(2 ** -((max(amount, LEAST_AMOUNT) - LEAST_AMOUNT) / 2) for amount in amounts)


def _margins(table: str, amounts: tuple[int, int]) -> Array:
    floor, per_side = VARIANCES[table]
    reach = ERRORS * math.sqrt(floor + per_side * scarcity(amounts))
    return np.array([0, -reach, reach])


def _placed(measure: Measure, scores: Array, places: Array) -> MatchScore:
    """Word a score and its place, each given with the low and high ends of its interval."""
    similarity, low, high = np.clip(scores, 0, 1).tolist()
    place, lowest, highest = map(round, places.tolist())
    holds = [lowest >= 90, lowest > 50, highest <= 10, highest < 50, True]
    verdict = _VERDICTS["style" if measure == "style" else "subjects"][holds.index(True)]
    basis = "Going by the typical words that you share, you" if measure == "paper" else "You"
    reading = (
        f"{verdict}. {basis} are closer than {place} in 100 pairs of people in public English "
        "chats, "
    )
    if highest > lowest:
        reading += f"or anywhere from {lowest} to {highest} had you picked other messages."
    else:
        reading += "and other messages would hardly change that."
    return MatchScore(similarity, (low, high), place, (lowest, highest), reading)
