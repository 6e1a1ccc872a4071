"""A score in words. Only its whole interval counts, so a wide one says little."""

from typing import NamedTuple

from textkin.report.comparison import Comparison, Score

STEPS = 200
"""The page stores a score as one byte: this many to 1, cut down, which keeps its two decimals."""


class Standing(NamedTuple):
    """What is said of an interval that starts at `least` or more and ends below `most`."""

    least: float
    most: float
    words: str


UNDECIDED = Standing(-1, 2, "not clearly more or less alike than most pairs")
ALONE = Standing(-1, 2, "with no other pairs to compare with")


def standings(comparison: Comparison) -> list[Standing]:
    """Return all that may be said; the first that fits is said."""
    low, middle, high = (round(score * STEPS) / STEPS for score in comparison.usual)
    if not comparison.against_strangers and len(comparison.names) == 2:
        return [ALONE]
    if not comparison.against_strangers:
        return [
            Standing(middle, 2, "more alike than most pairs here"),
            Standing(-1, middle, "less alike than most pairs here"),
            UNDECIDED._replace(words=f"{UNDECIDED.words} here"),
        ]
    return [
        Standing(high, 2, "more alike than 9 in 10 pairs"),
        Standing(middle, 2, "more alike than most pairs"),
        Standing(-1, low, "less alike than 9 in 10 pairs"),
        Standing(-1, middle, "less alike than most pairs"),
        UNDECIDED,
    ]


def standing(comparison: Comparison, score: Score) -> Standing:
    """Return where one of a comparison's scores stands."""
    return next(s for s in standings(comparison) if score.low >= s.least and score.high < s.most)
