"""Everything that a report shows, gathered from messages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textkin.affinity.cohort import Cohort
from textkin.affinity.model import Model
from textkin.affinity.network import Link, Network
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.files import StrPath, write_private
from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.habits import Habit
from textkin.fingerprint.overview import Overview, overview
from textkin.messages.message import Message
from textkin.progress import Progress, silent
from textkin.report.figure import draw_map
from textkin.report.halves import score_halves
from textkin.report.layout import cluster_order, map_positions
from textkin.report.page import draw_page
from textkin.report.scores import FEW, Scores
from textkin.report.summary import summarise

MOST_SENDERS = 2000

_EXPLAIN_ALL_UP_TO = 500
_WORDS, _LINKS, _HABITS = 60, 10, 4


@dataclass(frozen=True)
class Person:
    """What is said of one sender. In an anonymous report only the first two fields are set."""

    name: str
    label: str | None
    messages: int | None = None
    words: int | None = None
    characteristic: tuple[str, ...] = ()
    habits: tuple[Habit, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    """Who texts like whom: ``Report.of(textkin.read("chat.txt")).save("report.html")``.

    `people` are in the heatmap's order, and the arrays and the keys of `links` follow it.
    `halves` is set for a small group: on its diagonal is the score of a sender's own two halves,
    and elsewhere the mean score of one half of each of two senders; NaN for too little text.
    """

    title: str | None
    method: Method
    label: str | None
    people: Sequence[Person]
    too_little: Sequence[Person]
    min_words: int
    similarities: Array
    positions: Array
    halves: Array | None
    links: Mapping[tuple[int, int], Sequence[Link]]
    confusion: Confusion | None
    is_anonymous: bool = False

    @classmethod
    def of(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        method: Method = "wmd",
        model: Model | None = None,
        labels: Mapping[str, str | int] | None = None,
        label: str | None = None,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "Report":
        """Score and describe the senders. `labels` colours them, under the heading `label`."""
        kept = list(messages)

        def score(some: list[Message]) -> Network:
            cohort = Cohort.of(
                some, recipe, method=method, model=model, workers=workers, progress=progress
            )
            return Network.from_cohort(_within_limit(cohort), workers=workers, progress=progress)

        network = score(kept)
        halves = score_halves(network.senders, kept, score) if len(network.senders) <= FEW else None
        progress("Drawing the map", 0, None)
        order = cluster_order(network.similarities, None if halves is None else halves.diagonal())
        square = np.ix_(order, order)
        names = [network.senders[at] for at in order]
        similarities = network.similarities[square]
        positions = map_positions(similarities)
        progress("Finding habits", 0, None)
        style = overview(kept, names)
        quiet = sorted(network.too_little, key=lambda name: -network.words[name])
        conversations = {message.conversation for message in kept}
        return cls(
            title=conversations.pop() if len(conversations) == 1 else None,
            method=method,
            label=label,
            people=[_person(name, network, style, labels or {}) for name in names],
            too_little=[_person(name, network, None, labels or {}) for name in quiet],
            min_words=network.min_words,
            similarities=similarities,
            positions=positions,
            halves=None if halves is None else halves[square],
            links=_explain(network, names, Scores(similarities), progress),
            confusion=style.confusion and _reorder(style.confusion, names),
        )

    def anonymous(self) -> "Report":
        """Return a copy for sharing, which keeps the scores and which senders share a label.

        People and labels are numbered in the heatmap's order, which owes nothing to their names.
        """
        labels = dict.fromkeys(person.label for person in self.people if person.label)
        groups = {label: f"Group {at}" for at, label in enumerate(labels, 1)}
        everyone = [*self.people, *self.too_little]
        aliases = {person.name: f"Person {at}" for at, person in enumerate(everyone, 1)}
        confusion = self.confusion and Confusion(
            tuple(aliases[name] for name in self.confusion.senders), self.confusion.counts
        )
        return Report(
            title=None,
            method=self.method,
            label=None,
            people=[Person(aliases[p.name], groups.get(p.label or "")) for p in self.people],
            too_little=[Person(aliases[p.name], None) for p in self.too_little],
            min_words=self.min_words,
            similarities=self.similarities,
            positions=self.positions,
            halves=self.halves,
            links={},
            confusion=confusion,
            is_anonymous=True,
        )

    def html(self) -> str:
        """Return the page."""
        return draw_page(self)

    def svg(self) -> str:
        """Return the map alone, as a figure for print."""
        return draw_map(self)

    def summary(self) -> dict[str, Any]:
        """Return the findings as plain values, ready for JSON."""
        return summarise(self)

    def save(self, path: StrPath) -> None:
        """Write the page, or to a ``.svg`` file the map, for its owner's eyes only."""
        write_private(path, self.svg() if wants_figure(path) else self.html())


def wants_figure(path: StrPath) -> bool:
    """Say whether a file's name asks for the map and not the page; refuse any other kind."""
    suffix = Path(path).suffix.lower()
    if suffix not in ("", ".html", ".htm", ".svg"):
        raise InvalidValue(
            f"{path}",
            f"a report cannot be a {suffix} file; end the name in .html for the page, or in .svg "
            "for the map alone",
        )
    return suffix == ".svg"


def _within_limit(cohort: Cohort) -> Cohort:
    if len(cohort.senders) > MOST_SENDERS:
        raise InvalidValue(
            f"{len(cohort.senders):,} senders have enough text, and a report holds "
            f"{MOST_SENDERS:,}",
            "give it some of them, or use textkin index and textkin nearest",
        )
    return cohort


def _person(
    name: str, network: Network, style: Overview | None, labels: Mapping[str, str | int]
) -> Person:
    """Describe a sender; one with too little text has no `style`, and gets no words either."""
    return Person(
        name,
        str(labels.get(name, "")) or None,
        network.messages[name],
        network.words[name],
        tuple(network.characteristic(name, _WORDS)) if style else (),
        style.cards[name].habits[:_HABITS] if style else (),
    )


def _explain(
    network: Network, names: Sequence[str], scores: Scores, progress: Progress
) -> dict[tuple[int, int], list[Link]]:
    """Explain every pair of a small group, and of a large one those that the page lists."""
    if scores.count <= _EXPLAIN_ALL_UP_TO:
        pairs = [(a, b) for b in range(len(names)) for a in range(b)]
    else:
        near = ((a, b) for a, others in enumerate(scores.nearest) for b in others)
        pairs = sorted({(min(p), max(p)) for p in (*near, *scores.closest, scores.furthest)})
    links = {}
    for done, (a, b) in enumerate(pairs):
        progress("Explaining pairs", done, len(pairs))
        links[a, b] = network.explain(names[a], names[b], _LINKS)
    return links


def _reorder(confusion: Confusion, names: Sequence[str]) -> Confusion:
    senders = tuple(name for name in names if name in confusion.senders)
    order = [confusion.senders.index(name) for name in senders]
    return Confusion(senders, tuple(tuple(confusion.counts[a][b] for b in order) for a in order))
