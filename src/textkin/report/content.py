"""What a report holds, for the page, the figure and the summary to set out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from textkin.affinity.network import Link
from textkin.affinity.recipe import Method
from textkin.fingerprint.confusion import Confusion
from textkin.report.comparison import Comparison
from textkin.report.drift import Change
from textkin.style.cards import Habit
from textkin.words.phrases import Phrase

Senders = tuple[str, str]


@dataclass(frozen=True)
class Person:
    """What is said of one sender. An anonymous report has no counts, and none of their words."""

    name: str
    label: str | None
    messages: int | None = None
    words: int | None = None
    phrases: tuple[Phrase, ...] = ()
    habits: tuple[Habit, ...] = ()

    @property
    def characteristic(self) -> tuple[str, ...]:
        """Their `phrases` in lower case, the most telling first."""
        return tuple(phrase.folded for phrase in self.phrases)


class Traits(NamedTuple):
    """The habits that two people share, and those that each has more than the other."""

    shared: Sequence[Habit] = ()
    first: Sequence[Habit] = ()
    second: Sequence[Habit] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Content:
    """`style` and `words` are None where fewer than two people have the text for them.

    `traits` and `word_links` cover every pair of a small group, and those listed of a large one.
    """

    title: str | None
    method: Method
    label: str | None
    everyone: Sequence[Person]
    period: tuple[date, date] | None
    style: Comparison | None
    traits: Mapping[Senders, Traits]
    words: Comparison | None = None
    match: Comparison | None = None
    word_links: Mapping[Senders, Sequence[Link]] = field(default_factory=dict)
    changes: Sequence[Change] = ()
    tested_over_time: int = 0
    confusion: Confusion | None = None
    complete: bool = True
    is_anonymous: bool = False

    @property
    def comparisons(self) -> dict[str, Comparison]:
        """Those of ``style`` and ``words`` that there are."""
        both = {"style": self.style, "words": self.words}
        return {kind: comparison for kind, comparison in both.items() if comparison}

    @property
    def chosen(self) -> Comparison | None:
        """The comparison by `method`. A private match's is a third, which the page leaves out."""
        return {"style": self.style, "match": self.match}.get(self.method, self.words)

    @cached_property
    def by_name(self) -> dict[str, Person]:
        """Everyone."""
        return {person.name: person for person in self.everyone}

    @cached_property
    def scored(self) -> list[Person]:
        """Those with a score of either kind, in the order of the first heatmap that they are in."""
        names = [name for comparison in self.comparisons.values() for name in comparison.names]
        return [self.by_name[name] for name in dict.fromkeys(names)]

    def traits_of(self, first: str, second: str) -> Traits:
        """Return a pair's habits."""
        if (first, second) in self.traits:
            return self.traits[first, second]
        swapped = self.traits.get((second, first), Traits())
        return Traits(swapped.shared, swapped.second, swapped.first)

    def words_of(self, first: str, second: str) -> list[str]:
        """Return the words that both of a pair use, and that carry their score."""
        links = self.word_links.get((first, second)) or self.word_links.get((second, first), ())
        return [link.first for link in links if link.first == link.second]
