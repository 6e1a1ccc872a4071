"""What a method has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, NamedTuple, Self

import numpy as np

from textkin.affinity.corpus import Corpus
from textkin.affinity.model import Model
from textkin.arrays import Array
from textkin.progress import Progress, silent


class Link(NamedTuple):
    """A word of each of two senders, and its share of all that the two have in common."""

    first: str
    second: str
    share: float


class Described(ABC):
    """Some senders in the form that a method compares.

    Networks, intervals, files, clusters and evaluation are all built on the abstract members.
    """

    needs: ClassVar[str]
    """The least text that a sender must have written, such as "100 usable words"."""
    min_words: ClassVar[int] = 0
    reads_texts: ClassVar[bool] = False
    """Whether it reads `Corpus.texts`, so that a stream's messages must be kept."""
    has_signatures: ClassVar[bool] = False
    tile_side: ClassVar[int] = 512
    """How many senders to compare with as many others at a time: a second or two's work."""

    @classmethod
    @abstractmethod
    def enough(cls, corpus: Corpus) -> Sequence[str]:
        """Return the senders who wrote what the method `needs`."""

    @classmethod
    @abstractmethod
    def from_corpus(cls, corpus: Corpus, senders: Sequence[str]) -> Self:
        """Describe some of a corpus's senders."""

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, rows: Array) -> Self:
        """Keep the senders at these positions."""

    @abstractmethod
    def similarities(
        self, others: Self, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return the scores, from 0 to 1, of these senders with `others`, who may be themselves."""

    @abstractmethod
    def left_out(self, row: int, others: Self) -> Array:
        """Return one sender's scores with `others`, once without each block of their messages.

        Only the differences within a column are used, so each may be off by a constant.
        """

    @classmethod
    def model_for(cls, corpus: Corpus) -> Model:
        """Return the model that the method's words come from."""
        return corpus.model

    def among(self, *, workers: int | None = None, progress: Progress = silent) -> Array:
        """Return the symmetric matrix of these senders' scores, with ones on its diagonal."""
        scores = self.similarities(self, workers=workers, progress=progress)
        scores = np.minimum(scores, scores.T)  # Rounding can differ between the two triangles.
        np.fill_diagonal(scores, 1)
        return np.asarray(scores)

    def all_left_out(self, others: Self) -> Iterator[Array]:
        """Yield `left_out` for each sender in turn."""
        return (self.left_out(row, others) for row in range(len(self)))

    def links(self, first: int, second: int) -> Iterable[Link]:
        """Yield the words that carry the score of two of these senders, heaviest first."""
        return ()

    def variants(self) -> Iterator[Self]:
        """Yield the senders under each arbitrary choice that an evaluation should average over."""
        yield self

    def searchable(self, progress: Progress) -> Self:
        """Return the same senders, with whatever `nearest` needs worked out."""
        return self

    def nearest(self, rows: Array, n: int, workers: int | None) -> Array:
        """Return, for the senders at `rows`, the `n` nearest others as (position, similarity)."""
        own, best = self.take(rows), np.empty((len(rows), 0, 2))
        for columns in self.spans():
            scores = own.similarities(self.take(columns), workers=workers)
            scores[rows[:, None] == columns] = -1
            both = np.hstack([best, np.dstack([np.broadcast_to(columns, scores.shape), scores])])
            order = np.argsort(-both[:, :, 1], axis=1, kind="stable")[:, :n]
            best = np.take_along_axis(both, order[:, :, None], axis=1)
        return best

    def spans(self) -> list[Array]:
        """Cut the senders' positions into the sides of tiles."""
        return np.split(np.arange(len(self)), range(self.tile_side, len(self), self.tile_side))


def shared_words(words: Sequence[str], first: Array, second: Array) -> Iterable[Link]:
    """Yield the words on which two senders' vectors are both above zero."""
    products = np.maximum(first, 0) * np.maximum(second, 0)
    return (Link(words[at], words[at], share) for at, share in heaviest(products))


def heaviest(amounts: Array) -> Iterable[tuple[int, float]]:
    """Yield the positions of the positive amounts, largest first, with their shares."""
    positive = np.flatnonzero(amounts > 0)
    order = positive[np.argsort(-amounts[positive], kind="stable")]
    return zip(order.tolist(), (amounts[order] / amounts[order].sum()).tolist(), strict=True)
