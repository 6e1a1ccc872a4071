"""How alike every pair of senders is, and why."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textkin.affinity import uncertainty
from textkin.affinity.cohort import Cohort
from textkin.affinity.corpus import BLOCKS
from textkin.affinity.methods.described import Link as Link
from textkin.affinity.model import Model
from textkin.affinity.presets import Chooser
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.messages import Message, find_sender
from textkin.progress import Progress, silent
from textkin.words.language import RESPELT, common_words, languages_of

if TYPE_CHECKING:
    from textkin.style.background import Background

_TELLING_WORDS = 80  # A sender's commonest, from which their languages are found.


class Neighbour(NamedTuple):
    """Someone near a sender. If `clear`, they are nearer than all later ones beyond chance."""

    sender: str
    similarity: float
    interval: tuple[float, float]
    clear: bool


@dataclass(frozen=True, eq=False, repr=False)
class Network(Cohort):
    """A cohort with `similarities`, from 0 to 1, for all pairs of its `senders`."""

    similarities: Array

    @classmethod
    def of(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        method: Method = "wmd",
        model: Model | None = None,
        background: "Background | None" = None,
        blocks: int = BLOCKS,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> "Network":
        """Score all pairs of `Cohort.of` these messages, on `workers` cores or all."""
        cohort = Cohort.of(
            messages,
            recipe,
            method=method,
            model=model,
            background=background,
            blocks=blocks,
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
        scores = cohort.described.among(workers=workers, progress=progress)
        network = cls(cohort.corpus, cohort.method, cohort.senders, scores)
        vars(network)["described"] = cohort.described
        return network

    @cached_property
    def errors(self) -> Array:
        """The standard error of each score."""
        errors = np.sqrt(self._variances + self._variances.T)
        np.fill_diagonal(errors, 0)
        return np.asarray(errors)

    @cached_property
    def intervals(self) -> uncertainty.Intervals:
        """The `low` and `high` ends of each score's 95% interval."""
        return uncertainty.intervals(self.similarities, self.errors)

    def nearest(self, sender: str, n: int = 5) -> list[tuple[str, float]]:
        """Return the `n` senders most like one, with their similarities."""
        row = self._row(sender)
        return [
            (self.senders[at], float(self.similarities[row, at])) for at in self._order(row)[:n]
        ]

    def neighbours(self, sender: str, n: int = 5) -> list[Neighbour]:
        """Return the `n` senders most like one, with what chance leaves of each place."""
        row = self._row(sender)
        order, (low, high) = self._order(row), self.intervals
        own = self._shifts[row][:, order]
        clear = uncertainty.clear(
            self.similarities[row, order], own, self._variances[order, row], n
        )
        return [
            Neighbour(name, score, (float(low[row, at]), float(high[row, at])), leads)
            for (name, score), at, leads in zip(self.nearest(sender, n), order, clear, strict=False)
        ]

    def characteristic(self, sender: str, n: int = 20) -> dict[str, float]:
        """Return the words that most set a sender apart, with their weights; no stop words."""
        row = self._row(sender)
        columns, weights = self._choose(*self.counts.matrix[row])
        words, dull = self.counts.words, self._stop_words(row)
        chosen = zip(columns.tolist(), weights.tolist(), strict=True)
        pairs = ((words[column], weight) for column, weight in chosen if column < len(words))
        return dict(islice((pair for pair in pairs if pair[0] not in dull), n))

    def explain(self, first: str, second: str, n: int = 10) -> list[Link]:
        """Return the words that carry most of a pair's score; no stop words, in any language."""
        a, b = self._row(first), self._row(second)
        kept = (
            link
            for link in self.described.links(a, b)
            if link.first not in self._stop_words(a) and link.second not in self._stop_words(b)
        )
        return list(islice(kept, n))

    def _stop_words(self, row: int) -> frozenset[str]:
        if row not in self._known_stop_words:
            bag, lexicon = Counter(self.counts.bag(row)), self.model.lexicon
            found = languages_of(dict(bag.most_common(_TELLING_WORDS)))
            others = [code for code in found if code != lexicon.language or code in RESPELT]
            common = (common_words(bag, code) for code in others)
            self._known_stop_words[row] = lexicon.stop_words.union(*common)
        return self._known_stop_words[row]

    @cached_property
    def _known_stop_words(self) -> dict[int, frozenset[str]]:
        return {}

    def _order(self, row: int) -> Array:
        order = np.argsort(-self.similarities[row], kind="stable")
        return np.asarray(order[order != row])

    @cached_property
    def _shifts(self) -> Sequence[Array]:
        everyone = self.described
        return [own.astype(np.float32) for own in uncertainty.shifts(everyone, everyone)]

    @cached_property
    def _variances(self) -> Array:
        return np.array([(own**2).sum(axis=0) for own in self._shifts], np.float64)

    def _row(self, sender: str) -> int:
        return self._rows[sender if sender in self._rows else find_sender(sender, self.senders)]

    @cached_property
    def _rows(self) -> Mapping[str, int]:
        return {sender: row for row, sender in enumerate(self.senders)}

    @cached_property
    def _choose(self) -> Chooser:
        return self.model.chooser(self.counts)
