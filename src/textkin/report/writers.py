"""How well a model told the writers apart, as far as that is beyond chance."""

from math import sqrt
from typing import NamedTuple

from textkin.fingerprint.confusion import Confusion
from textkin.report.comparison import Score

_REACH = 1.96


class Writer(NamedTuple):
    """Someone who was recognised in `right` of `tested` messages."""

    name: str
    right: int
    tested: int
    recall: Score
    taken_for: str | None


class Writers(NamedTuple):
    """Whether the model beat always naming the same person, and how it did on `each`."""

    beat_chance: bool
    each: list[Writer]


def writers(confusion: Confusion) -> Writers:
    """Describe a test, with the most easily recognised first."""
    each = []
    for at, (name, row) in enumerate(zip(confusion.senders, confusion.counts, strict=True)):
        wrong = [count * (guess != at) for guess, count in enumerate(row)]
        second, first = sorted(wrong)[-2:]
        stands_out = len(row) > 2 and first - second > _REACH * sqrt(first + second)
        taken_for = confusion.senders[wrong.index(first)] if stands_out else None
        if tested := sum(row):
            each.append(Writer(name, row[at], tested, _wilson(row[at] / tested, tested), taken_for))
    each.sort(key=lambda writer: -writer.recall.low)
    return Writers(_wilson(confusion.accuracy, confusion.tested).low > confusion.baseline, each)


def _wilson(share: float, tries: int) -> Score:
    pull = _REACH**2 / tries
    reach = _REACH * sqrt(share * (1 - share) / tries + pull / (4 * tries))
    return Score(share, *((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1)))
