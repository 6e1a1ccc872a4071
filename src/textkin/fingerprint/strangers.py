"""From resemblance to a likelihood ratio between a known sender and someone else."""

import json
from functools import cache
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.resemblance import Measures

STOCK = Path(__file__).with_name("strangers.json")

PRIOR = log(3 / 2)
"""The log-odds beforehand that the writer is a known sender."""

_GREATEST = 33  # A few strangers in a hundred pass for a sender however much they write.
_OWN_SPREAD = 0.6  # A sender's spread comes from few messages, so the usual one has the rest.
_MOST_AMOUNT, _MOST_SENDERS = 12, 50  # Nothing far beyond these was calibrated.


class StrangerTest(NamedTuple):
    """A logistic regression on `terms`, fitted on known cases. `spreads` are the usual sender's."""

    spreads: Array
    weights: Array

    @staticmethod
    @cache
    def stock() -> "StrangerTest":
        """Return the test that textkin ships."""
        stored = json.loads(STOCK.read_bytes())
        return StrangerTest(*(np.array(stored[name]) for name in StrangerTest._fields))

    def log_ratios(self, measures: Measures, probabilities: Array) -> Array:
        """Return how much likelier each run is from a known sender, as a natural logarithm.

        A ratio for a known sender is held back where a regression is too bold: one message is
        easy to imitate, and neither more senders nor more text gets rid of near doubles.
        """
        ratios = terms(measures, probabilities, self.spreads) @ self.weights
        amount = np.minimum(measures.amount[:, 0], _MOST_AMOUNT)
        crowd = np.log(min(probabilities.shape[1], _MOST_SENDERS) / 2) * amount / (amount + 2)
        margin = 1.2 / measures.size**2 + 0.8 * crowd + 0.1 * np.maximum(amount - 3, 0)
        held = ratios - np.minimum(margin, 0.7 * np.maximum(ratios, 0))
        return np.asarray(np.minimum(held, log(_GREATEST)))


def terms(measures: Measures, probabilities: Array, usual: Array) -> Array:
    """Put measures in units of the sender's spread, and weigh them by the amounts of text.

    `probabilities` are the classifier's, with a row for each run.
    """
    spreads = np.sqrt(_OWN_SPREAD * measures.spreads**2 + (1 - _OWN_SPREAD) * usual**2)
    ones = np.ones((len(spreads), 1))
    values = np.hstack(
        [
            np.arcsinh(measures.shifts / spreads),
            np.arcsinh(measures.gaps / spreads),
            np.arcsinh(np.abs(measures.shifts) / spreads),
            np.arcsinh(20 * measures.distance),
            np.log(probabilities.max(axis=1, keepdims=True)),
            ones * np.log(min(probabilities.shape[1], _MOST_SENDERS)),
            ones,
        ]
    )
    amount = np.minimum(measures.amount, _MOST_AMOUNT)
    learnt = measures.learnt / (measures.learnt + 60)
    factors = amount / (amount + 0.7), amount / (amount + 5), amount / (amount + 2) * learnt
    return np.hstack([*(values * factor for factor in factors), ones])
