"""The habits that speak for and against a person having written some messages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import lgamma
from typing import Literal

import numpy as np

from textkin.style.background import Background
from textkin.style.features import spell
from textkin.style.habits import DESCRIPTIONS, TOPICS, WORD, habit_counts

_MOST, _MOST_WORDS = 4, 2
_WEAKEST = 0.7  # A natural logarithm: twice as likely.
# In messages: how firmly a rate holds for one person, and for people at large.
_STEADY, _VARIED = 15, 3
_STOCK_WEIGHT = 50  # In messages: what the typical person adds to the other senders.
_SEEN = 0.1  # The share of messages from which a habit is worth the name.


@dataclass(frozen=True)
class Evidence:
    """A `habit` of a share `rate` of the person's messages, `found` in some of those in question.

    `sentence` says all that: "ends with a full stop: 2% of known messages, all of these 5".
    """

    supports: Literal["same", "different"]
    sentence: str
    habit: str
    rate: float
    found: int


class Habits:
    """How often a person shows each habit, and how often other people do."""

    def __init__(
        self,
        known: Sequence[str],
        others: Sequence[str],
        languages: Sequence[str],
        background: Background,
    ) -> None:
        self._languages, self._known = languages, len(known)
        self._own, theirs = (habit_counts(spell(texts, languages)) for texts in (known, others))
        # Where the background has no rate, nothing is taken to set the person apart.
        typical = np.array([background.habits.get(habit, np.nan) for habit in DESCRIPTIONS])
        typical = np.where(np.isnan(typical), self._own / len(known), typical)
        self._usual = (theirs + _STOCK_WEIGHT * typical + 0.3) / (len(others) + _STOCK_WEIGHT + 0.6)

    def evidence(
        self, asked: Sequence[str], known: str = "known", these: str = "these"
    ) -> tuple[Evidence, ...]:
        """Return the most telling habits each way, the strongest first, and one of a topic.

        They illustrate the ratio, which weighs far more traits than have a name. `known` and
        `these` are what the sentences call the two sets of messages.
        """
        counts, size = habit_counts(spell(asked, self._languages)), len(asked)
        seen = np.flatnonzero(np.maximum(self._own / self._known, counts / size) >= _SEEN)
        weights = {at: self._weight(at, counts[at], size) for at in seen.tolist()}
        listed: list[Evidence] = []
        taken = Counter[object]()
        for at in sorted(weights, key=lambda at: -abs(weights[at])):
            topic, habit = TOPICS[at], DESCRIPTIONS[at]
            side: Literal["same", "different"] = "same" if weights[at] > 0 else "different"
            room = taken[side] < _MOST and taken[side, topic] < (
                _MOST_WORDS if topic == WORD else 1
            )
            if room and abs(weights[at]) >= _WEAKEST:
                taken.update([side, (side, topic)])
                rate, found = int(self._own[at]) / self._known, int(counts[at])
                sentence = (
                    f"{habit}: {_share(rate)} {known} messages, {_number(found, size, these)}"
                )
                listed.append(Evidence(side, sentence, habit, rate, found))
        return tuple(listed)

    def _weight(self, at: int, found: int, size: int) -> float:
        """Return a habit's log ratio, or 0 if a reader would not see the point of it."""
        rate, usual = (self._own[at] + 0.3) / (self._known + 0.6), self._usual[at]
        weight = _log_chance(found, size, rate, _STEADY) - _log_chance(found, size, usual, _VARIED)
        if weight < 0:
            telling = found != 1 or size == 1 or TOPICS[at] != WORD
        else:
            telling = found > 0 and rate > 1.5 * usual and (found > 1 or rate >= _SEEN)
        return weight if telling else 0.0


def _log_chance(found: int, size: int, rate: float, firmness: float) -> float:
    """Return the beta-binomial chance of one order of `found` in `size` messages."""
    yes, no = rate * firmness, (1 - rate) * firmness
    return _log_beta(yes + found, no + size - found) - _log_beta(yes, no)


def _log_beta(first: float, second: float) -> float:
    return lgamma(first) + lgamma(second) - lgamma(first + second)


def _share(rate: float) -> str:
    if rate in (0, 1):
        return "all" if rate else "no"
    return "under 1% of" if rate < 0.01 else "over 99% of" if rate > 0.99 else f"{rate:.0%} of"


def _number(found: int, size: int, these: str) -> str:
    if size == 1:
        return "and this one does" if found else "and this one does not"
    return f"{'all' if found == size else found or 'none'} of {these} {size}"
