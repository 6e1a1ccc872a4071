"""How the typical person types: what a person's style is measured from.

It holds rates of content-free features, each pooled over many people, and nothing of any one.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.style.alphabet import END, NUMBERS, SHAPES, SMALL_WORDS, START
from textkin.style.features import (
    KINDS,
    Spelling,
    code_of,
    kinds_of,
    name_of,
    occurrences,
    symbols_of,
)
from textkin.style.habits import DESCRIPTIONS, habit_counts
from textkin.style.sample import BLOCKS, FeatureList, Sample, read_evenly

STOCK = Path(__file__).with_name("background.json")
LEAST_PEOPLE = 20
"""Each rate is pooled over at least this many people."""

_LEAST_MESSAGES, _LEAST_USERS, _MOST_FEATURES = 50, 3, {"en": 5000, "zh": 1500}
_SMOOTHING = 0.01
_LEAST_SIGNAL = 0.25  # The share of a vector's squared length that is never put down to chance.
# Shapes, and how a message starts and ends, change least from one month to the next.
_SHAPES, _EDGES = 1.5, 1.4
_WORDS_A_MESSAGE = 8
_QUANTILES = np.linspace(0, 1, 101)


def _roots(rates: Array) -> Array:
    """Even out chance, which is greater for common features; 0 stays 0."""
    return np.asarray(np.sqrt(rates + _SMOOTHING) - np.sqrt(_SMOOTHING))


@dataclass(frozen=True, eq=False, repr=False)
class Background:
    """The typical root of each feature's rate.

    `roots` has those of chat in ``en``, in ``zh``, and in ``caseless``, which is English without
    its capitals. For other languages, `word_rates` has the small words' shares of running text.
    `habits` has the mean share of English messages with each habit, and `typical` the
    percentiles of the cosine between two people.
    """

    roots: Mapping[str, Mapping[str, float]]
    word_rates: Mapping[str, Mapping[str, float]]
    habits: Mapping[str, float]
    typical: Sequence[float]

    @staticmethod
    @cache
    def stock() -> "Background":
        """Return the background that textkin ships."""
        stored = json.loads(STOCK.read_bytes())
        del stored["credit"]
        return Background(**stored)

    @classmethod
    def fit(
        cls,
        texts: Mapping[str, Sequence[str]],
        word_rates: Mapping[str, Mapping[str, float]] | None = None,
    ) -> "Background":
        """Learn from each sender's texts, oldest first, in English and perhaps in Chinese."""
        people: dict[str, list[Spelling]] = {"en": [], "zh": [], "caseless": []}
        for own in texts.values():
            if len(distinct := list(dict.fromkeys(own))) >= _LEAST_MESSAGES:
                spelling = read_evenly(distinct)[1]
                languages = spelling.shares[1]
                if languages.get("zh", 0) > 0.7:
                    people["zh"].append(spelling)
                elif languages["en"] > 0.9:
                    people["en"].append(spelling)
                    people["caseless"].append(read_evenly([t.lower() for t in distinct], 3000)[1])
        if len(people["en"]) < LEAST_PEOPLE:
            raise TooLittleText(
                f"A background needs {LEAST_PEOPLE} people with {_LEAST_MESSAGES} English messages",
                "give a larger corpus",
            )
        listed = {kind: _widespread(people[kind], most) for kind, most in _MOST_FEATURES.items()}
        roots = {
            kind: _typical_roots(own, listed.get(kind, listed["en"]))
            for kind, own in people.items()
            if len(own) >= LEAST_PEOPLE
        }
        shown = np.mean([habit_counts(own) / (len(own.starts) - 1) for own in people["en"]], 0)
        habits = {DESCRIPTIONS[at]: round(shown[at], 4) for at in np.flatnonzero(shown > 1e-4)}
        word_rates = cls.stock().word_rates if word_rates is None else word_rates
        background = cls(roots, word_rates, habits, ())
        vectors = np.array([background.vectors(background.offsets(own))[0] for own in people["en"]])
        cosines = (vectors @ vectors.T)[np.triu_indices(len(vectors), 1)]
        return replace(background, typical=np.quantile(cosines, _QUANTILES).round(4).tolist())

    @cached_property
    def features(self) -> FeatureList:
        """Those with a typical root, and every small word of every language."""
        words = {f"words {forms[0]}" for own in SMALL_WORDS.values() for forms in own}
        return FeatureList(np.sort([*map(code_of, words.union(*self.roots.values()))]))

    def centre(self, spelling: Spelling) -> Array:
        """Return the typical roots for someone who mixes scripts and languages as this does."""
        scripts, languages = spelling.shares
        kinds = {"cased": "en", "caseless": "caseless", "unspaced": "zh"}
        squares = np.zeros(len(self.features))
        for script, share in scripts.items():
            squares += share * np.where(self._has_word, 0, self._squares(kinds[script]))
        for language, share in languages.items():
            squares += share * np.where(self._has_word, self._squares(language), 0)
        return np.sqrt(squares)

    def offsets(self, spelling: Spelling) -> Array:
        """Return `offsets_from` for some spelt messages."""
        return offsets_from(self.centre(spelling), Sample.from_spelling(spelling, self.features))

    def vectors(self, offsets: Array) -> Array:
        """Scale offsets so that a dot product of two people's is their styles' true cosine.

        A vector's squared length includes its noise, which would make busy people look alike.
        The spread between the blocks gives that noise (the jackknife), and it is taken off.
        """
        offsets = offsets * self._weights
        noise = offsets[1:].var(axis=0).sum() * (BLOCKS - 1)
        noises = noise * np.append(1, np.full(BLOCKS, BLOCKS / (BLOCKS - 1)))
        squares = np.einsum("ij,ij->i", offsets, offsets)
        lengths = np.sqrt(np.maximum(squares - noises, _LEAST_SIGNAL * squares + 1e-12))
        return np.asarray(offsets / lengths[:, None])

    @cached_property
    def _symbols(self) -> Array:
        return symbols_of(self.features.codes)

    @cached_property
    def _has_word(self) -> Array:
        return np.asarray((self._symbols >= len(SHAPES)).any(axis=1))

    @cached_property
    def _weights(self) -> Array:
        at_edge = np.isin(self._symbols, [NUMBERS[START], NUMBERS[END]]).any(axis=1)
        of_shapes = kinds_of(self.features.codes) == KINDS.index("shapes")
        return np.asarray(np.where(at_edge, _EDGES, 1) * np.where(of_shapes, _SHAPES, 1))

    @cached_property
    def _known_squares(self) -> dict[str, Array]:
        return {}

    def _squares(self, kind: str) -> Array:
        if kind not in self._known_squares:
            roots = self.roots.get(kind) or {
                f"words {word}": float(_roots(np.array(1 - (1 - rate) ** _WORDS_A_MESSAGE)))
                for word, rate in self.word_rates.get(kind, {}).items()
            }
            squares = self._known_squares[kind] = np.zeros(len(self.features))
            places = self.features.find(np.array([*map(code_of, roots)], np.int64))[1]
            squares[places] = np.square([*roots.values()])
        return self._known_squares[kind]


def offsets_from(centre: Array, sample: Sample) -> Array:
    """Return how a person differs from `centre`: in all, and then with each block left out."""
    offsets: Array = _roots(sample.rates()) - centre
    return offsets


def _widespread(people: Iterable[Spelling], most: int) -> FeatureList:
    used = [np.unique(occurrences(own)[1]) for own in people]
    codes, users = np.unique(np.concatenate([np.empty(0, np.int64), *used]), return_counts=True)
    widest = np.argsort(-users, kind="stable")[:most]
    return FeatureList(np.sort(codes[widest[users[widest] >= _LEAST_USERS]]))


def _typical_roots(people: Sequence[Spelling], features: FeatureList) -> dict[str, float]:
    roots = np.mean([_roots(Sample.from_spelling(own, features).rates()[0]) for own in people], 0)
    pairs = zip(features.codes.tolist(), roots.round(4).tolist(), strict=True)
    return {name_of(code): root for code, root in pairs if root}
