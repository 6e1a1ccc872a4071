"""Everyone's scores by one method, in the heatmap's order, with what can be said of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from textkin.affinity.network import Network
from textkin.affinity.recipe import Method
from textkin.arrays import Array
from textkin.report.layout import below_diagonal, cluster_order, faithfulness, map_positions

FEW = 12
"""Up to this many senders, every score fits in a table."""

_CLOSEST = 10

Pair = tuple[int, int]


class Score(NamedTuple):
    """A similarity and its interval."""

    similarity: float
    low: float
    high: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The arrays and lists follow `names`, who are those with the text that a score `needs`.

    `clear` says of each of a sender's `nearest` whether they beat all later ones beyond chance.
    `usual` holds the 10th, 50th and 90th percentile of the pairs that a score is set against:
    those of strangers if `against_strangers`, and else the group's own. `from_zero` says that
    people with nothing in common score 0.
    """

    method: Method
    needs: str
    names: Sequence[str]
    similarities: Array
    low: Array
    high: Array
    errors: Array
    nearest: Sequence[Sequence[int]]
    clear: Sequence[Sequence[bool]]
    is_trusted: bool
    usual: Sequence[float]
    against_strangers: bool
    from_zero: bool
    positions: Array

    @classmethod
    def from_network(cls, network: Network, usual: Sequence[float] | None = None) -> "Comparison":
        """Order and place a network's senders; by default its own pairs are the usual ones."""
        low, high = network.intervals
        # The order must owe nothing to names or to the input's order, even for the only two.
        volumes = np.array([network.messages[name] for name in network.senders])
        order = cluster_order(network.similarities, -volumes)
        square = np.ix_(order, order)
        names = [network.senders[at] for at in order]
        places = {name: at for at, name in enumerate(names)}
        neighbours = [network.neighbours(name, 3 if len(names) <= FEW else 5) for name in names]
        similarities = network.similarities[square]
        return cls(
            method=network.method,
            needs=network.needs,
            names=names,
            similarities=similarities,
            low=low[square],
            high=high[square],
            errors=network.errors[square],
            nearest=[[places[other.sender] for other in own] for own in neighbours],
            clear=[[other.clear for other in own] for own in neighbours],
            is_trusted=network.is_trusted,
            usual=usual or np.quantile(below_diagonal(similarities), [0.1, 0.5, 0.9]).tolist(),
            against_strangers=usual is not None,
            from_zero=network.method == "wmd" and network.model.from_zero,
            positions=map_positions(similarities),
        )

    @cached_property
    def places(self) -> dict[str, int]:
        """Each sender's place in `names`."""
        return {name: at for at, name in enumerate(self.names)}

    @cached_property
    def ranking(self) -> Array:
        """Every pair's two places, the most alike pair first."""
        later, earlier = np.tril_indices(len(self.names), -1)
        order = np.argsort(-self.similarities[later, earlier], kind="stable")
        return np.column_stack([earlier[order], later[order]])

    @property
    def closest(self) -> list[Pair]:
        """The ten most alike pairs."""
        return [(a, b) for a, b in self.ranking[:_CLOSEST].tolist()]

    @cached_property
    def faithfulness(self) -> float:
        """The share of the variance of the scores that the map shows."""
        return faithfulness(self.similarities, self.positions)

    def score(self, first: int, second: int) -> Score:
        """Return a pair's similarity and interval."""
        return Score(*(float(of[first, second]) for of in (self.similarities, self.low, self.high)))

    def rank(self, first: int, second: int) -> int:
        """Return a pair's place among all pairs; 1 is the most alike, and ties share a place."""
        return 1 + int(np.searchsorted(self._descending, -self.similarities[first, second]))

    def leads(self, pair: Pair, others: Array) -> Array:
        """Return how far a pair is ahead of each of some `others`, in standard errors."""
        rest = others[:, 0], others[:, 1]
        error = np.hypot(self.errors[pair], self.errors[rest]).clip(1e-9)
        ahead: Array = (self.similarities[pair] - self.similarities[rest]) / error
        return ahead

    @cached_property
    def _descending(self) -> Array:
        return -self.similarities[self.ranking[:, 0], self.ranking[:, 1]]
