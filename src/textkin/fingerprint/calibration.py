"""What held-out messages teach about combining several, and about what looks familiar."""

from typing import NamedTuple, Self

import numpy as np
from scipy.special import log_softmax

from textkin.arrays import Array
from textkin.fingerprint.classifier import LogOdds

_GROUP_SIZES = (1, 2, 3, 5, 10, 20)
_FEWEST_GROUPS = 20
_PRIOR_POWER = 1 / 3  # A sender with eight times the messages starts out twice as likely.
_QUANTILES = np.linspace(0, 1, 201)
_USUAL_POOLING, _POOLING_SPREAD = 0.25, 0.1
_LENGTH_OF_A_TOPIC = 100  # Characters beyond which more text on one subject says nothing new.
_COVERAGE_DISCOUNT = 10  # Odd n-grams are often just an odd topic, so they must be ten times rarer.


class Groups(NamedTuple):
    """Sets of `size` messages: their summed evidence, mean length and pooled coverage."""

    size: int
    evidence: Array
    lengths: Array
    coverage: Array

    @classmethod
    def from_members(cls, odds: LogOdds, members: Array) -> Self:
        """Gather the messages whose positions are the rows of `members`."""
        lengths = odds.lengths[members]
        coverage = (odds.coverage[members] * lengths).sum(axis=1) / lengths.sum(axis=1)
        evidence = odds.values[members].sum(axis=1)
        return cls(members.shape[1], evidence, lengths.mean(axis=1), coverage)

    def strength(self) -> Array:
        """Return how far the likeliest sender stands out, per message and allowing for length."""
        lead = self.evidence.max(axis=1) - self.evidence.mean(axis=1)
        strength: Array = lead / self.size / self.lengths**0.25
        return strength

    def excess(self, usual_coverage: Array) -> Array:
        """Return how far coverage is above the usual; a gap means more in a longer text."""
        length = np.minimum(self.lengths * self.size, _LENGTH_OF_A_TOPIC)
        excess: Array = (self.coverage - usual_coverage) * np.sqrt(length)
        return excess


class Calibration(NamedTuple):
    """The log `prior` of the senders, and what was measured on held-out messages.

    The evidence of n messages is their sum divided by n to the power `pooling`, since one
    person's messages are not independent. `strengths` has a row of quantiles for each of the
    first few `_GROUP_SIZES`, and `excesses` has quantiles for single messages.
    """

    prior: Array
    pooling: Array
    strengths: Array
    usual_coverage: Array
    excesses: Array

    @classmethod
    def unmeasured(cls, sizes: Array, power: float = 1) -> Self:
        """Return a calibration that finds every message familiar, for senders of these `sizes`."""
        nothing, prior = np.empty((0, len(_QUANTILES))), np.log(sizes) * power
        return cls(prior, np.array(_USUAL_POOLING), nothing, np.array(0.0), _QUANTILES * 0)

    @classmethod
    def fit(cls, sizes: Array, odds: LogOdds, labels: Array) -> Self:
        """Learn from held-out scores that are in order of sender and then of time."""
        enough = [n for n in _GROUP_SIZES if len(runs(labels, n)) >= _FEWEST_GROUPS]
        if not enough:
            return cls.unmeasured(sizes, _PRIOR_POWER)
        strengths = [Groups.from_members(odds, runs(labels, n)).strength() for n in enough]
        usual = np.array(np.median(odds.coverage))
        return cls(
            np.log(sizes) * _PRIOR_POWER,
            np.array(_pooling(odds, labels)),
            np.array([np.quantile(values, _QUANTILES) for values in strengths]),
            usual,
            np.quantile(Groups(1, *odds).excess(usual), _QUANTILES),
        )

    def log_probabilities(self, groups: Groups) -> Array:
        """Return a row for each group and a column for each sender."""
        logs: Array = log_softmax(groups.evidence / groups.size**self.pooling + self.prior, axis=1)
        return logs

    def familiarity(self, groups: Groups) -> Array:
        """Return the share of the known senders' held-out groups that looked less familiar."""
        if not len(self.strengths):
            return np.ones(len(groups.lengths))
        row = np.searchsorted(_GROUP_SIZES[: len(self.strengths)], groups.size, "right") - 1
        by_strength = np.interp(groups.strength(), self.strengths[row], _QUANTILES)
        by_coverage = np.interp(groups.excess(self.usual_coverage), self.excesses, _QUANTILES)
        familiarity: Array = np.minimum(by_strength, _COVERAGE_DISCOUNT * by_coverage)
        return familiarity

    def is_foreign(self, groups: Groups) -> Array:
        """Say which groups have fewer known n-grams than nearly any held-out message had."""
        foreign: Array = groups.excess(self.usual_coverage) < self.excesses[1]
        return foreign


def runs(labels: Array, size: int) -> Array:
    """Cut each sender's messages into rows of `size` successive positions, dropping the rest."""
    order = np.argsort(labels, kind="stable")
    by_sender = np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)
    return np.concatenate([own[: len(own) // size * size] for own in by_sender]).reshape(-1, size)


def _pooling(odds: LogOdds, labels: Array) -> float:
    members = runs(labels, 5)
    evidence = odds.values[members].sum(axis=1)

    def loss(power: float) -> float:
        logs = log_softmax(evidence / 5**power, axis=1)
        # A floor, or one person under two names would blunt every verdict.
        chances = np.exp(logs[np.arange(len(members)), labels[members[:, 0]]])
        fit = -np.log(chances + 0.05).sum()
        return float(fit + ((power - _USUAL_POOLING) / _POOLING_SPREAD) ** 2 / 2)

    return min((step / 20 for step in range(2, 13)), key=loss)
