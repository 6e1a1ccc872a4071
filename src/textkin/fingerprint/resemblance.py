"""How much some messages resemble one known sender, against people at large.

A classifier learns only what sets the known senders apart, so it cannot notice a stranger. This
compares each sender with the stock background too. Scores differ between languages and kinds of
chat, so each is set beside what the sender's own held-out messages get, and what the others' get.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from textkin.arrays import Array
from textkin.fingerprint.classifier import LogOdds
from textkin.style.background import Background
from textkin.style.features import code_of, name_of, spell
from textkin.style.sample import FeatureList, Sample

SCORES = 10

_MOST_EACH, _LEAST_EACH, _MOST = 500, 60, 30_000  # Of the latest messages, which are read.
_BLOCKS = 5
_STOCK_WEIGHT = 3  # In messages: what the typical person adds to a sender.
_RARE, _COMMON = 0.003, 0.01
_HALF_WEIGHT = 40  # Characters at which a message counts for half of a very long one.
_FEW_PAIRS = 20


class Measures(NamedTuple):
    """For each run of messages, and the sender whom it is put down to.

    `shifts` are its scores less the sender's usual ones, and `gaps` the same for the other
    senders' messages. `spreads` say how the sender's scores vary. `distance` is the run's from the
    sender, less what chance would give. Its `size` in messages is worth an `amount` of long ones,
    and the sender had `learnt`.
    """

    shifts: Array
    gaps: Array
    spreads: Array
    distance: Array
    amount: Array
    learnt: Array
    size: int


class Tables(NamedTuple):
    """`typical` has each feature's rate in people at large; the rest have a row a sender."""

    typical: Array
    rates: Array
    learnt: Array
    noises: Array
    usual: Array
    gaps: Array
    spreads: Array


@dataclass(frozen=True, eq=False)
class Resemblance:
    """Each sender's rates of the style `features`, and how their messages usually score."""

    features: tuple[str, ...]
    languages: tuple[str, ...]
    tables: Tables

    @classmethod
    def fit(
        cls,
        texts: Sequence[str],
        labels: Array,
        held_out: LogOdds,
        held_out_labels: Array,
        background: Background | None = None,
    ) -> Self:
        """Learn from texts that are oldest first, and from the classifier's held-out odds."""
        background, senders = background or Background.stock(), int(labels.max()) + 1
        most = int(np.clip(_MOST // senders, _LEAST_EACH, _MOST_EACH))
        latest = [
            list(dict.fromkeys(texts[i] for i in np.flatnonzero(labels == sender)[-most:]))
            for sender in range(senders)
        ]
        spelling = spell(text for own in latest for text in own)
        typical = (background.centre(spelling) + 0.1) ** 2 - 0.1**2
        held = _matrix(Sample.from_spelling(spelling, background.features))
        kept = np.flatnonzero(typical + held.sum(axis=0))
        names = tuple(map(name_of, background.features.codes[kept].tolist()))
        sizes = np.array(list(map(len, latest)))
        weights = _weights(np.array([len(text) + 2 for own in latest for text in own]))
        rates, noises, by_style = _styles(
            held[:, kept], weights, sizes, typical[kept], _are_shapes(names)
        )
        by_odds = _norms(held_out, held_out_labels)
        norms = np.concatenate([by_style, by_odds], axis=2)
        tables = Tables(typical[kept], rates.astype(np.float32), sizes, noises, *norms)
        return cls(names, spelling.languages, tables)

    def measures(self, texts: Sequence[str], odds: LogOdds, senders: Array) -> Measures:
        """Measure equal runs of texts, which lie end to end, each against one of `senders`."""
        tables, size = self.tables, len(texts) // len(senders)
        held = _matrix(Sample.from_spelling(spell(texts, self.languages), self._listed))
        is_shape = _are_shapes(self.features)
        styles = np.zeros((len(texts), SCORES - 4))
        distance, each = np.zeros(len(senders)), np.repeat(senders, size)
        for sender in np.unique(senders):
            own, rates = held[np.flatnonzero(each == sender)], tables.rates[sender]
            styles[each == sender] = _per_feature(own) @ _votes(rates, tables.typical, is_shape)
            if size > 1:
                products = _products(own, size, rates, self._scales) / tables.noises[sender]
                pairs = size * (size - 1)
                excess = products - pairs / tables.learnt[sender]
                distance[senders == sender] = excess / (pairs + _FEW_PAIRS)
        scores = np.hstack([styles, _odds_scores(odds)[np.arange(len(texts)), each]])
        weights = _weights(odds.lengths).reshape(-1, size, 1)
        amount = weights.sum(axis=1)
        means = (scores.reshape(-1, size, SCORES) * weights).sum(axis=1) / amount
        usual, gaps, spreads, learnt = (
            table[senders] for table in (tables.usual, tables.gaps, tables.spreads, tables.learnt)
        )
        shifts, distance = means - usual, distance[:, None]
        return Measures(shifts, gaps, spreads, distance, amount, learnt[:, None], size)

    @cached_property
    def _listed(self) -> FeatureList:
        return FeatureList(np.array(list(map(code_of, self.features)), np.int64))

    @cached_property
    def _scales(self) -> Array:
        return _scales(self.tables.rates, self.tables.typical)

    def saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return the settings and arrays that `restore` takes."""
        return {"features": self.features, "languages": self.languages}, self.tables._asdict()

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: dict[str, Array], senders: int) -> Self:
        """Rebuild it; raise ValueError or LookupError unless the arrays fit together."""
        tables, names = Tables(*(arrays[name] for name in Tables._fields)), settings["features"]
        expected = [(len(names),), (senders, len(names)), *[(senders,)] * 2]
        if [table.shape for table in tables] != expected + [(senders, SCORES)] * 3:
            raise ValueError("The arrays do not fit together.")
        # A textkin with other small words lacks some features, and numbers the rest differently.
        places = {}
        for place, name in enumerate(names):
            with suppress(KeyError):
                places[code_of(name)] = place
        order = [places[code] for code in sorted(places)]
        tables = tables._replace(typical=tables.typical[order], rates=tables.rates[:, order])
        return cls(tuple(names[i] for i in order), tuple(settings["languages"]), tables)


def _matrix(sample: Sample) -> csr_array:
    cells = np.ones(len(sample.columns)), sample.columns.astype(np.intp), sample.starts
    return csr_array(cells, shape=(len(sample), sample.width))


def _are_shapes(names: Sequence[str]) -> Array:
    return np.array([name.startswith(("shapes", "length")) for name in names])


def _weights(lengths: Array) -> Array:
    weights: Array = lengths / (lengths + _HALF_WEIGHT)
    return weights


def _per_feature(held: csr_array) -> csr_array:
    return held.multiply(1 / (held.sum(axis=1)[:, None] + 1)).tocsr()


def _rates(counts: Array, messages: int, typical: Array) -> Array:
    rates: Array = (counts + _STOCK_WEIGHT * typical) / (messages + _STOCK_WEIGHT)
    return rates


def _votes(rates: Array, typical: Array, is_shape: Array) -> Array:
    """Return a column for each of three ways to score a feature, for shapes and for words."""
    own = rates * (typical.sum() / (rates.sum() + 1e-9)) + _RARE
    usual = typical + _RARE
    ways = np.log([own / usual, (0.7 * own + 0.3 * usual) / (0.2 * own + 0.8 * usual), own])
    return np.vstack([ways * is_shape, ways * ~is_shape]).T


def _scales(rates: Array, typical: Array) -> Array:
    """Return the weight of each feature in a squared distance: none for the rare ones."""
    pooled = (rates.mean(axis=0) + typical) / 2
    scales: Array = (pooled > _COMMON) / (pooled + 0.03)
    return scales


def _products(held: csr_array, size: int, rates: Array, scales: Array) -> Array:
    """Sum, in each run, the products of different messages' offsets from a sender's `rates`."""
    runs = held.shape[0] // size
    together = csr_array((np.ones(runs * size), np.arange(runs * size), np.arange(runs + 1) * size))
    sums = together @ held
    among = sums.multiply(sums) @ scales - sums @ scales
    against = (size - 1) * (size * rates @ (rates * scales) - 2 * (sums @ (rates * scales)))
    products: Array = among + against
    return products


def _styles(
    held: csr_array, weights: Array, sizes: Array, typical: Array, is_shape: Array
) -> tuple[Array, Array, Array]:
    """Return each sender's rates, the noise of a message about them, and the norms of scores."""
    ends, shares = np.cumsum(sizes), _per_feature(held)
    everyone, rates, norms = weights @ shares, [], []
    for start, end in zip(ends - sizes, ends, strict=True):
        own, counts = slice(start, end), held[start:end].sum(axis=0)
        scores = []
        for block in np.array_split(np.arange(start, end), _BLOCKS):
            without = _rates(counts - held[block].sum(axis=0), end - start - len(block), typical)
            scores.append(shares[block] @ _votes(without, typical, is_shape))
        rates.append(_rates(counts, end - start, typical))
        others = (everyone - weights[own] @ shares[own]) / (weights.sum() - weights[own].sum())
        theirs = others @ _votes(rates[-1], typical, is_shape)
        norms.append(_norm(np.vstack(scores), weights[own], theirs))
    table = np.array(rates)
    return table, (table * (1 - table)) @ _scales(table, typical) + 1e-3, np.stack(norms, axis=1)


def _odds_scores(odds: LogOdds) -> Array:
    """Return the classifier's part of the scores, by message and sender."""
    values, lengths = odds.values, odds.lengths[:, None]
    lead = (values - values.mean(axis=1, keepdims=True)) * lengths**-0.35
    chances = np.exp(values - values.max(axis=1, keepdims=True)) + 1e-9
    margin = np.tanh(np.log(chances / (chances.sum(axis=1, keepdims=True) - chances)) / 4)
    return np.stack(np.broadcast_arrays(lead, margin, odds.coverage[:, None], np.log(lengths)), 2)


def _norms(odds: LogOdds, labels: Array) -> Array:
    scores, weights, norms = _odds_scores(odds), _weights(odds.lengths), []
    for sender in range(scores.shape[1]):
        own = labels == sender
        theirs = weights[~own] @ scores[~own, sender] / (weights[~own].sum() + 1e-9)
        norms.append(_norm(scores[own, sender], weights[own], theirs))
    return np.stack(norms, axis=1)


def _norm(scores: Array, weights: Array, theirs: Array) -> Array:
    """Return the usual scores, the gap from them to `theirs`, and their spread."""
    shares = weights / (weights.sum() + 1e-9)
    usual = shares @ scores
    return np.array([usual, theirs - usual, np.sqrt(shares @ (scores - usual) ** 2)])
