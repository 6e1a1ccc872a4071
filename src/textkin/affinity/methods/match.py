"""The match method: the very integers that a default private match encrypts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from textkin.affinity.corpus import Corpus
from textkin.affinity.methods.described import Described
from textkin.affinity.methods.style import StyleVectors
from textkin.arrays import Array
from textkin.progress import Progress, silent
from textkin.style.background import Background
from textkin.style.profile import style_profile, style_scores
from textkin.style.vectors import MIN_MESSAGES

_BLOCKS = 6


@dataclass(frozen=True, eq=False, repr=False)
class MatchProfiles(Described):
    """A row of `profiles` for each sender, made from their own `texts` alone."""

    profiles: Array
    texts: Sequence[Sequence[str]]
    background: Background | None

    needs = StyleVectors.needs
    reads_texts = True

    @classmethod
    def enough(cls, corpus: Corpus) -> Sequence[str]:
        """Return those whom a match would take."""
        return StyleVectors.enough(corpus)

    @classmethod
    def from_corpus(cls, corpus: Corpus, senders: Sequence[str]) -> Self:
        """Make each sender's profile."""
        texts, background = [corpus.texts[sender] for sender in senders], corpus.background
        return cls(np.array([style_profile(own, background) for own in texts]), texts, background)

    def __len__(self) -> int:
        return len(self.profiles)

    def take(self, rows: Array) -> Self:
        """Keep the senders at these positions."""
        texts = [self.texts[row] for row in rows]
        return replace(self, profiles=self.profiles[rows], texts=texts)

    def similarities(
        self, others: Self, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return the scores of private matches."""
        return style_scores(self.profiles, others.profiles)

    def left_out(self, row: int, others: Self) -> Array:
        """Make the sender's profile again without each block."""
        texts = self.texts[row]
        # Saying everything twice changes no rate, and keeps the rest above a match's minimum.
        texts = [text for text in texts for _ in range(1 + (len(texts) < 2 * MIN_MESSAGES))]
        ends = [len(texts) * at // _BLOCKS for at in range(_BLOCKS + 1)]
        fewer = ([*texts[: ends[at]], *texts[ends[at + 1] :]] for at in range(_BLOCKS))
        profiles = np.array([style_profile(some, self.background) for some in fewer])
        return style_scores(profiles, others.profiles)
