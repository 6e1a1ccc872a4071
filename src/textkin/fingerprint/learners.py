"""The two experts that learn from their mistakes: a linear SVM and a softmax regression."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import loops
from textkin.fingerprint.corpus import Corpus
from textkin.fingerprint.counts import ONCE, Counts, Opinion, log_ratios, shares_of
from textkin.fingerprint.ngrams import CHUNK, Lists
from textkin.threads import ahead, share_out, thread_count

USUAL_MIX = np.array([0.4, 2.0])
"""What the regression and the SVM are usually worth."""

_STREAM_SHARES = (0.28, 0.28, 0.15, 0.15, 0.14)  # In the order of `streams.ORDERS`.
_COST, _RECENCY = 0.3, 1.0
_STEP, _COMMON = 0.7, 20
_BETWEEN_INTERRUPTS = 10_000  # Messages: compiled code does not notice Ctrl-C.
# Work is characters times senders, with `_OVERHEAD` more senders for what all of them share.
_OVERHEAD = 30
_LIGHT_WORK, _HELD_WORK, _MOST_WORK, _REGRESSION_WORK = 2e8, 4e8, 9e9, 4e8
_TEAM = 48
_LEAST_EACH = 100  # Messages of each sender that a sample has.


class _Batch(NamedTuple):
    """Some bags, the rows of the corpus that they are of, and which of them to visit in turn."""

    firsts: Lists
    rows: Array
    turns: Array


class _Team(NamedTuple):
    """The SVMs of `size` senders from the `first` on, which one thread fits together."""

    first: int
    size: int
    weights: Array
    variances: Array


class Learners:
    """Fits on some spells of a corpus, whose counts must be those of the same spells.

    The bags of a small corpus are held, and read several times. A large one is read once, in
    part if need be, and the SVM goes on from its last fit where that saw no other spell.
    """

    def __init__(self, corpus: Corpus, seed: int | None) -> None:
        self._corpus, self._random = corpus, np.random.default_rng(seed)
        lengths, sizes = corpus.lengths + 2, np.bincount(corpus.labels)
        self._work = int(lengths.sum()) * (corpus.senders + _OVERHEAD)
        self._unit = np.float32(np.sqrt(lengths.mean()))
        self._scales = self._unit / np.sqrt(lengths)
        self._balance = np.sqrt(sizes.mean() / sizes)[corpus.labels]
        is_held = self._work < _HELD_WORK
        self._held = corpus.vocabulary.firsts(corpus.texts, corpus.using) if is_held else None
        self._last: tuple[Array, list[_Team]] | None = None

    def svm(self, spells: Array) -> Callable[[], Opinion]:
        """Return a function that fits a linear SVM for each sender, and reads no counts."""
        corpus = self._corpus
        if self._last and not self._held and (spells >= self._last[0]).all():
            learnt, teams = self._last
        else:
            self._last = None
            learnt, teams = np.zeros_like(spells), _teams(corpus.counts)
        self._last = spells, teams
        order = self._order(spells & ~learnt, 4, _MOST_WORK)
        costs = _COST * np.exp(_RECENCY * (corpus.ages - 0.5)) * self._balance
        states: dict[int, tuple[Array, ...]] = {}

        def descend(batch: _Batch, team: _Team, thread: int) -> int:
            firsts, rows, turns = batch
            if team.first not in states or not self._held:
                duals = np.zeros((len(rows), team.size), np.float32)
                states[team.first] = duals, loops.padded(*duals.shape), loops.padded(team.size)
            given = corpus.labels[rows] - team.first, self._scales[rows], costs[rows], *team[2:]
            corpus.using.descend(*firsts, turns, *given, *states[team.first])
            return 1

        def fit() -> Opinion:
            for batch in self._batches(order):
                share_out(partial(descend, batch), teams, thread_count(len(teams)), lambda _: None)
            weights = np.hstack([team.weights[:, : team.size] for team in teams])
            weights *= self._unit
            return Opinion(slice(0, len(weights)), ONCE, weights.T)

        return fit

    def regression(self, spells: Array) -> Opinion:
        """Fit on the common n-grams, most of which each step hides so that none is relied on."""
        corpus, counts, senders = self._corpus, self._corpus.counts, self._corpus.senders
        total = counts.holders.sum(axis=0)
        common = np.flatnonzero(total >= min(_COMMON, total.max() / 100 + 2))
        contrast, places = np.zeros(len(total)), np.full(len(total), -1, np.int32)
        contrast[common] = np.abs(log_ratios(counts.holders[:, common], 1)).max(axis=0) + 0.1
        places[common] = np.arange(len(common))
        weights, rates = (loops.padded(len(common), senders) for _ in range(2))
        rates[:] = _shared_among_streams(contrast**3, total, counts)[common, None]
        order, done = self._order(spells, 6, _REGRESSION_WORK), 0
        steps = np.linspace(_STEP, 0, len(order)) * np.minimum(self._balance[order], 3)
        for firsts, rows, turns in self._batches(order):
            salts = self._random.integers(1 << 40, size=len(turns), dtype=np.int64)
            given = corpus.labels[rows], self._scales[rows], steps[done:], salts, places
            work = (
                np.zeros(np.diff(firsts.starts).max(initial=0) + 1, np.int32),
                loops.padded(senders),
            )
            corpus.using.regress(*firsts, turns, *given, weights, rates, senders, *work)
            done += len(turns)
        table = np.zeros((len(total), senders), np.float32)
        table[common] = weights[:, :senders] * self._unit
        return Opinion(slice(0, len(total)), ONCE, table.T)

    def _order(self, spells: Array, passes: int, most_work: float) -> Array:
        """Return the rows to visit."""
        labels, random = self._corpus.labels, self._random
        rows = np.flatnonzero(spells[self._corpus.spells])
        if self._held:
            passes = passes if self._work < _LIGHT_WORK else 2
            return np.concatenate([random.permutation(rows) for _ in range(passes)])
        shares = np.maximum(most_work / self._work, _LEAST_EACH / np.bincount(labels))
        return random.permutation(rows[random.random(len(rows)) < shares[labels[rows]]])

    def _batches(self, order: Array) -> Iterator[_Batch]:
        if self._held:
            for first in range(0, len(order), _BETWEEN_INTERRUPTS):
                turns = order[first : first + _BETWEEN_INTERRUPTS]
                yield _Batch(self._held, np.arange(len(self._scales)), turns)
            return
        parts = np.array_split(order, len(order) // CHUNK + 1)
        coming = ahead(partial(self._corpus.bags, parts[0]))
        for rows, later in zip(parts, [*parts[1:], order[:0]], strict=True):
            bags, coming = coming.result(), ahead(partial(self._corpus.bags, later))
            yield _Batch(bags.firsts, rows, np.arange(len(rows)))


def _teams(counts: Counts) -> list[_Team]:
    """Start the SVMs, whose weights have more room where naive Bayes sees a difference."""
    shares, total = shares_of(counts.holders), counts.holders.sum(axis=0)
    rarity = (np.log((total.max() + 1) / (total + 1)) + 1) * counts.known()
    rarity, teams = _shared_among_streams(rarity, total, counts), []
    for first in range(0, len(shares), _TEAM):
        own = shares[first : first + _TEAM]
        weights, variances = (loops.padded(len(total), len(own)) for _ in range(2))
        for start in range(0, len(total), 4096):
            part = slice(start, start + 4096)
            holders = counts.holders[first : first + _TEAM, part]
            expected = (total[part] - holders) * (own / (1 - own))
            contrast = np.abs(np.log((holders + 1) / (expected + 1))) + 0.3
            variances[part, : len(own)] = (contrast * rarity[part]).T
        teams.append(_Team(first, len(own), weights, variances))
    return teams


def _shared_among_streams(sizes: Array, total: Array, counts: Counts) -> Array:
    """Scale the n-grams' `sizes` so that a message's sum to about 1, each stream with its share."""
    for levels, share in zip(counts.family.levels, _STREAM_SHARES, strict=True):
        grams = slice(levels[0].start, levels[-1].stop)
        # Every message holds the mark of its start, so the greatest total is their number.
        sizes[grams] *= share * total.max() / (np.vdot(sizes[grams], total[grams]) + 1)
    return sizes
