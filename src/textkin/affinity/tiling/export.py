"""Write a network of any size to a file, in bounded memory and resumably."""

from dataclasses import dataclass
from pathlib import Path

from textkin.affinity.cohort import Cohort
from textkin.affinity.tiling import graph_files
from textkin.affinity.tiling.scorers import scorer_for
from textkin.affinity.tiling.tile_store import tile_store
from textkin.affinity.tiling.tiles import AllPairs, NearestGraph, fill
from textkin.errors import InvalidValue
from textkin.files import StrPath, private_file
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


def file_kind(path: StrPath) -> str:
    """Return ``csv`` or ``gexf``, or refuse the name."""
    kind = Path(path).suffix.lower()[1:]
    if kind not in ("csv", "gexf"):
        raise InvalidValue(
            f"{path} is not a network file's name", "end it in .csv for a table or .gexf for Gephi"
        )
    return kind


def write_network(
    cohort: Cohort,
    path: StrPath,
    *,
    neighbours: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Export:
    """Write the similarities of all pairs, or of each sender's `neighbours` nearest.

    A .gexf of more than `LARGEST_COMPLETE_GRAPH` senders has `USUAL_NEIGHBOURS` unless told
    otherwise. Calling again after an interruption works out only the missing tiles.
    """
    cohort.require_pair()
    senders, kind = cohort.senders, file_kind(path)
    neighbours = _neighbours(path, len(senders), neighbours)
    scorer = scorer_for(cohort, progress)
    plan = AllPairs(scorer.spans) if neighbours is None else NearestGraph(scorer.spans, neighbours)
    jobs = plan.jobs()
    with tile_store(tile_folder(path), (scorer, plan)) as store:
        reused = fill(store, jobs, scorer, workers=workers, scheduler=scheduler, progress=progress)
        if kind == "gexf":
            lines = graph_files.gexf(senders, plan.edges(store))
        elif isinstance(plan, AllPairs):
            lines = graph_files.matrix_csv(senders, plan.rows(store))
        else:
            lines = graph_files.edges_csv(senders, plan.arrows(store))
        progress("Writing the file", 0, None)
        with private_file(path) as stream:
            stream.writelines(line.encode(errors="replace") for line in lines)
    return Export(neighbours, len(jobs), reused)


def _neighbours(path: StrPath, size: int, wanted: int | None) -> int | None:
    if wanted is not None:
        if wanted < 1:
            raise InvalidValue(f"neighbours is {wanted}", "ask for one or more")
        return min(wanted, size - 1)
    if file_kind(path) == "gexf":
        return USUAL_NEIGHBOURS if size > LARGEST_COMPLETE_GRAPH else None
    if size > LARGEST_MATRIX:
        raise InvalidValue(
            f"{path} would be a matrix of {size:,} senders, and the most is {LARGEST_MATRIX:,}",
            f"add --neighbours {USUAL_NEIGHBOURS} to list each sender's nearest",
        )
    return None
