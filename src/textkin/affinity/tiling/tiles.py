"""All pairs, or everyone's nearest neighbours, worked out a tile at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from textkin.affinity import uncertainty
from textkin.affinity.methods.described import Described
from textkin.affinity.tiling.graph_files import Edge
from textkin.affinity.tiling.tile_store import TileStore
from textkin.arrays import Array
from textkin.cluster.pools import cluster
from textkin.progress import Progress

RIVALS = 30
"""How many senders beyond the neighbours that are written a clear one must also lead."""

Job = Callable[[Described, int | None], Array]


@dataclass(frozen=True)
class AllPairs:
    """The similarity matrix, as the square tiles on and above its diagonal."""

    spans: list[Array]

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
                yield source, target, [score]


@dataclass(frozen=True)
class NearestGraph:
    """Everyone's `n` nearest; a tile holds those of one span of senders."""

    spans: list[Array]
    n: int
    intervals: bool

    def jobs(self) -> dict[str, Job]:
        """Return each tile's name and how to work it out."""
        job = _with_intervals if self.intervals else _nearest
        return {_name(rows): partial(job, rows, self.n) for rows in self.spans}

    def arrows(self, store: TileStore) -> Iterator[Edge]:
        """Yield each sender with each of their neighbours, nearest first."""
        for rows in self.spans:
            for source, found in zip(rows.tolist(), store.get(_name(rows)).tolist(), strict=True):
                yield from ((source, int(target), values) for target, *values in found)

    def edges(self, store: TileStore) -> Iterator[Edge]:
        """Yield once each pair in which either is a neighbour of the other."""
        chosen = np.vstack(
            [store.get(_name(rows))[:, :, 0].astype(np.int32) for rows in self.spans]
        )
        for source, target, values in self.arrows(store):
            if source < target or source not in chosen[target]:
                yield source, target, values


def fill(
    store: TileStore,
    jobs: Mapping[str, Job],
    described: Described,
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
            # As a job's result the senders go to each worker once, and not with every tile.
            sent = pool.submit(partial(_same, described))
            keep(pool.map(missing.values(), sent, 1))
    else:
        keep(job(described, workers) for job in missing.values())
    return reused


def _name(*sides: Array) -> str:
    return "-".join(str(side[0]) for side in sides)


def _same(described: Described) -> Described:
    return described


def _pairs(rows: Array, columns: Array, described: Described, workers: int | None) -> Array:
    if rows[0] == columns[0]:
        return described.take(rows).among(workers=workers)
    return described.take(rows).similarities(described.take(columns), workers=workers)


def _nearest(rows: Array, n: int, described: Described, workers: int | None) -> Array:
    return described.nearest(rows, n, workers)


def _with_intervals(rows: Array, n: int, described: Described, workers: int | None) -> Array:
    """Return each neighbour's position, similarity, low, high, and 1 if they are clear."""
    found = described.nearest(rows, min(n + RIVALS, len(described) - 1), workers)
    positions = found[:, :, 0].astype(np.intp)
    near = np.unique(positions)
    own, others = described.take(rows), described.take(near)
    theirs, tile = uncertainty.variances(others, own), []
    for row, moves in enumerate(uncertainty.shifts(own, others)):
        places, scores = near.searchsorted(positions[row]), found[row, :, 1]
        shifts, added = moves[:, places], theirs[places, row]
        ends = uncertainty.intervals(scores, np.sqrt((shifts**2).sum(axis=0) + added))
        leads = uncertainty.clear(scores, shifts, added, n)
        tile.append(np.column_stack([found[row, :n], *(end[:n] for end in ends), leads]))
    return np.array(tile)
