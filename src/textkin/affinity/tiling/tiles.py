"""All pairs, or everyone's nearest neighbours, worked out a tile at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from textkin.affinity.tiling.graph_files import Edge
from textkin.affinity.tiling.scorers import Scorer
from textkin.affinity.tiling.tile_store import TileStore
from textkin.arrays import Array
from textkin.cluster.pools import cluster
from textkin.progress import Progress

Job = Callable[[Scorer, int | None], Array]


@dataclass(frozen=True)
class AllPairs:
    """The similarity matrix, as the square tiles on and above its diagonal."""

    spans: list[range]

    def jobs(self) -> dict[str, Job]:
        """Return each tile's name and how to work it out."""
        return {
            _name(rows, columns): partial(_pairs, rows, columns)
            for at, rows in enumerate(self.spans)
            for columns in self.spans[at:]
        }

    def rows(self, store: TileStore) -> Iterator[Array]:
        """Yield the matrix's rows, holding one strip of tiles at a time."""
        for at, rows in enumerate(self.spans):
            mirrored = [store.get(_name(columns, rows)).T for columns in self.spans[:at]]
            stored = [store.get(_name(rows, columns)) for columns in self.spans[at:]]
            yield from np.hstack(mirrored + stored)

    def edges(self, store: TileStore) -> Iterator[Edge]:
        """Yield each pair once."""
        for source, row in enumerate(self.rows(store)):
            for target, score in enumerate(row[source + 1 :].tolist(), source + 1):
                yield source, target, score


@dataclass(frozen=True)
class NearestGraph:
    """Everyone's `n` nearest; a tile holds those of one span of senders."""

    spans: list[range]
    n: int

    def jobs(self) -> dict[str, Job]:
        """Return each tile's name and how to work it out."""
        return {_name(rows): partial(_nearest, rows, self.n) for rows in self.spans}

    def arrows(self, store: TileStore) -> Iterator[Edge]:
        """Yield each sender with each of their neighbours, nearest first."""
        for rows in self.spans:
            for source, found in zip(rows, store.get(_name(rows)).tolist(), strict=True):
                yield from ((source, int(target), score) for target, score in found)

    def edges(self, store: TileStore) -> Iterator[Edge]:
        """Yield once each pair in which either is a neighbour of the other."""
        chosen = np.vstack(
            [store.get(_name(rows))[:, :, 0].astype(np.int32) for rows in self.spans]
        )
        for source, target, score in self.arrows(store):
            if source < target or source not in chosen[target]:
                yield source, target, score


def fill(
    store: TileStore,
    jobs: Mapping[str, Job],
    scorer: Scorer,
    *,
    workers: int | None,
    scheduler: str | None,
    progress: Progress,
) -> int:
    """Work out and store the tiles that are missing; return how many were there already."""
    missing = {name: job for name, job in jobs.items() if not store.has(name)}
    reused = len(jobs) - len(missing)

    def keep(tiles: Iterator[Array]) -> None:
        progress("Comparing senders", reused, len(jobs))
        for done, (name, tile) in enumerate(zip(missing, tiles, strict=True), reused + 1):
            store.put(name, tile)
            progress("Comparing senders", done, len(jobs))

    if scheduler:
        with cluster(scheduler) as pool:
            # As a job's result the scorer is sent to each worker once, and not with every tile.
            sent = pool.submit(partial(_same, scorer))
            keep(pool.map(missing.values(), sent, 1))
    else:
        keep(job(scorer, workers) for job in missing.values())
    return reused


def _name(*sides: range) -> str:
    return "-".join(str(side.start) for side in sides)


def _same(scorer: Scorer) -> Scorer:
    return scorer


def _pairs(rows: range, columns: range, scorer: Scorer, workers: int | None) -> Array:
    tile = scorer.pairs(rows, columns, workers)
    if rows == columns:
        np.fill_diagonal(tile, 1)
    return tile


def _nearest(rows: range, n: int, scorer: Scorer, workers: int | None) -> Array:
    return scorer.nearest(rows, n, workers)
