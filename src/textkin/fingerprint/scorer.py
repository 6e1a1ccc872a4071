"""The default model once trained: a table of weights by n-gram and sender."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import kernels
from textkin.fingerprint.ngrams import MOST_GRAMS, Vocabulary
from textkin.fingerprint.scaling import Scaling
from textkin.fingerprint.shapes import clip
from textkin.threads import share_out, thread_count

_BATCH = 2048


class Scores(NamedTuple):
    """For each message: log-odds by sender, its length, and the share of its n-grams known."""

    evidence: Array
    lengths: Array
    coverage: Array


@dataclass(frozen=True, eq=False)
class Scorer:
    """`table` is float16 of shape (n-grams, 2, senders): weights that count once, and each use."""

    vocabulary: Vocabulary
    table: Array
    scaling: Scaling

    def __post_init__(self) -> None:
        self.scores([""])  # So that the first prediction is as quick as any.

    def scores(self, texts: Sequence[str]) -> Scores:
        """Score each text by itself."""
        starts = range(0, len(texts) or 1, _BATCH)
        batches: dict[int, Scores] = {}

        def score(start: int, thread: int) -> int:
            batches[start] = self._scores(texts[start : start + _BATCH])
            return 1

        share_out(score, starts, thread_count(len(starts)), lambda done: None)
        return Scores(*map(np.concatenate, zip(*map(batches.get, starts), strict=True)))

    def _scores(self, texts: Sequence[str]) -> Scores:
        bags = self.vocabulary.bags(list(map(clip, texts)))
        senders = self.table.shape[2]
        sums = kernels.padded(len(texts), 2, senders)
        known = np.zeros(len(texts), dtype=np.int64)
        kernels.total(*bags[:2], self._rows, sums, known)
        scaled = sums.swapaxes(0, 1)[..., :senders] / np.sqrt(bags.lengths)[:, None]
        return Scores(self.scaling.evidence(scaled, bags.lengths), bags.lengths, known / bags.sizes)

    @cached_property
    def _rows(self) -> Array:
        rows = kernels.padded(*self.table.shape)
        rows[..., : self.table.shape[2]] = self.table
        return rows

    def saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """Return the settings and arrays that `restore` takes."""
        return {"style_only": self.vocabulary.masked}, {
            "keys": self.vocabulary.keys,
            "common": self.vocabulary.common,
            "table": self.table,
            **self.scaling._asdict(),
        }

    @classmethod
    def restore(cls, settings: dict[str, Any], arrays: dict[str, Array], senders: int) -> Self:
        """Rebuild a scorer; raise ValueError unless compiled code can safely read the arrays."""
        keys, common = (arrays[name].astype(np.uint64).ravel() for name in ("keys", "common"))
        scaling = Scaling(*(arrays[name] for name in Scaling._fields))
        shapes = [array.shape for array in (arrays["table"], *scaling)]
        if len(keys) > MOST_GRAMS or shapes != [
            (len(keys), 2, senders),
            (2,),
            (senders,),
            (senders,),
        ]:
            raise ValueError("The arrays do not fit together.")
        vocabulary = Vocabulary(keys, common, bool(settings["style_only"]))
        return cls(vocabulary, arrays["table"], scaling)
