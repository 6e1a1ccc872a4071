"""Each person's style as one vector, and how alike two people type."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textkin.arrays import Array
from textkin.style.background import Background, offsets_from
from textkin.style.features import Spelling
from textkin.style.sample import MOST_PIECES, Sample, read_evenly

MIN_MESSAGES = 20
"""The fewest messages from which a style is scored."""

# In a crowd, less is read of each sender: this many words over the root of their number.
_CROWD_PIECES, _FEWEST_PIECES = 50_000, 1500
_STOCK_PEOPLE = 6  # Against a group, a guessed background counts as this many people.
_MUCH_FOREIGN = 0.3
_STRAIGHT = 0.8  # Cosines beyond this are bent, as estimates of them can pass 1.


def to_score(cosines: Array) -> Array:
    """Return scores from 0 to 1, where 0.5 is no more alike than two people at random."""
    size, room = np.abs(cosines), 1 - _STRAIGHT
    over = np.maximum(size - _STRAIGHT, 0)
    return np.asarray((1 + np.sign(cosines) * (size - over + room * over / (room + over))) / 2)


@dataclass(frozen=True, eq=False, repr=False)
class Typist:
    """What was read of one sender: the messages at `positions` of their `messages`."""

    messages: int
    positions: Array
    spelling: Spelling
    sample: Sample


@dataclass(frozen=True, eq=False, repr=False)
class Styles:
    """The style `vectors` of some `senders`, whose dot products are cosines.

    `shift` is what the group itself says of a language that the background lacks.
    """

    senders: Sequence[str]
    typists: Sequence[Typist]
    vectors: Array
    background: Background
    shift: Array

    @classmethod
    def from_texts(
        cls,
        texts: Mapping[str, Sequence[str]],
        background: Background | None = None,
    ) -> "Styles":
        """Describe each sender from their texts, oldest first."""
        background = background or Background.stock()
        most = min(max(int(_CROWD_PIECES / max(len(texts), 1) ** 0.5), _FEWEST_PIECES), MOST_PIECES)
        typists, shift = [], np.zeros(len(background.features))
        foreign = 0.0
        for own in texts.values():
            positions, spelling = read_evenly(own, most)
            sample = Sample.from_spelling(spelling, background.features)
            typists.append(Typist(len(own), positions, spelling, sample))
            if share := _foreign(spelling, background):
                shift += share * offsets_from(background.centre(spelling), sample)[0]
                foreign += share
        vectors = np.empty((len(typists), len(shift)), np.float32)
        styles = cls(list(texts), typists, vectors, background, shift / (foreign + _STOCK_PEOPLE))
        for row in range(len(vectors)):
            vectors[row] = styles.jackknife(row)[0]
        return styles

    def take(self, rows: Sequence[int]) -> "Styles":
        """Keep the senders at these positions."""
        return replace(
            self,
            senders=[self.senders[row] for row in rows],
            typists=[self.typists[row] for row in rows],
            vectors=self.vectors[list(rows)],
        )

    def similarities(self, others: "Styles | None" = None) -> Array:
        """Return the scores of these senders with others, or among themselves."""
        return to_score(self.vectors.astype(np.float64) @ (others or self).vectors.T)

    def jackknife(self, row: int, start: int = 0, stop: int | None = None) -> Array:
        """Return a sender's vector, and then those with each block of messages left out.

        `start` and `stop` choose a period, as positions among all that sender's texts.
        """
        typist = self.typists[row]
        first, last = np.searchsorted(
            typist.positions, [start, typist.messages if stop is None else stop]
        )
        centre = self.background.centre(typist.spelling)
        centre += _foreign(typist.spelling, self.background) * self.shift
        return self.background.vectors(offsets_from(centre, typist.sample.between(first, last)))

    @property
    def is_foreign(self) -> bool:
        """Whether so much is in languages with no background that `standing` does not apply."""
        shares = [_foreign(typist.spelling, self.background) for typist in self.typists]
        return sum(shares) > _MUCH_FOREIGN * len(shares)

    def standing(self, scores: Array | float) -> Array:
        """Return the share of typical pairs of people that are less alike than each score."""
        typical = to_score(np.array(self.background.typical))
        return np.asarray(np.interp(scores, typical, np.linspace(0, 1, len(typical))))


def _foreign(spelling: Spelling, background: Background) -> float:
    """Return the share of some text that is in languages with no background, if it is much."""
    share = 1 - sum(n for code, n in spelling.shares[1].items() if code in background.roots)
    return share if share > 0.1 else 0.0
