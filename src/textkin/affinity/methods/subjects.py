"""The subjects method: the very integers that a private match encrypts for its second score."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from textkin.affinity.corpus import Corpus
from textkin.affinity.methods.described import Described, Link, shared_words
from textkin.affinity.model import Model
from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.progress import Progress, silent
from textkin.words import profile
from textkin.words.counts import Counts
from textkin.words.lexicon import PUBLIC_SENDERS, Lexicon

HASHES = 20


@dataclass(frozen=True, eq=False, repr=False)
class SubjectProfiles(Described):
    """A row of `profiles` for each sender, under the bucket hash that a real match uses."""

    profiles: Array
    counts: Counts
    lexicon: Lexicon

    min_words = profile.MIN_KNOWN_WORDS
    needs = f"{min_words} usable words"

    @classmethod
    def model_for(cls, corpus: Corpus) -> Model:
        """Return the model given, or else the stock lexicon's, as a server does."""
        return corpus.given_model or corpus.stock_model

    @classmethod
    def enough(cls, corpus: Corpus) -> Sequence[str]:
        """Return those whom a match would take."""
        counts, model = corpus.counts, cls.model_for(corpus)
        model.usable_words(counts)
        lexicon = model.lexicon.public()
        if not lexicon.words:
            raise TooLittleText(
                f"A match uses only words that {PUBLIC_SENDERS} of a model's senders share, and "
                "this model has none",
                "leave it out, or build it from a larger corpus",
            )
        return [
            sender
            for row, sender in enumerate(counts.senders)
            if profile.known_words(bag := counts.bag(row), lexicon) >= cls.min_words
            and profile.in_language_of(bag, lexicon)
        ]

    @classmethod
    def from_corpus(cls, corpus: Corpus, senders: Sequence[str]) -> Self:
        """Make each sender's profile."""
        counts, lexicon = corpus.counts_of(senders), cls.model_for(corpus).lexicon.public()
        return cls(_profiles(_values(counts, lexicon), 0), counts, lexicon)

    def __len__(self) -> int:
        return len(self.profiles)

    def take(self, rows: Array) -> Self:
        """Keep the senders at these positions."""
        return replace(self, profiles=self.profiles[rows], counts=self.counts.select(rows))

    def similarities(
        self, others: Self, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return the scores of private matches; float64 holds these dot products exactly."""
        dots = self.profiles @ others.profiles.T
        return np.asarray(np.vectorize(profile.similarity_of, otypes=[float])(dots))

    def left_out(self, row: int, others: Self) -> Array:
        """Make the sender's profile again without each block."""
        fewer = _profiles(_values(self.counts.left_out(row), self.lexicon), 0)
        return replace(self, profiles=fewer).similarities(others)

    def variants(self) -> Iterator[Self]:
        """Yield the profiles under several bucket hashes."""
        values = list(_values(self.counts, self.lexicon))
        return (replace(self, profiles=_profiles(values, seed)) for seed in range(HASHES))

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the words that both use more than the lexicon expects."""
        pair = np.array([self._word_values(first), self._word_values(second)], np.float64)
        return shared_words(self.lexicon.words, *pair)

    @cached_property
    def _word_values(self) -> Callable[[int], Array]:
        return lru_cache(1000)(
            lambda row: next(_values(self.counts.select([row]), self.lexicon))[0]
        )


def _values(counts: Counts, lexicon: Lexicon) -> Iterator[tuple[Array, float]]:
    """Yield each sender's value for each word of the lexicon, and their anchor."""
    for bag in map(counts.bag, range(len(counts.senders))):
        anchor = profile.anchor(profile.known_words(bag, lexicon), lexicon)
        yield np.array(profile.word_values(bag, lexicon), np.int16), anchor


def _profiles(values: Iterable[tuple[Array, float]], seed: int) -> Array:
    made = []
    for words, anchor in values:
        buckets, signs = _placement(len(words), seed)
        sums = np.bincount(buckets, words * signs, profile.WORD_BUCKETS)
        made.append(profile.quantise(sums.tolist(), anchor))
    return np.array(made, np.float64).reshape(-1, profile.BUCKETS)


@lru_cache(1)
def _placement(size: int, seed: int) -> Array:
    return np.array(profile.placement(size, seed))
