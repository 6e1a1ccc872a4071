"""The habits that set a sender apart, or that two share, beyond chance."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textkin.arrays import Array
from textkin.style.background import Background
from textkin.style.features import Spelling
from textkin.style.habits import DESCRIPTIONS, TOPICS, WORD, habit_counts
from textkin.style.sample import read_evenly
from textkin.style.vectors import Styles

_MOST_HABITS, _MOST_WORDS = 7, 3
_TIMES_AS_OFTEN, _TIMES_FOR_WORDS, _LEAST_SHARE, _LEAST_COUNT = 1.5, 3, 0.05, 4
_IS_WORD = np.array(TOPICS) == WORD
# Values of G. Hundreds of words are tried for each sender, so they need more.
_BARS = np.where(_IS_WORD, 17.0, 12.0)
_TYPICAL_MESSAGES = 2000  # What the background counts for, as people differ more than messages.


@dataclass(frozen=True)
class Habit:
    """Something a sender does in a share `rate` of their messages, and the rest in `others`.

    `description` reads on from a name: "ends with a full stop". If `quotes`, it holds a word
    or emoji from their messages.
    """

    description: str
    rate: float
    others: float
    quotes: bool


@dataclass(frozen=True)
class StyleCard:
    """A sender's habits, most telling first, as found in `sampled` of their `messages`."""

    messages: int
    sampled: int
    habits: tuple[Habit, ...]


class Habits:
    """How often each of a group shows each habit. A list is empty where chance explains all."""

    def __init__(
        self, spellings: Sequence[Spelling], messages: Sequence[int], background: Background
    ) -> None:
        self._counts = np.array([habit_counts(own) for own in spellings], np.int32)
        self._sizes = np.array([len(own.starts) - 1 for own in spellings])
        self._total, self._messages = self._counts.sum(axis=0), messages
        self._typical = np.array([background.habits.get(what, np.nan) for what in DESCRIPTIONS])
        self._english = [own.shares[1].get("en", 0) > 0.9 for own in spellings]
        self._tokens = np.array([len(own.shapes) for own in spellings]) - 2 * self._sizes
        # What a language itself calls for is no habit: the others may not be writing in it.
        rates = np.zeros(len(DESCRIPTIONS))
        places = {what: at for at, what in enumerate(DESCRIPTIONS)}
        for language in {language for own in spellings for language in own.languages}:
            for word, rate in background.word_rates.get(language, {}).items():
                if at := places.get(f"writes “{word.removeprefix('-')}”"):
                    rates[at] = max(rates[at], rate)
        often = np.maximum(_TIMES_FOR_WORDS * self._tokens[:, None] * rates, _LEAST_COUNT)
        self._ordinary = _IS_WORD & (self._counts < often)

    @classmethod
    def from_styles(cls, styles: Styles) -> "Habits":
        """Count in the messages that the styles were read from; rows follow their senders."""
        typists = styles.typists
        return cls([t.spelling for t in typists], [t.messages for t in typists], styles.background)

    def card(self, row: int) -> StyleCard:
        """Compare one sender with everyone else."""
        habits = self._telling(row, *self._rest([row]))
        return StyleCard(self._messages[row], int(self._sizes[row]), habits)

    def apart(self, row: int, other: int) -> tuple[Habit, ...]:
        """Return what one sender does more than another, whose rates are the `others`."""
        return self._telling(row, self._counts[other], self._sizes[other], rare=False)

    def shared(self, first: int, second: int) -> tuple[Habit, ...]:
        """Return what both do more than the rest or, in a group of two, than the typical person.

        `rate` is the lower of their two.
        """
        counts, size = self._rest([first, second])
        if len(self._sizes) == 2:
            known = ~_IS_WORD | (self._english[first] and self._english[second])
            size = _TYPICAL_MESSAGES
            counts = np.where(known & (self._typical >= 0), self._typical, 1) * size
        pair = [first, second]
        strengths = [_strengths(self._counts[r], self._sizes[r], counts, size) for r in pair]
        strengths[0][self._ordinary[pair].any(axis=0)] = 0
        rates = (self._counts[pair] / np.maximum(self._sizes[pair, None], 1)).min(axis=0)
        # Two people pass a lower bar together by chance as rarely as one passes the full one.
        return _choose(2 * np.minimum(*strengths).clip(0), rates, counts / max(size, 1))

    def _rest(self, rows: list[int]) -> tuple[Array, int]:
        counts = self._total - self._counts[rows].sum(axis=0)
        return counts, int(self._sizes.sum() - self._sizes[rows].sum())

    def _telling(self, row: int, counts: Array, size: int, rare: bool = True) -> tuple[Habit, ...]:
        own, messages = self._counts[row], self._sizes[row]
        strengths = _strengths(own, messages, counts, size)
        strengths[self._ordinary[row]] = 0
        strengths = strengths if rare else strengths.clip(0)
        return _choose(strengths, own / max(messages, 1), counts / max(size, 1))


def style_cards(texts: Mapping[str, Sequence[str]]) -> dict[str, StyleCard]:
    """Compare each sender's texts with everyone else's."""
    spellings = [read_evenly(own)[1] for own in texts.values()]
    habits = Habits(spellings, list(map(len, texts.values())), Background.stock())
    return {sender: habits.card(row) for row, sender in enumerate(texts)}


def _strengths(own: Array, messages: int, others: Array, size: int) -> Array:
    """Return G for each habit that is much more common, minus G if much rarer, and else 0."""
    strengths = np.zeros(len(own))
    if not messages or not size:
        return strengths
    rate, usual = own / messages, others / size
    more = (rate > usual * _TIMES_AS_OFTEN) | ((1 - rate) * 2 * _TIMES_AS_OFTEN < 1 - usual)
    more &= (rate >= _LEAST_SHARE) & (own >= _LEAST_COUNT)
    less = ~_IS_WORD & (usual > 0.1) & (rate * 2 * _TIMES_AS_OFTEN < usual)
    at = np.flatnonzero(more | less)
    apart = _fit(own[at], messages) + _fit(others[at], size)
    strengths[at] = 2 * (apart - _fit(own[at] + others[at], messages + size))
    return np.where(less, -strengths, strengths)


def _fit(hits: Array, tries: int) -> Array:
    """Return the log-likelihood of `hits` in `tries` at their own rate."""
    counts = np.array([hits, tries - hits])
    return np.asarray((counts * np.log(np.maximum(counts, 1e-9) / tries)).sum(axis=0))


def _choose(strengths: Array, rates: Array, others: Array) -> tuple[Habit, ...]:
    """Take the strongest habit of each topic; what someone does before what they leave out."""
    passed = np.flatnonzero(np.abs(strengths) > _BARS)
    ranks = np.maximum(strengths, -strengths / 2)[passed]
    habits, taken = [], Counter[str]()
    for at in passed[np.argsort(-ranks, kind="stable")].tolist():
        topic = TOPICS[at]
        taken[topic] += 1
        if taken[topic] <= (_MOST_WORDS if topic == WORD else 1):
            rarity = "" if strengths[at] > 0 else "rarely " if rates[at] else "hardly ever "
            what = rarity + DESCRIPTIONS[at]
            habits.append(Habit(what, float(rates[at]), float(others[at]), topic == WORD))
    return tuple(habits[:_MOST_HABITS])
