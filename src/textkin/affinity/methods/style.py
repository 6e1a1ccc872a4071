"""The style method: how people type, whatever about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.affinity.corpus import Corpus
from textkin.affinity.methods.described import Described
from textkin.arrays import Array
from textkin.progress import Progress, silent
from textkin.style.vectors import MIN_MESSAGES, Styles, to_score

_AT_ONCE = 64


@dataclass(frozen=True, eq=False, repr=False)
class StyleVectors(Described):
    """Compared as `textkin.style` defines."""

    styles: Styles

    needs = f"{MIN_MESSAGES} messages"
    reads_texts = True

    @classmethod
    def enough(cls, corpus: Corpus) -> Sequence[str]:
        """Return those with enough messages."""
        return [sender for sender, texts in corpus.texts.items() if len(texts) >= MIN_MESSAGES]

    @classmethod
    def from_corpus(cls, corpus: Corpus, senders: Sequence[str]) -> Self:
        """Read each sender's style."""
        corpus.progress("Reading styles", 0, None)
        texts = {sender: corpus.texts[sender] for sender in senders}
        return cls(Styles.from_texts(texts, corpus.background))

    def __len__(self) -> int:
        return len(self.styles.senders)

    def take(self, rows: Array) -> Self:
        """Keep the senders at these positions."""
        return type(self)(self.styles.take(rows.tolist()))

    def similarities(
        self, others: Self, *, workers: int | None = None, progress: Progress = silent
    ) -> Array:
        """Return the scores of the style vectors."""
        return self.styles.similarities(others.styles)

    def left_out(self, row: int, others: Self) -> Array:
        """Score the sender's vector without each block."""
        return next(self.take(np.array([row])).all_left_out(others))

    def all_left_out(self, others: Self) -> Iterator[Array]:
        """Score many senders in one product, as reading the others' vectors takes longest."""
        vectors, rows = others.styles.vectors.astype(np.float64), range(len(self))
        for start in rows[::_AT_ONCE]:
            some = [self.styles.jackknife(row)[1:] for row in rows[start : start + _AT_ONCE]]
            scores = to_score(np.concatenate(some) @ vectors.T)
            yield from np.split(scores, len(some))
