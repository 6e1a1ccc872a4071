"""From measures to likelihood ratios: a logistic regression fitted on known cases."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.verify.contrast import Measures

STOCK = Path(__file__).with_name("calibration.json")

_RIDGE, _STEPS = 0.007, 8
# Ratios were calibrated on chat. Where the text is of another kind, or with nobody to compare with
# may be, their logarithms are scaled down by this much.
_CAUTION, _UNFAMILIAR = 0.65, 0.4
_FEW, _MANY, _DOUBT = 50, 150, 0.8  # And by this much from few known messages.
_OWN_SPREAD = 0.7  # A person's own spread comes from few bursts, so the usual one has the rest.


@dataclass(frozen=True, eq=False, repr=False)
class Calibration:
    """The weight of each term, for a person `alone` and for one `compared` with other senders.

    `spreads` are those of the usual person.
    """

    spreads: Array
    alone: Array
    compared: Array

    @staticmethod
    @cache
    def stock() -> "Calibration":
        """Return the calibration that textkin ships."""
        stored = json.loads(STOCK.read_bytes())
        return Calibration(**{name: np.array(values) for name, values in stored.items()})

    @classmethod
    def fit(cls, cases: Iterable[tuple[Measures, Array]]) -> "Calibration":
        """Learn from runs and whether each was the person's own, as half of them must be."""
        listed = list(cases)
        spreads = np.median([measures.spreads for measures, _ in listed], axis=0)
        weights = []
        for compared in (False, True):
            chosen = [case for case in listed if bool(case[0].others) == compared]
            terms = np.concatenate([_terms(measures, spreads) for measures, _ in chosen])
            weights.append(_logistic(terms, np.concatenate([own for _, own in chosen])))
        return cls(spreads, *weights)

    def log_ratios(self, measures: Measures) -> Array:
        """Return the natural logarithm of each run's likelihood ratio."""
        terms = _terms(measures, self.spreads)
        if not measures.others:
            return np.asarray(terms @ self.alone * _CAUTION)
        familiar = np.interp(measures.likeness, [0, _UNFAMILIAR], [1, _CAUTION])
        enough = np.interp(measures.known, [_FEW, _MANY], [_DOUBT, 1])
        return np.asarray(terms @ self.compared * min(familiar, enough))


def _terms(measures: Measures, usual: Array) -> Array:
    """Put measures in units of the person's spread, and weigh them by the amounts of text.

    Large shifts and large amounts both level off: people have bad days, and near doubles.
    """
    spreads = np.sqrt(_OWN_SPREAD * measures.spreads**2 + (1 - _OWN_SPREAD) * usual**2)
    shifts, gaps = (np.arcsinh(part / spreads / 1.5) for part in (measures.shifts, measures.gaps))
    person = np.concatenate([gaps, np.log(spreads / usual), [1]])
    values = np.hstack([shifts, np.tile(person, (len(shifts), 1))])
    amounts, known = measures.amounts[:, None], measures.known / (measures.known + 60)
    factors = [amounts / (amounts + half) * share for half in (1.5, 12) for share in (1, known)]
    return np.hstack([values * factor for factor in factors])


def _logistic(terms: Array, own: Array) -> Array:
    """Fit by Newton's method, with a ridge on terms of equal size."""
    scales = np.sqrt((terms**2).mean(axis=0)) + 1e-9
    scaled, weights = terms / scales, np.zeros(len(scales))
    for _ in range(_STEPS):
        chances = (1 + np.tanh(scaled @ weights / 2)) / 2
        slope = scaled.T @ (chances - own) / len(own) + _RIDGE * weights
        curvature = (scaled.T * (chances * (1 - chances))) @ scaled / len(own)
        weights -= np.linalg.solve(curvature + _RIDGE * np.eye(len(weights)), slope)
    return np.asarray(weights / scales)
