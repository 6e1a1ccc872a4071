"""From a message's summed weights to evidence, in natural-log odds."""

from typing import NamedTuple

import numpy as np

from textkin.arrays import Array

_USUAL_LENGTH = 50


class Scaling(NamedTuple):
    """How evidence grows with length, and each sender's fixed and growing handicap."""

    powers: Array
    bias: Array
    slope: Array

    def evidence(self, sums: Array, lengths: Array) -> Array:
        """Combine sums of shape (2, messages, senders), each divided by the root of its length."""
        longer = relative(lengths)[:, None]
        scaled = sums[0] * longer ** self.powers[0] + sums[1] * longer ** self.powers[1]
        evidence: Array = scaled + self.bias + self.slope * np.sqrt(longer)
        return evidence


def relative(lengths: Array) -> Array:
    """Return lengths as multiples of a usual one."""
    return lengths / _USUAL_LENGTH
