"""Write a network of any size to a file, in bounded memory and resumably."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from textkin.affinity.cohort import Cohort
from textkin.affinity.tiling import graph_files
from textkin.affinity.tiling.tile_store import tile_store
from textkin.affinity.tiling.tiles import AllPairs, NearestGraph, fill
from textkin.errors import InvalidValue, Remedy
from textkin.files import StrPath, locked, private_file
from textkin.progress import Progress, silent

LARGEST_MATRIX = 20_000  # Senders: a file of 4.8 GB.
LARGEST_COMPLETE_GRAPH = 1_000  # Senders: half a million edges.
USUAL_NEIGHBOURS = 10


@dataclass(frozen=True)
class Export:
    """What was written. `neighbours` is None for all pairs."""

    neighbours: int | None
    tiles: int
    reused_tiles: int


def tile_folder(path: StrPath) -> Path:
    """Return where the finished tiles of a network file wait until it is complete."""
    return Path(path).with_name(f"{Path(path).name}.tiles")


def file_kind(path: StrPath, *, labelled: bool = False) -> str:
    """Return ``csv`` or ``gexf``, or refuse the name."""
    kind = Path(path).suffix.lower()[1:]
    if kind not in ("csv", "gexf"):
        raise InvalidValue(
            f"{path} is not a network file's name", "end it in .csv for a table or .gexf for Gephi"
        )
    if labelled and kind != "gexf":
        raise InvalidValue("Only a graph holds labels", "end the file's name in .gexf")
    return kind


def write_network(
    cohort: Cohort,
    path: StrPath,
    *,
    neighbours: int | None = None,
    intervals: bool = False,
    labels: Mapping[str, Mapping[str, str]] | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Export:
    """Write the similarities of all pairs, or of each sender's `neighbours` nearest.

    With `intervals`, a .csv lists pairs and not a matrix. A list or graph of more than
    `LARGEST_COMPLETE_GRAPH` senders has `USUAL_NEIGHBOURS` unless told otherwise. `labels`, by
    title and then by sender, become a .gexf's attributes. Calling again after an interruption
    works out only the missing tiles.
    """
    cohort.require_pair()
    senders, kind = cohort.senders, file_kind(path, labelled=bool(labels))
    neighbours = _neighbours(path, len(senders), neighbours, kind == "gexf" or intervals)
    described = cohort.described
    plan: AllPairs | NearestGraph = AllPairs(described.spans())
    if neighbours or intervals:
        plan = NearestGraph(plan.spans, neighbours or len(senders) - 1, intervals)
        described = described.searchable(progress)
    jobs = plan.jobs()
    with locked(path), tile_store(tile_folder(path), (cohort.described, plan)) as store:
        reused = fill(
            store, jobs, described, workers=workers, scheduler=scheduler, progress=progress
        )
        if kind == "gexf":
            lines = graph_files.gexf(senders, plan.edges(store), intervals, labels or {})
        elif isinstance(plan, AllPairs):
            lines = graph_files.matrix_csv(senders, plan.rows(store))
        else:
            lines = graph_files.edges_csv(senders, plan.arrows(store), intervals)
        progress("Writing the file", 0, None)
        with private_file(path) as stream:
            stream.writelines(line.encode(errors="replace") for line in lines)
    return Export(neighbours, len(jobs), reused)


def _neighbours(path: StrPath, size: int, wanted: int | None, is_list: bool) -> int | None:
    if wanted is not None:
        if wanted < 1:
            raise InvalidValue(f"neighbours is {wanted}", "ask for one or more")
        return min(wanted, size - 1)
    if is_list:
        return USUAL_NEIGHBOURS if size > LARGEST_COMPLETE_GRAPH else None
    if size > LARGEST_MATRIX:
        raise InvalidValue(
            f"{path} would be a matrix of {size:,} senders, and the most is {LARGEST_MATRIX:,}",
            Remedy("list only each sender's nearest", "neighbours"),
        )
    return None
