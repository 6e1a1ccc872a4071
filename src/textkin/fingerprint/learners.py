"""The two experts that learn from their mistakes: a linear SVM and a softmax regression."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import loops
from textkin.fingerprint.counts import ONCE, Counts, Opinion, log_ratios, shares_of
from textkin.fingerprint.ngrams import Lists

USUAL_MIX = np.array([0.4, 2.0])
"""What the regression and the SVM are usually worth."""

_STREAM_SHARES = (0.28, 0.28, 0.15, 0.15, 0.14)  # In the order of `streams.ORDERS`.
_COST, _RECENCY = 0.3, 1.0
_STEP, _COMMON = 0.7, 20
_BETWEEN_INTERRUPTS = 10_000  # Messages: compiled code does not notice Ctrl-C.
_MANY = 20_000_000  # N-grams from which two passes have to do.


@dataclass(frozen=True, eq=False)
class Lessons:
    """Messages to learn from, their senders' numbers and how recent each is, from 0 to 1."""

    firsts: Lists
    lengths: Array
    labels: Array
    ages: Array

    def svm(self, counts: Counts, rows: Array, seed: int) -> Callable[[], Opinion]:
        """Prepare linear SVMs whose weights have more room where naive Bayes sees a difference.

        What is returned fits them, and may run while `counts` change.
        """
        known, shares = counts.known(), shares_of(counts.holders)
        total = counts.holders.sum(axis=0)
        rarity = (np.log((total.max() + 1) / (total + 1)) + 1) * known
        rarity, senders = _shared_among_streams(rarity, total, counts), len(shares)
        weights, variances = (loops.padded(len(total), senders) for _ in range(2))
        for first in range(0, len(total), 4096):
            part = slice(first, first + 4096)
            holders = counts.holders[:, part]
            expected = (total[part] - holders) * (shares / (1 - shares))
            contrast = np.abs(np.log((holders + 1) / (expected + 1))) + 0.3
            variances[part, :senders] = (contrast * rarity[part]).T

        def fit() -> Opinion:
            costs = _COST * np.exp(_RECENCY * (self.ages - 0.5)) * self._balance()
            duals = np.zeros((len(costs), senders), np.float32)
            state = duals, loops.padded(*duals.shape), loops.padded(senders)
            given = self.labels, self._scales(), costs, weights, variances, *state
            for order in _parts(self._passes(rows, 4, np.random.default_rng(seed))):
                loops.fastest().descend(*self.firsts, order, *given)
            return Opinion(slice(0, len(total)), ONCE, self._unscaled(weights[:, :senders]).T)

        return fit

    def regression(self, counts: Counts, rows: Array, seed: int) -> Opinion:
        """Fit on the common n-grams, most of which each step hides so that none is relied on."""
        total, senders = counts.holders.sum(axis=0), len(counts.holders)
        common = np.flatnonzero(total >= min(_COMMON, len(rows) / 100 + 2))
        contrast, places = np.zeros(len(total)), np.full(len(total), -1, np.int32)
        contrast[common] = np.abs(log_ratios(counts.holders[:, common], 1)).max(axis=0) + 0.1
        places[common] = np.arange(len(common))
        weights, rates = (loops.padded(len(common), senders) for _ in range(2))
        rates[:] = _shared_among_streams(contrast**3, total, counts)[common, None]
        random = np.random.default_rng(seed)
        order = self._passes(rows, 6, random)
        steps = np.linspace(_STEP, 0, len(order)) * np.minimum(self._balance()[order], 3)
        salts = random.integers(1 << 40, size=len(order), dtype=np.int64)
        chosen = np.zeros(np.diff(self.firsts.starts).max() + 1, np.int32)
        state = places, weights, rates, senders, chosen, loops.padded(senders)
        for part, *turns in zip(*map(_parts, (order, steps, salts)), strict=True):
            given = part, self.labels, self._scales(), *turns, *state
            loops.fastest().regress(*self.firsts, *given)
        table = np.zeros((len(total), senders), np.float32)
        table[common] = self._unscaled(weights[:, :senders])
        return Opinion(slice(0, len(total)), ONCE, table.T)

    def _passes(self, rows: Array, count: int, random: np.random.Generator) -> Array:
        count = count if len(self.firsts.grams) < _MANY else 2
        return np.concatenate([random.permutation(rows) for _ in range(count)])

    def _balance(self) -> Array:
        sizes = np.bincount(self.labels)
        balance: Array = np.sqrt(sizes.mean() / sizes[self.labels])
        return balance

    def _scales(self) -> Array:
        scales: Array = np.sqrt(self.lengths.mean() / self.lengths)
        return scales

    def _unscaled(self, weights: Array) -> Array:
        weights *= np.float32(np.sqrt(self.lengths.mean()))
        return weights


def _shared_among_streams(sizes: Array, total: Array, counts: Counts) -> Array:
    """Scale the n-grams' `sizes` so that a message's sum to about 1, each stream with its share."""
    for levels, share in zip(counts.family.levels, _STREAM_SHARES, strict=True):
        grams = slice(levels[0].start, levels[-1].stop)
        # Every message holds the mark of its start, so the greatest total is their number.
        sizes[grams] *= share * total.max() / (np.vdot(sizes[grams], total[grams]) + 1)
    return sizes


def _parts(turns: Array) -> list[Array]:
    return np.array_split(turns, len(turns) // _BETWEEN_INTERRUPTS + 1)
