"""The default model once trained: a table of weights by n-gram and sender."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint import loops
from textkin.fingerprint.ngrams import CHUNK, MOST_GRAMS, Vocabulary
from textkin.fingerprint.scaling import Scaling
from textkin.fingerprint.shapes import clip
from textkin.threads import share_out, thread_count

_FEW = 16  # Texts for which NumPy is done before Numba has been imported.


class LogOdds(NamedTuple):
    """For each message: `values` by sender, its length, and the share of its n-grams known."""

    values: Array
    lengths: Array
    coverage: Array


@dataclass(frozen=True, eq=False)
class NgramClassifier:
    """`table` has the shape (n-grams, 2, senders): weights that count once, and for each use."""

    vocabulary: Vocabulary
    table: Array
    scaling: Scaling

    def log_odds(self, texts: Sequence[str], using: ModuleType | None = None) -> LogOdds:
        """Weigh each text by itself, `using` `loops.PLAIN` or by default whatever is quickest."""
        using = using or (loops.PLAIN if len(texts) <= _FEW else loops.fastest())
        rows = self.table.reshape(len(self.table), -1) if using is loops.PLAIN else self._padded
        starts = range(0, len(texts) or 1, CHUNK)
        batches: dict[int, LogOdds] = {}

        def weigh(start: int, thread: int) -> int:
            batches[start] = self._log_odds(texts[start : start + CHUNK], rows, using)
            return 1

        threads = 1 if using is loops.PLAIN else thread_count(len(starts))
        share_out(weigh, starts, threads, lambda done: None)
        return LogOdds(*map(np.concatenate, zip(*map(batches.get, starts), strict=True)))

    def _log_odds(self, texts: Sequence[str], rows: Array, using: ModuleType) -> LogOdds:
        bags = self.vocabulary.bags(list(map(clip, texts)), using)
        senders = self.table.shape[2]
        sums = np.zeros((2, len(texts), rows.shape[1]), np.float32)
        using.total(*bags.firsts, rows, sums[0])
        using.total(*bags.repeats, rows, sums[1])
        halves = np.array([sums[0, :, :senders], (sums[0] + sums[1])[:, senders : 2 * senders]])
        values = self.scaling.log_odds(halves / np.sqrt(bags.lengths)[:, None], bags.lengths)
        uses = np.diff(bags.firsts.starts + bags.repeats.starts)
        return LogOdds(values, bags.lengths, uses / bags.sizes)

    @cached_property
    def _padded(self) -> Array:
        flat = self.table.reshape(len(self.table), -1)
        rows = loops.padded(*flat.shape)
        rows[:, : flat.shape[1]] = flat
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
        """Rebuild a classifier; raise ValueError unless it can safely read the arrays."""
        keys, common = (arrays[name].astype(np.uint64).ravel() for name in ("keys", "common"))
        scaling = Scaling(*(arrays[name] for name in Scaling._fields))
        shapes = [array.shape for array in (arrays["table"], *scaling)]
        expected = [(len(keys), 2, senders), (2,), (senders,), (senders,)]
        if not 0 < len(keys) <= MOST_GRAMS or shapes != expected:
            raise ValueError("The arrays do not fit together.")
        vocabulary = Vocabulary(keys, common, bool(settings["style_only"]))
        return cls(vocabulary, arrays["table"], scaling)
