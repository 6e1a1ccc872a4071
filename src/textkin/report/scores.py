"""A group's scores in context: which pairs lead, and where any pair stands among the rest."""

import numpy as np

from textkin.arrays import Array

FEW = 12
"""Up to this many senders, rank says little, and every score fits in a table."""

NEAREST = 5
LEVELS = 20
UNIT = 65535

_CLOSEST = 10


class Scores:
    """Similarities rounded to whole steps of 1 / `UNIT`, as the page stores and ranks them.

    `pairs` holds the part below the diagonal, row by row. `nearest` has a list for each sender.
    """

    def __init__(self, similarities: Array) -> None:
        size = len(similarities)
        later, earlier = np.tril_indices(size, -1)
        self._steps = np.rint(similarities.clip(0, 1) * UNIT).astype(np.int32)
        self.pairs = self._steps[later, earlier]
        self.count = len(self.pairs)
        self.decimals = 2 if size <= FEW else 3

        best_first = np.argsort(-self.pairs, kind="stable")
        self._ascending = self.pairs[best_first[::-1]]
        self.closest = [(int(earlier[at]), int(later[at])) for at in best_first[:_CLOSEST]]
        self.furthest = int(earlier[best_first[-1]]), int(later[best_first[-1]])
        self.median = float(np.median(self.pairs)) / UNIT

        np.fill_diagonal(self._steps, -1)
        most = min(size - 1, 3 if size <= FEW else NEAREST)
        order = np.argsort(-self._steps, axis=1, kind="stable")
        self.nearest: list[list[int]] = order[:, :most].tolist()
        self.loner = int(self._steps.max(axis=1).argmin())

    def rank(self, first: int, second: int) -> int:
        """Return a pair's place among all pairs; 1 is the most alike, and ties share a place."""
        at_most = np.searchsorted(self._ascending, self._steps[first, second], side="right")
        return self.count - int(at_most) + 1

    def standing(self, first: int, second: int) -> str:
        """Return a pair's rank in a few characters."""
        rank = self.rank(first, second)
        if rank <= _CLOSEST or self.count <= 100:
            ending = "th" if 10 < rank < 14 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
            return f"{rank}{ending} of {self.count:,}"
        percent = -(-100 * rank // self.count)
        return f"top {percent}%" if percent <= 50 else f"bottom {101 - percent}%"

    def level(self, first: int, second: int) -> int:
        """Return where a pair's score lies, from 0 at the lowest to `LEVELS` at the highest."""
        low, high = int(self._ascending[0]), int(self._ascending[-1])
        return round(LEVELS * (int(self._steps[first, second]) - low) / (high - low or 1))

    def text(self, first: int, second: int) -> str:
        """Return a pair's score as it is shown."""
        return self.decimal(int(self._steps[first, second]) / UNIT)

    def decimal(self, score: float) -> str:
        """Return any score as it is shown."""
        return f"{score:.{self.decimals}f}"
