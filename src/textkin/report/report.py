"""The report: made from messages, and written as a page, a figure or plain values."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from textkin.affinity.model import Model
from textkin.affinity.network import Link
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.errors import InvalidValue, Remedy, TooLittleText
from textkin.files import StrPath, write_private
from textkin.messages import Message, find_sender
from textkin.progress import Progress, silent
from textkin.report import summary
from textkin.report.anonymity import anonymise
from textkin.report.content import Content, Person
from textkin.report.figure import draw_map
from textkin.report.gathering import gather
from textkin.report.page import draw_page
from textkin.style.background import Background


class Report(Content):
    """Who texts like whom: ``Report.of(textkin.read("chat.txt")).save("report.html")``.

    It compares everyone by `style` and by `words`. `people` are those scored by the chosen method,
    in the heatmap's order, and `similarities`, `positions` and the keys of `links` follow it.
    """

    @classmethod
    def of(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        method: Method = "wmd",
        model: Model | None = None,
        background: Background | None = None,
        labels: Mapping[str, str | int] | None = None,
        label: str | None = None,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "Report":
        """Score and describe the senders. `labels` colours them, under the heading `label`."""
        scoring = {"recipe": recipe, "method": method, "model": model, "background": background}
        *_, report = cls.stages(
            messages, **scoring, labels=labels, label=label, workers=workers, progress=progress
        )
        return report

    @classmethod
    def stages(cls, messages: Iterable[Message], **options: Any) -> Iterator["Report"]:
        """Yield a quick report of style alone, if there is one, and then the `complete` one.

        It takes the options of `of`, by name.
        """
        return map(cls._from_content, gather(messages, **options))

    @classmethod
    def _from_content(cls, content: Content) -> "Report":
        return cls(**{field.name: getattr(content, field.name) for field in fields(content)})

    @property
    def people(self) -> list[Person]:
        """Those whom the chosen method scores."""
        return [self.by_name[name] for name in self.chosen.names] if self.chosen else []

    @property
    def too_little(self) -> list[Person]:
        """Those whom it does not."""
        scored = self.chosen.places if self.chosen else ()
        return [person for person in self.everyone if person.name not in scored]

    @property
    def similarities(self) -> Array:
        """The scores of all pairs of `people`."""
        return self.chosen.similarities if self.chosen else np.empty((0, 0))

    @property
    def positions(self) -> Array:
        """Their places on the map."""
        return self.chosen.positions if self.chosen else np.empty((0, 2))

    @property
    def links(self) -> dict[tuple[int, int], Sequence[Link]]:
        """The words that carry the score of a pair of `people`."""
        places = self.words.places if self.words and self.words is self.chosen else {}
        return {(places[a], places[b]): own for (a, b), own in self.word_links.items() if places}

    def anonymous(self) -> "Report":
        """Return a copy for sharing, which keeps the scores and which senders share a label.

        People and labels are numbered in the heatmap's order, which owes nothing to their names.
        """
        return self._from_content(anonymise(self))

    def html(self) -> str:
        """Return the page."""
        return draw_page(self)

    def svg(self) -> str:
        """Return the chosen method's map alone, as a figure for print."""
        if self.chosen is None:
            raise TooLittleText(
                f"Fewer than two senders have the text for a map by {self.method}",
                "give a longer export",
                Remedy("choose another method", "method"),
            )
        return draw_map(self, self.chosen)

    def summary(self) -> dict[str, Any]:
        """Return the findings as plain values, ready for JSON."""
        return summary.summarise(self)

    def card(self, sender: str) -> dict[str, Any]:
        """Return one person's habits and phrases, and their `nearest` in style if that is clear."""
        return summary.card(self, self._name(sender))

    def pair(self, first: str, second: str) -> dict[str, Any]:
        """Return two people's score for style, what they share, and what sets them apart."""
        if self._name(first) == self._name(second):
            raise InvalidValue("A pair takes two different senders", "name another")
        return summary.pair(self, self._name(first), self._name(second))

    def save(self, path: StrPath) -> None:
        """Write the page, or to a ``.svg`` file the map, for its owner's eyes only."""
        write_private(path, self.svg() if wants_figure(path) else self.html())

    def _name(self, sender: str) -> str:
        return sender if sender in self.by_name else find_sender(sender, list(self.by_name))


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
