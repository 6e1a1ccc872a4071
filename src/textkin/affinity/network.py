"""How alike every pair of senders is, and why."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textkin.affinity.counting import count
from textkin.affinity.model import MIN_WORDS, Model
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.messages.message import Message
from textkin.progress import Progress, silent


class Link(NamedTuple):
    """A word of each of two senders, and the share of their score that the two carry."""

    first: str
    second: str
    share: float


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """The similarities of all pairs."""

    senders: Sequence[str]
    similarities: Array
    method: Method
    model: Model
    messages: Mapping[str, int]
    words: Mapping[str, int]
    too_little: Sequence[str]
    min_words: int
    _chosen: Sequence[dict[str, float]]

    @classmethod
    def of(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        method: Method = "wmd",
        model: Model | None = None,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "Network":
        """Score all pairs."""
        from textkin.affinity.distance import distance_matrix

        kept = list(messages)
        model = model or Model.fit(kept, recipe)
        counts = count(kept)
        scored = counts.select(np.flatnonzero(counts.totals >= MIN_WORDS))
        if len(scored.senders) < 2:
            raise TooLittleText("Fewer than two senders have enough text.")
        chosen = model.characteristic(scored)
        distances = distance_matrix(model.signatures(chosen), workers, progress=progress)
        return cls(
            scored.senders,
            1 - distances / 2,
            method,
            model,
            dict(zip(counts.senders, counts.messages.tolist(), strict=True)),
            dict(zip(counts.senders, counts.totals.tolist(), strict=True)),
            [s for s in counts.senders if s not in scored.senders],
            MIN_WORDS,
            chosen,
        )

    def characteristic(self, sender: str, n: int = 20) -> dict[str, float]:
        """Return the words that most set a sender apart, with their weights; no stop words."""
        chosen = self._chosen[self.senders.index(sender)]
        return dict([x for x in chosen.items() if x[0] not in self.model.lexicon.stop_words][:n])

    def explain(self, first: str, second: str, n: int = 10) -> list[Link]:
        """Return the words that carry most of a pair's score."""
        a, b = (self._chosen[self.senders.index(sender)] for sender in (first, second))
        return sorted((Link(w, w, min(a[w], b[w])) for w in a if w in b), key=lambda x: -x.share)[
            :n
        ]
