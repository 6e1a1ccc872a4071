"""How much each sender uses each n-gram, and the experts that need nothing else.

Every expert gives each n-gram a weight for each sender. That common form is what makes prediction
fast: however many experts there are, their fusion is one table, read in one pass.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.ngrams import Family

ONCE, EACH_USE = 0, 1
"""Whether a weight counts once in a message, or each time that its n-gram occurs."""

SPELLS = 20
"""The equal parts into which each sender's messages are cut, oldest first."""

USUAL_MIX = np.array(
    [
        [0.42, 0.04, -0.52, -0.01, 0.12],
        [0.0, 0.0, -0.43, 0.02, 0.34],
        [0.87, -0.07, -2.2, 0.0, 0.09],
        [3.6, 0.23, -3.8, -0.06, 0.4],
        [0.3, 0.1, -0.57, 0.02, -0.17],
    ]
).ravel()
"""What each of `Counts.opinions` is usually worth beside the learners: a row for each stream."""

MIX_ALONE = np.array(
    [
        [0.24, 0.04, -0.24, 0.0, 0.24],
        [-0.56, 0.0, 0.69, 0.13, 0.66],
        [0.33, -0.02, -0.29, -0.24, 0.1],
        [2.1, 0.33, -0.77, 0.19, 0.39],
        [-0.3, 0.17, 0.05, 0.08, -0.06],
    ]
).ravel()
"""The same without them."""

_BURST = 0.3  # A habit recurs in many spells and a topic in one, so repeats in one count little.
_FADING = 8  # The log of how much more the latest messages count than the first.
_DISCOUNT = 0.9


class Opinion(NamedTuple):
    """One expert's weights, of shape (senders, n-grams), for a run of the vocabulary."""

    grams: slice
    counted: int
    weights: Array


class Counts:
    """By sender and n-gram: the messages that hold it, its uses, and its spread and recency.

    An n-gram is known once it has `fewest` uses.
    """

    def __init__(self, family: Family, senders: int, fewest: int) -> None:
        self.family, self._fewest = family, fewest
        tables = np.zeros((4, senders, len(family.prefix)), np.float32)
        self.holders, self._uses, self._spread, self._recent = tables

    def add(self, sender: int, spell: int, firsts: Array, repeats: Array, sign: int) -> None:
        """Count the n-grams of all of one spell's `Bags`, or with a `sign` of -1 forget them."""
        grams, holders = np.unique(firsts, return_counts=True)
        grams, holders = grams.astype(np.intp), holders.astype(np.float32)
        recency = np.float32(np.exp(_FADING * (spell / SPELLS - 1)))
        for table, amounts in (
            (self.holders, holders),
            (self._uses, holders),
            (self._spread, holders**_BURST),
            (self._recent, holders * recency),
        ):
            np.add.at(table[sender], grams, sign * amounts)
        np.add.at(self._uses[sender], repeats, np.float32(sign))

    def known(self) -> Array:
        """Say which n-grams are known; the vocabulary also has those of messages not counted."""
        known: Array = self._uses.sum(axis=0) >= self._fewest
        return known

    def opinions(self) -> Iterator[Opinion]:
        """Yield five experts for each stream, one at a time since each is large."""
        known = self.known()
        to_messages = self.holders.sum() / (self._recent.sum() + 1e-9)
        for levels in self.family.levels:
            grams = slice(levels[0].start, levels[-1].stop)
            seen = known[grams]
            yield Opinion(grams, ONCE, _votes(self._spread[:, grams] * seen, 3))
            yield Opinion(grams, ONCE, log_ratios(self._spread[:, grams] * seen, 0.5))
            yield Opinion(grams, ONCE, _votes(self.holders[:, grams] * seen, 10))
            yield Opinion(grams, ONCE, log_ratios(self._recent[:, grams] * (seen * to_messages), 3))
            within = [slice(n.start - grams.start, n.stop - grams.start) for n in levels]
            prefix, suffix = (parents[grams] - grams.start for parents in self.family[1:])
            uses = self._uses[:, grams] * seen
            yield Opinion(grams, EACH_USE, language_models(uses, within, prefix, suffix))


def shares_of(counts: Array) -> Array:
    """Return each sender's share of all counts, as a column."""
    sums = counts.sum(axis=1, keepdims=True) + 1
    shares: Array = sums / sums.sum()
    return shares


def _votes(counts: Array, doubt: float) -> Array:
    """Return how much more than their share of each n-gram a sender has; this spoils `counts`."""
    shares, total = shares_of(counts), counts.sum(axis=0)
    counts -= shares * total
    counts /= np.sqrt(shares * len(shares))
    counts /= total + doubt
    return counts


def log_ratios(counts: Array, doubt: float) -> Array:
    """Return the log of counts over expected counts, shrunk towards 0; this spoils `counts`."""
    expected = shares_of(counts) * counts.sum(axis=0)
    counts += doubt
    expected += doubt
    counts /= expected
    return np.log(counts, out=counts)


def language_models(uses: Array, levels: list[slice], prefix: Array, suffix: Array) -> Array:
    """Return weights whose sum over a message is its log-probability under each sender.

    The models are interpolated, with absolute discounting and counts much like Kneser and Ney's:
    a longer n-gram's repeats count for little towards its suffix.
    """
    weights, chances = np.zeros_like(uses), uses[:, :0]
    for depth, level in enumerate(levels):
        counts = uses[:, level]
        if depth + 1 < len(levels):
            longer = uses[:, levels[depth + 1]]
            repeats = _gather(longer - np.sqrt(np.sqrt(longer)), suffix[levels[depth + 1]], level)
            # Counts in the millions are rounded, and could leave less than nothing.
            counts = np.maximum(counts - repeats, 0)
        if not depth:
            everyone = (counts.sum(axis=0) + 0.01) / (counts.sum() + 1)
            chances = (counts + 50 * everyone + 0.01) / (counts.sum(axis=1, keepdims=True) + 50)
            weights[:, level] = np.log(chances) * counts.any(axis=0)
            continue
        shorter = levels[depth - 1]
        kept = np.maximum(counts - _DISCOUNT, 0)
        totals = _gather(counts, prefix[level], shorter) + 1
        spare = 1 - _gather(kept, prefix[level], shorter) / totals
        contexts = prefix[level] - shorter.start
        backed_off = spare.take(contexts, 1) * chances.take(suffix[level] - shorter.start, 1)
        chances = kept / totals.take(contexts, 1) + backed_off
        weights[:, level] = np.log(chances / backed_off)
        weights[:, shorter] += np.log(spare)
    return weights


def _gather(counts: Array, parents: Array, level: slice) -> Array:
    """Return, for each n-gram of `level`, the sum of the columns whose parent it is."""
    within = parents - level.start
    sums = np.zeros((len(counts), level.stop - level.start), np.float32)
    for row, own in zip(sums, counts, strict=True):
        np.add.at(row, within, own)
    return sums
