"""How alike every pair of senders is, and why."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from textkin.affinity.cohort import Cohort
from textkin.affinity.methods import Described
from textkin.affinity.methods import Link as Link
from textkin.affinity.model import Model
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.messages import Message, find_sender
from textkin.progress import Progress, silent


@dataclass(frozen=True, eq=False, repr=False)
class Network(Cohort):
    """A cohort with `similarities`, from 0 to 1, for all pairs of its `senders`."""

    similarities: Array
    _described: Described

    @classmethod
    def of(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        method: Method = "wmd",
        model: Model | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> "Network":
        """Score all pairs, with a given model or one fitted on these messages."""
        cohort = Cohort.of(
            messages,
            recipe,
            method=method,
            model=model,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
        return cls.from_cohort(cohort, workers=workers, progress=progress)

    @classmethod
    def from_cohort(
        cls, cohort: Cohort, *, workers: int | None = None, progress: Progress = silent
    ) -> "Network":
        """Score all pairs of a cohort."""
        cohort.require_pair()
        described = cohort.describe()
        scores = described.similarities(workers=workers, progress=progress)
        scores = np.minimum(scores, scores.T)  # Rounding can differ between the two triangles.
        np.fill_diagonal(scores, 1)
        return cls(**vars(cohort), similarities=scores, _described=described)

    def nearest(self, sender: str, n: int = 5) -> list[tuple[str, float]]:
        """Return the `n` senders most like one, with their similarities."""
        row = self._row(sender)
        order = np.argsort(-self.similarities[row], kind="stable")
        others = order[order != row][:n]
        return [(self.senders[other], float(self.similarities[row, other])) for other in others]

    def characteristic(self, sender: str, n: int = 20) -> dict[str, float]:
        """Return the words that most set a sender apart, with their weights; no stop words."""
        chosen = self._chosen[self._row(sender)].items()
        stop_words = self.model.lexicon.stop_words
        return dict(islice((pair for pair in chosen if pair[0] not in stop_words), n))

    def explain(self, first: str, second: str, n: int = 10) -> list[Link]:
        """Return the words that carry most of a pair's score; no stop words."""
        links = self._described.links(self._row(first), self._row(second))
        stop_words = self.model.lexicon.stop_words
        return list(islice((link for link in links if stop_words.isdisjoint(link[:2])), n))

    def _row(self, sender: str) -> int:
        return self._rows[sender if sender in self._rows else find_sender(sender, self.senders)]

    @cached_property
    def _rows(self) -> Mapping[str, int]:
        return {sender: row for row, sender in enumerate(self.senders)}

    @cached_property
    def _chosen(self) -> Sequence[dict[str, float]]:
        return self.model.characteristic(self.counts)
