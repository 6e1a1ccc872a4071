"""From a message's summed weights to natural-log odds."""

from typing import NamedTuple

import numpy as np

from textkin.arrays import Array

USUAL_POWERS = np.array([0.3, 0.0])

_USUAL_LENGTH = 50


class Scaling(NamedTuple):
    """How the odds grow with length, and each sender's fixed and growing handicap."""

    powers: Array
    bias: Array
    slope: Array

    def log_odds(self, sums: Array, lengths: Array) -> Array:
        """Combine sums of shape (2, messages, senders), each divided by the root of its length."""
        longer = relative(lengths)[:, None]
        scaled = sums[0] * longer ** self.powers[0] + sums[1] * longer ** self.powers[1]
        odds: Array = scaled + self.bias + self.slope * np.sqrt(longer)
        return odds


def relative(lengths: Array) -> Array:
    """Return lengths as multiples of a usual one."""
    return lengths / _USUAL_LENGTH
