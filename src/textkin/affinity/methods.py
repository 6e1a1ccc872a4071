"""The three ways to score senders, behind one interface."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
from scipy.sparse import csr_array

from textkin.affinity.model import Model
from textkin.affinity.recipe import Method
from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.progress import Progress, silent
from textkin.wmd.packing import to_similarity
from textkin.wmd.signature import Signature
from textkin.words import profile
from textkin.words.counts import Counts
from textkin.words.lexicon import Lexicon

# Unrelated words reach about this cosine by chance, as the nearest of a hundred or so.
_CHANCE_COSINE = 0.45


class Link(NamedTuple):
    """A word of each of two senders, and its share of all that the two have in common."""

    first: str
    second: str
    share: float


class Described(Protocol):
    """Some senders in the form that a method compares."""

    def similarities(
        self, others: Self | None = None, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return the scores, from 0 to 1, of these senders with others or among themselves."""

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the words that carry the score of two of these senders, heaviest first."""


def describe(
    method: Method, model: Model, counts: Counts, rows: Sequence[int] | None = None
) -> Described:
    """Prepare every sender, or those at `rows`, for comparison."""
    if method == "wmd":
        chosen = model.characteristic(counts, rows)
        return Signatures(model.signatures(chosen), [list(words) for words in chosen])
    selected = counts if rows is None else counts.select(np.asarray(rows))
    if method == "profile":
        return Profiles.of(selected, model)
    if method == "match":
        return next(MatchProfiles.of(selected, model.lexicon.public(), seeds=[0]))
    raise InvalidValue(f"There is no method {method!r}", "choose wmd, profile or match")


@dataclass(frozen=True, eq=False, repr=False)
class Signatures:
    """Compared by Word Mover's Distance."""

    signatures: Sequence[Signature]
    words: Sequence[Sequence[str]]

    def similarities(
        self, others: Self | None = None, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return 1 - WMD/2."""
        from textkin.affinity.distance import distance_block, distance_matrix

        if others is None:
            distances = distance_matrix(self.signatures, workers, progress=progress)
        else:
            distances = distance_block(
                self.signatures, others.signatures, workers, progress=progress
            )
        return to_similarity(distances)

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the flows of the transport plan between words that are nearer than by chance."""
        from textkin.affinity.distance import transport_plan

        plan = transport_plan(self.signatures[first], self.signatures[second])
        cosines = 1 - plan.costs
        for at, share in _heaviest(plan.masses * cosines):
            if cosines[at] > _CHANCE_COSINE:
                source, target = plan.sources[at], plan.targets[at]
                yield Link(self.words[first][source], self.words[second][target], share)


@dataclass(frozen=True, eq=False, repr=False)
class Profiles:
    """Square-root word rates, compared by their cosine about the typical sender's."""

    roots: csr_array
    centre: Array
    words: Sequence[str]

    @classmethod
    def of(cls, counts: Counts, model: Model) -> "Profiles":
        """Take the rates of the model's words."""
        rates = counts.over(model.lexicon.positions) / np.maximum(counts.totals, 1)[:, None]
        return cls(rates.tocsr().sqrt(), model.centre.astype(np.float64), model.lexicon.words)

    def similarities(
        self, others: Self | None = None, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return (1 + cosine)/2, without making the sparse rates dense."""
        others = others or self
        (own_shift, own_lengths), (their_shift, their_lengths) = self._moments(), others._moments()
        products = (self.roots @ others.roots.T).toarray() - own_shift[:, None] - their_shift
        cosines = products / own_lengths[:, None] / their_lengths
        return np.asarray(np.clip((1 + cosines) / 2, 0, 1))

    def _moments(self) -> tuple[Array, Array]:
        shift = self.roots @ self.centre - self.centre @ self.centre / 2
        return shift, np.sqrt(np.maximum(self.roots.power(2).sum(axis=1) - 2 * shift, 1e-18))

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the words that both use more than is typical."""
        return _shared(self.words, *(self.roots[[first, second]].toarray() - self.centre))


@dataclass(frozen=True, eq=False, repr=False)
class MatchProfiles:
    """The very integers that a private match encrypts."""

    profiles: Array
    values: Array
    words: Sequence[str]

    @classmethod
    def of(
        cls, counts: Counts, lexicon: Lexicon, *, seeds: Iterable[int]
    ) -> "Iterator[MatchProfiles]":
        """Yield the senders' profiles under each bucket hash; a real match uses seed 0."""
        size = len(lexicon.words)
        values = np.empty((len(counts.senders), size), dtype=np.int16)
        anchors = []
        for row in range(len(values)):
            bag = counts.bag(row)
            values[row] = profile.word_values(bag, lexicon)
            anchors.append(profile.anchor(profile.known_words(bag, lexicon), lexicon))
        for seed in seeds:
            buckets, signs = profile.placement(size, seed)
            shape = (profile.WORD_BUCKETS, size)
            fold = csr_array((signs, (buckets, range(size))), shape=shape, dtype=np.int32)
            folded = [
                profile.quantise((fold @ row).tolist(), anchor)
                for row, anchor in zip(values, anchors, strict=True)
            ]
            yield cls(np.array(folded, dtype=np.float64), values, lexicon.words)

    def similarities(
        self, others: Self | None = None, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return the scores of private matches; float64 holds these dot products exactly."""
        dots = self.profiles @ (others or self).profiles.T
        return np.asarray(np.vectorize(profile.similarity_of, otypes=[float])(dots))

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the words that both use more than the lexicon expects."""
        return _shared(self.words, *self.values[[first, second]].astype(np.float64))


def _shared(words: Sequence[str], first: Array, second: Array) -> Iterable[Link]:
    products = np.maximum(first, 0) * np.maximum(second, 0)
    return (Link(words[at], words[at], share) for at, share in _heaviest(products))


def _heaviest(amounts: Array) -> Iterable[tuple[int, float]]:
    """Yield the positions of the positive amounts, largest first, with their shares."""
    positive = np.flatnonzero(amounts > 0)
    order = positive[np.argsort(-amounts[positive], kind="stable")]
    return zip(order.tolist(), (amounts[order] / amounts[order].sum()).tolist(), strict=True)
