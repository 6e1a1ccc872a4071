"""How much more usual some messages are for one person than for other people.

Scores mean little alone: they rise with the amount of known text, and differ between languages
and kinds of chat. So each is given as its distance from what the person's own messages score when
they are held out, beside how much those vary and how far from them other people's fall.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.verify.traits import Rates, Traits, traits, typical_rates
from textkin.style.background import Background
from textkin.style.features import spell

_BLOCKS = 6  # Messages come in bursts, so they are held out in consecutive blocks.
_BURST = 12
_STOCK_WEIGHT = 10  # In messages: what the typical person adds to the other senders.
_UNSEEN = 0.15  # In occurrences: what a trait that was never seen is taken to have had.
_DAMPING = 0.3
_COMMON = 400
# What a score's weight is increased by, so that a distance found in few pairs counts for little.
_DOUBT = np.array([1e-9, 1e-9, 1e-9, 20])


class Measures(NamedTuple):
    """What is known of some runs of messages, from `known` of a person's and `others` of others'.

    `shifts` (runs x scores) are the runs' scores less the person's own, and `amounts` their sizes
    in messages of usual length. `spreads` say how the person's own scores vary from burst to
    burst. `gaps` are the other senders' shifts, or 0 without them. `likeness` is above 0 if those
    senders type more like this person than like the background, as in a genre of its own.
    """

    shifts: Array
    amounts: Array
    spreads: Array
    gaps: Array
    likeness: float
    known: int
    others: int


class Contrast:
    """One person's known texts, oldest first, against those of others, of which may be none."""

    def __init__(self, known: Sequence[str], others: Sequence[str], background: Background) -> None:
        texts = [*known, *others]
        spelling = spell(texts)
        self.languages = spelling.languages
        self._sizes = len(known), len(others)
        own, rest = _bursts(len(known)), _bursts(len(others)) + len(known)
        pairs = zip(traits(texts, spelling), typical_rates(spelling, background), strict=True)
        self._kinds = [_Kind(found, rates, len(known), len(others)) for found, rates in pairs]
        sums, weights = np.stack([kind.held_out(np.append(own, rest)) for kind in self._kinds], 2)
        mine = slice(len(own))
        self._own = sums[mine].sum(axis=0) / (weights[mine].sum(axis=0) + 1e-9)
        shifts = self._shifts(sums, weights)
        variances = np.average(shifts[mine] ** 2, 0, weights[mine, 0, 0] + 1e-9)
        # Short bursts vary more, though not as much more as independent messages would.
        self._spreads = np.sqrt(variances * (len(known) / len(own) / _BURST) ** 0.7)
        self._gaps = self._shifts(sums[len(own) :].sum(axis=0), weights[len(own) :].sum(axis=0))

    def measures(self, runs: Sequence[Sequence[str]]) -> Measures:
        """Measure each run of texts. None may be empty."""
        texts = [text for run in runs for text in run]
        starts = np.cumsum([0, *map(len, runs[:-1])])
        pairs = zip(self._kinds, traits(texts, spell(texts, self.languages)), strict=True)
        sums, weights = np.stack([k.sums(found, starts, len(texts)) for k, found in pairs], 2)
        shifts, amounts = self._shifts(sums, weights), weights[:, :, 0].mean(axis=1)
        likeness = float(self._own[0, 0] + self._gaps[0])
        return Measures(shifts, amounts, self._spreads, self._gaps, likeness, *self._sizes)

    def _shifts(self, sums: Array, weights: Array) -> Array:
        shifts = (sums - self._own * weights) / (weights + _DOUBT)
        return np.asarray(shifts.reshape(*sums.shape[:-2], -1))


def _bursts(messages: int) -> Array:
    """Return where each burst starts."""
    count = min(max(messages // _BURST, _BLOCKS), messages // 2)
    return np.arange(count) * messages // max(count, 1)


class _Kind:
    """How often a message of usual length has each trait of one kind."""

    def __init__(self, found: Traits, typical: Rates, known: int, others: int) -> None:
        self._found, self._floors = found, (_UNSEEN / (known + 50), _UNSEEN / (others + 50))
        self._length = max(len(found.messages) / (known + others), 1)
        weights = self._weights(found)
        self._usual = max(weights.sum() / (known + others), 1)
        scale = self._usual / max(typical.shares.sum(), 1)
        self._typical = Rates(typical.codes, typical.shares * scale)
        own, rest = (np.arange(size) * _BLOCKS // max(size, 1) for size in (known, others))
        self._blocks = np.append(own, rest + _BLOCKS)
        width = len(found.codes)
        cells = self._blocks[found.messages] * width + found.columns
        table = np.bincount(cells, weights, 2 * _BLOCKS * width).reshape(2, _BLOCKS, width)
        # Rates without each block in turn, and last with all of them.
        counts = np.repeat(table.sum(axis=1, keepdims=True), 2 * _BLOCKS + 1, axis=1)
        counts[0, :_BLOCKS] -= table[0]
        counts[1, _BLOCKS:-1] -= table[1]
        sizes = counts.sum(axis=2, keepdims=True) / self._usual
        self._rates = np.maximum(counts, 0) / (sizes + np.array([[[1e-9]], [[_STOCK_WEIGHT]]]))
        self._stock_share = _STOCK_WEIGHT / (sizes[1, -1, 0] + _STOCK_WEIGHT)
        stock = _look_up(*self._typical, found.codes)
        everyone = (self._rates[:, -1].sum(axis=0) + (1 + self._stock_share) * stock) / 3
        self._common = np.sort(np.argsort(-everyone, kind="stable")[:_COMMON])
        self._scales = (everyone[self._common] + 0.1) ** -0.5

    def held_out(self, starts: Array) -> Array:
        """Return `sums` for the messages learnt from, each scored without its own block."""
        return self._sums(self._found, starts, self._blocks)

    def sums(self, found: Traits, starts: Array, messages: int) -> Array:
        """Return the weighted sum of each score, and its weight: 2 x runs x scores."""
        return self._sums(found, starts, np.full(messages, -1))

    def _weights(self, found: Traits) -> Array:
        """Let a long message count for more than a short one, but less than in proportion."""
        lengths = np.bincount(found.messages) / self._length
        return np.asarray(((1.3 / (lengths + 0.3)) ** _DAMPING)[found.messages])

    def _sums(self, found: Traits, starts: Array, blocks: Array) -> Array:
        weights = self._weights(found)
        sizes = np.bincount(found.messages, weights, len(blocks)) / self._usual
        amounts = np.add.reduceat(sizes, starts)
        sums = [
            np.add.reduceat(np.bincount(found.messages, score * weights, len(blocks)), starts)
            / self._usual
            for score in self._scores(found, blocks)
        ]
        # Products of different messages give the distance from the person without its noise.
        offsets = self._offsets(found, weights, sizes, blocks)
        products = _over_pairs(offsets, starts), _over_pairs(sizes[:, None], starts)
        return np.array([[*sums, products[0]], [*[amounts] * len(sums), products[1]]]).mT

    def _scores(self, found: Traits, blocks: Array) -> list[Array]:
        """Score each occurrence: the person's rate against the typical, the others' and both."""
        places, seen = _find(self._found.codes, found.codes)
        typical = _look_up(*self._typical, found.codes)[found.columns]
        own, others = self._rates[:, blocks[found.messages], places[found.columns]]
        own, others = own * seen[found.columns], others * seen[found.columns]
        others += self._stock_share * typical
        floor, others_floor = self._floors
        familiar, rest = np.log(own + floor), (others + typical) / 2
        return [
            familiar - np.log(typical + 0.001),
            familiar - np.log(others + others_floor),
            np.log((0.7 * own + 0.3 * rest + floor) / (0.2 * own + 0.8 * rest + floor)),
        ]

    def _offsets(self, found: Traits, weights: Array, sizes: Array, blocks: Array) -> Array:
        """Return how each message differs from the person in the commonest traits."""
        places, common = _find(self._found.codes[self._common], found.codes)
        kept = common[found.columns]
        offsets = self._rates[0][:, self._common][blocks] * -sizes[:, None]
        offsets[found.messages[kept], places[found.columns[kept]]] += weights[kept]
        return np.asarray(offsets * self._scales)


def _over_pairs(rows: Array, starts: Array) -> Array:
    """Sum, for each run, the dot products of its different rows."""
    sums = np.add.reduceat(rows, starts)
    squares = np.add.reduceat(np.einsum("ij,ij->i", rows, rows), starts)
    return np.asarray(np.einsum("ij,ij->i", sums, sums) - squares)


def _find(codes: Array, wanted: Array) -> tuple[Array, Array]:
    """Return where each wanted code is among sorted codes, and whether it is there at all."""
    places = np.minimum(np.searchsorted(codes, wanted), len(codes) - 1)
    return places, codes[places] == wanted


def _look_up(codes: Array, values: Array, wanted: Array) -> Array:
    places, there = _find(codes, wanted)
    return np.asarray(values[places] * there)
