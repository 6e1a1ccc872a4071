"""A cohort in the compact form from which any tile can be worked out, here or on a cluster."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Protocol

import numpy as np

from textkin.affinity.cohort import Cohort
from textkin.affinity.methods import Described, MatchProfiles, Signatures
from textkin.arrays import Array
from textkin.progress import Progress
from textkin.threads import thread_count
from textkin.wmd.packing import to_similarity

if TYPE_CHECKING:
    from textkin.affinity.index import Index

WMD_SIDE = 128  # A second or two's work a tile, which is all that an interruption loses.
PROFILE_SIDE = 512


class Scorer(Protocol):
    """Scores the senders in any of its `spans` of positions."""

    spans: list[range]

    def pairs(self, rows: range, columns: range, workers: int | None) -> Array:
        """Return the similarities of one span's senders with another's."""

    def nearest(self, rows: range, n: int, workers: int | None) -> Array:
        """Return, for each sender of a span, the `n` nearest others as (position, similarity)."""


def scorer_for(cohort: Cohort, progress: Progress) -> Scorer:
    """Prepare a cohort for its method."""
    if cohort.method != "wmd":
        return _ProfileScorer(cohort, progress)
    from textkin.affinity.index import Index

    index = Index()
    index.update(cohort, progress=progress)
    return _WmdScorer(index)


def _spans(size: int, side: int) -> list[range]:
    return [range(start, min(start + side, size)) for start in range(0, size, side)]


class _WmdScorer:
    def __init__(self, index: "Index") -> None:
        self.spans = _spans(len(index), WMD_SIDE)
        self._index = index

    def pairs(self, rows: range, columns: range, workers: int | None) -> Array:
        others = None if rows == columns else self._block(columns)
        return self._block(rows).similarities(others, workers=workers)

    def nearest(self, rows: range, n: int, workers: int | None) -> Array:
        with ThreadPoolExecutor(thread_count(workers)) as threads:
            found = threads.map(partial(self._index.neighbours, n=n), rows)
            return np.array([[(at, to_similarity(far)) for at, far in near] for near in found])

    def _block(self, span: range) -> Signatures:
        return Signatures([self._index[position] for position in span], words=())


class _ProfileScorer:
    def __init__(self, cohort: Cohort, progress: Progress) -> None:
        self.spans = _spans(len(cohort.senders), PROFILE_SIDE)
        self._blocks: dict[range, Described] = {}
        for span in self.spans:
            progress("Making profiles", span.start, len(cohort.senders))
            block = cohort.describe(span)
            if isinstance(block, MatchProfiles):  # Most of its size serves only explanations.
                block = replace(block, values=np.empty(0))
            self._blocks[span] = block

    def pairs(self, rows: range, columns: range, workers: int | None) -> Array:
        others = None if rows == columns else self._blocks[columns]
        return self._blocks[rows].similarities(others, workers=workers)

    def nearest(self, rows: range, n: int, workers: int | None) -> Array:
        best = np.empty((len(rows), 0, 2))
        for columns in self.spans:
            scores = self.pairs(rows, columns, workers)
            if columns == rows:
                np.fill_diagonal(scores, -1)
            both = np.hstack([best, np.dstack([np.broadcast_to(columns, scores.shape), scores])])
            order = np.argsort(-both[:, :, 1], axis=1, kind="stable")[:, :n]
            best = np.take_along_axis(both, order[:, :, None], axis=1)
        return best
