"""The default model's experts. Each gives every n-gram a weight for every sender.

That common form is what makes prediction fast: however many experts there are, their fusion is
one table, read in one pass.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy.sparse import csc_array

from textkin.arrays import Array
from textkin.fingerprint import kernels
from textkin.fingerprint.ngrams import Bags, Family

ONCE, EACH_USE = 0, 1
"""Whether a weight counts once in a message, or each time that its n-gram occurs."""

# For each stream, in the order of `streams.ORDERS`:
_SVM_SHARES = (0.28, 0.28, 0.15, 0.15, 0.14)
_RATIO_SMOOTHING = (4.0, 3.0, 1.0, 1.0, 2.0)

_VOTE_SMOOTHING = (1.0, 10.0)
_DISCOUNT = 0.9
_COST, _RECENCY = 0.5, 1.0
_BETWEEN_INTERRUPTS = 10_000  # Messages: compiled code does not notice Ctrl-C.
_MANY = 100_000  # Messages from which two passes of the SVM have to do, not four.


class Opinion(NamedTuple):
    """One expert's weights, of shape (n-grams, senders), for a run of the vocabulary."""

    grams: slice
    counted: int
    weights: Array


@dataclass(frozen=True, eq=False)
class Corpus:
    """Training messages, their senders' numbers and how recent each is, from 0 to 1."""

    bags: Bags
    family: Family
    labels: Array
    ages: Array
    fewest: int

    def shuffles(self, rows: Array, random: np.random.Generator) -> Array:
        """Return some rows in a new order for each pass of the SVM."""
        passes = 4 if len(self.labels) < _MANY else 2
        return np.array([random.permutation(rows) for _ in range(passes)])

    def opinions(self, shuffles: Array) -> tuple[Array, Iterator[Opinion]]:
        """Learn from some rows; return which n-grams they have enough of, and the opinions.

        The SVM, which takes longest, is fitted at once, and the others as they are asked for.
        """
        shape = (2, len(self.family.prefix), self.labels.max() + 1)
        counts = np.zeros(shape, dtype=np.float32)
        kernels.count(*self.bags[:2], np.sort(shuffles[0]), self.labels, counts)
        # The vocabulary comes from all rows: forget what only the others put there.
        known = counts[EACH_USE].sum(axis=1) >= self.fewest
        counts[:, ~known] = 0
        opinions = self._consult(counts, shuffles)
        return known, chain([next(opinions)], opinions)

    def _consult(self, counts: Array, shuffles: Array) -> Iterator[Opinion]:
        holders = counts[ONCE]
        shares = holders.sum(axis=0, dtype=float) + 1
        shares = (shares / shares.sum()).astype(np.float32)
        yield Opinion(slice(0, len(holders)), ONCE, self._svm(holders, shares, shuffles))
        for levels, smoothing in zip(self.family.levels, _RATIO_SMOOTHING, strict=True):
            grams = slice(levels[0].start, levels[-1].stop)
            total = _across(holders[grams])
            excess = (holders[grams] - total * shares) / np.sqrt(shares * len(shares))
            for doubt in _VOTE_SMOOTHING:
                yield Opinion(grams, ONCE, excess / (total + doubt))
            stream = _Trie(
                counts[EACH_USE, grams],
                [slice(level.start - grams.start, level.stop - grams.start) for level in levels],
                self.family.prefix[grams] - grams.start,
                self.family.suffix[grams] - grams.start,
            )
            yield Opinion(grams, EACH_USE, stream.ratios(shares, smoothing))
            yield Opinion(grams, EACH_USE, stream.language_models())

    def _svm(self, holders: Array, shares: Array, shuffles: Array) -> Array:
        """Fit linear SVMs whose weights have more room where naive Bayes sees a difference."""
        rows, order = shuffles[0], shuffles.ravel()
        total = _across(holders)
        rarity = (np.log((len(rows) + 1) / (total + 1)) + 1) * (total > 0)
        for levels, share in zip(self.family.levels, _SVM_SHARES, strict=True):
            grams = slice(levels[0].start, levels[-1].stop)
            rarity[grams] *= share * len(rows) / (np.vdot(rarity[grams], total[grams]) + 1)
        expected = (total - holders) * (shares / (1 - shares))
        senders = len(shares)
        table = kernels.padded(len(holders), 2, senders)
        table[:, 1, :senders] = (np.abs(np.log((holders + 1) / (expected + 1))) + 0.3) * rarity
        sizes = np.bincount(self.labels)
        costs = _COST * np.exp(_RECENCY * (self.ages - 0.5))
        costs *= np.sqrt(sizes.mean() / sizes)[self.labels]
        scales = np.sqrt(self.bags.lengths.mean() / self.bags.lengths)
        state = table, np.zeros((len(costs), senders), np.float32), kernels.padded(3, senders)
        for part in np.array_split(order, len(order) // _BETWEEN_INTERRUPTS + 1):
            kernels.descend(*self.bags[:2], part, self.labels, scales, costs, *state)
        fitted: Array = table[:, 0, :senders] * np.float32(np.sqrt(self.bags.lengths.mean()))
        return fitted


class _Trie(NamedTuple):
    """One stream's n-grams: each sender's uses of them, and `Family`'s fields."""

    uses: Array
    levels: list[slice]
    prefix: Array
    suffix: Array

    def ratios(self, shares: Array, smoothing: float) -> Array:
        """Return the log of uses over expected uses, shrunk towards 0.

        What is expected follows from a sender's uses of the prefix and their liking for the
        suffix, so an n-gram is credited only with what its parts do not already say.
        """
        surprise, liking = np.ones((2, *self.uses.shape), dtype=np.float32)
        for level in self.levels:
            uses = self.uses[level]
            if level is self.levels[0]:
                inherited, expected = np.ones(1, np.float32), _across(uses) * shares
            else:
                inherited = liking[self.suffix[level]]
                expected = self.uses[self.prefix[level]] * inherited
                expected *= _across(uses) / (_across(expected) + 1e-9)
            surprise[level] = (uses + smoothing) / (expected + smoothing)
            liking[level] = inherited * surprise[level]
        weights: Array = np.log(surprise)
        return weights

    def language_models(self) -> Array:
        """Return weights whose sum over a message is its log-probability under each sender.

        The models are interpolated, with absolute discounting and counts much like Kneser and
        Ney's: a longer n-gram's repeats count for little towards its suffix.
        """
        weights, chances = np.zeros_like(self.uses), np.zeros_like(self.uses)
        for depth, level in enumerate(self.levels):
            counts = self.uses[level]
            if depth + 1 < len(self.levels):
                longer = self.levels[depth + 1]
                repeats = self.uses[longer] - np.sqrt(np.sqrt(self.uses[longer]))
                # Counts in the millions are rounded, and could leave less than nothing.
                counts = np.maximum(counts - _gather(repeats, self.suffix[longer], level), 0)
            if not depth:
                everyone = (_across(counts) + 0.01) / (counts.sum() + 1)
                chances[level] = (counts + 50 * everyone + 0.01) / (counts.sum(axis=0) + 50)
                weights[level] = np.log(chances[level]) * (_across(counts) > 0)
                continue
            shorter, prefix = self.levels[depth - 1], self.prefix[level]
            kept = np.maximum(counts - _DISCOUNT, 0)
            totals = _gather(counts, prefix, shorter) + 1
            spare = 1 - _gather(kept, prefix, shorter) / totals
            within = prefix - shorter.start
            backed_off = spare[within] * chances[self.suffix[level]]
            chances[level] = kept / totals[within] + backed_off
            weights[level] = np.log(chances[level] / backed_off)
            weights[shorter] += np.log(spare)
        return weights


def _across(table: Array) -> Array:
    """Return the sum over senders, as a column; a product is much faster on short rows."""
    column: Array = table @ np.ones((table.shape[1], 1), dtype=np.float32)
    return column


def _gather(rows: Array, parents: Array, level: slice) -> Array:
    """Return, for each n-gram of `level`, the sum of the rows whose parent it is."""
    entries = (np.ones(len(rows), np.float32), parents - level.start, np.arange(len(rows) + 1))
    sums: Array = csc_array(entries, shape=(level.stop - level.start, len(rows))) @ rows
    return sums
