"""Pairs whose styles have drawn together or apart by more than chance."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import combinations
from statistics import NormalDist

import numpy as np

from textkin.affinity.uncertainty import intervals
from textkin.arrays import Array
from textkin.report.comparison import Score
from textkin.style.sample import BLOCKS
from textkin.style.vectors import Styles, to_score

MOST_SENDERS = 20
FEWEST_MESSAGES = 40
"""What each of a pair must have written, both before and after the day that divides them."""

_FALSE_ALARMS = 0.02  # For a whole chat, however many pairs it has.
_LEAST_CHANGE = 0.05
_CUTS = (4, 3, 5, 2, 6, 1, 7)  # Eighths of the chat, the most central first.


@dataclass(frozen=True)
class Change:
    """A pair's score for style `before` some `time`, and `after` it."""

    senders: tuple[str, str]
    time: datetime | None
    before: Score
    after: Score

    @property
    def is_closer(self) -> bool:
        """Whether they drew together."""
        return self.after.similarity > self.before.similarity


def changes(styles: Styles, times: Mapping[str, Sequence[datetime]]) -> tuple[list[Change], int]:
    """Return the changes, largest first, and the number of pairs that could be tested.

    `times` has the time of each text that went into `styles`. Each pair is tested once, about a
    day that is chosen by how much the two wrote and not by how they wrote it.
    """
    rows = [row for row, sender in enumerate(styles.senders) if times.get(sender)]
    rows = sorted(rows, key=lambda row: -len(times[styles.senders[row]]))[:MOST_SENDERS]
    own = {row: times[styles.senders[row]] for row in rows}
    everyones = sorted(time for row in rows for time in own[row][:: len(own[row]) // 500 + 1])
    cuts = [everyones[len(everyones) * at // 8] for at in _CUTS if everyones]
    days = [datetime(cut.year, cut.month, cut.day) for cut in cuts]

    @cache
    def fewest(row: int, day: datetime) -> int:
        read = styles.typists[row].positions
        before = int(np.searchsorted(read, bisect_left(own[row], day)))
        return min(before, len(read) - before)

    @cache
    def periods(row: int, day: datetime) -> tuple[Array, Array]:
        cut = bisect_left(own[row], day)
        return styles.jackknife(row, 0, cut), styles.jackknife(row, cut)

    tested = []
    for pair in combinations(sorted(rows), 2):
        evenness = {day: min(fewest(row, day) for row in pair) for day in days}
        # Any day nearly as even as the best will do, so that pairs share days and their work.
        enough = max(FEWEST_MESSAGES, 0.6 * max(evenness.values()))
        if day := next((day for day in days if evenness[day] >= enough), None):
            before, after = map(_score, *(periods(row, day) for row in pair))
            names = styles.senders[pair[0]], styles.senders[pair[1]]
            tested.append((Change(names, day, before[0], after[0]), np.r_[before[1], after[1]]))
    found = [
        (size, change)
        for change, variances in tested
        if (size := abs(change.after.similarity - change.before.similarity))
        > max(_LEAST_CHANGE, _reach(variances, _FALSE_ALARMS / len(tested)))
    ]
    return [change for _, change in sorted(found, key=lambda entry: -entry[0])], len(tested)


def _score(first: Array, second: Array) -> tuple[Score, Array]:
    """Score two jackknifed vectors, and give the variance that each of them adds."""
    score = to_score(first[0] @ second[0])
    left_out = to_score(np.array([first[1:] @ second[0], second[1:] @ first[0]]))
    variances = left_out.var(axis=1) * (BLOCKS - 1)
    low, high = intervals(score, np.sqrt(variances.sum()))
    return Score(float(score), float(low), float(high)), variances


def _reach(variances: Array, chance: float) -> float:
    """Return the difference that is passed, up or down, with this chance: Welch's t test."""
    freedom = (BLOCKS - 1) * max(variances.sum() ** 2 / max(variances @ variances, 1e-30), 1)
    z = NormalDist().inv_cdf(1 - chance / 2)
    t = z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    return float(t * np.sqrt(variances.sum()))
