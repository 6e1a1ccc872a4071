"""Who was taken for whom."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.arrays import Array


@dataclass(frozen=True)
class Confusion:
    """``counts[i][j]`` held-out messages of ``senders[i]`` were put down to ``senders[j]``."""

    senders: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]

    @classmethod
    def from_guesses(cls, senders: Sequence[str], truth: Array, guesses: Array) -> Self:
        """Count pairs of positions in `senders`."""
        counts = np.zeros((len(senders), len(senders)), dtype=int)
        np.add.at(counts, (truth, guesses), 1)
        return cls(tuple(senders), tuple(map(tuple, counts.tolist())))

    @property
    def tested(self) -> int:
        """The number of held-out messages."""
        return sum(map(sum, self.counts))

    @property
    def accuracy(self) -> float:
        """The share of messages put down to their own sender."""
        return sum(row[i] for i, row in enumerate(self.counts)) / self.tested

    @property
    def baseline(self) -> float:
        """The accuracy of always naming the sender with the most held-out messages."""
        return max(map(sum, self.counts)) / self.tested

    @property
    def balanced_accuracy(self) -> float:
        """The mean of the tested senders' recalls."""
        return float(np.mean([r[i] / sum(r) for i, r in enumerate(self.counts) if any(r)]))

    def scores(self, position: int) -> tuple[float, float, float]:
        """Return one sender's precision, recall and F-score, with 0 for any that is undefined."""
        right, sent = self.counts[position][position], sum(self.counts[position])
        named = sum(row[position] for row in self.counts)
        return right / max(named, 1), right / max(sent, 1), 2 * right / max(named + sent, 1)
