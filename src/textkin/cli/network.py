"""The network command."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from textkin.cli.fitting import Fitting, MethodOption
from textkin.cli.inputs import Inputs, Label, Labels
from textkin.cli.options import AsJson, Output, Workers, grouped
from textkin.cli.output import note, print_json, progress_bar
from textkin.errors import InvalidValue

if TYPE_CHECKING:
    from textkin.affinity.cohort import Cohort

commands = typer.Typer()

Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Work on this Dask cluster, which will see the text."),
]


def note_too_little(cohort: "Cohort") -> None:
    """Name the senders who get no score."""
    from textkin.messages.tables import listed

    if cohort.too_little:
        note(f"Not scored, with under {cohort.needs}: {listed(cohort.too_little)}.")


@commands.command()
@grouped
def network(
    inputs: Inputs,
    output: Output,
    fitting: Fitting,
    method: MethodOption = "wmd",
    neighbours: Annotated[
        int | None,
        typer.Option(
            min=1,
            metavar="N",
            help="Keep only each sender's N nearest.",
            show_default="all pairs; 10 in a .gexf of over 1,000 senders",
        ),
    ] = None,
    intervals: Annotated[
        bool,
        typer.Option("--intervals", help="Add each score's 95% interval; a .csv then lists pairs."),
    ] = False,
    labels: Labels = None,
    label: Label = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Write the similarity of all pairs: a .csv matrix, or a .gexf graph for Gephi.

    If it is interrupted, the same command carries on where it stopped.

    Example: textkin network examples/allotment.txt -o allotment.csv
    """
    from textkin.affinity.cohort import Cohort
    from textkin.affinity.tiling.export import file_kind, tile_folder, write_network
    from textkin.messages import read_labels

    if bool(labels) != bool(label):
        raise InvalidValue("Labels need a table and a column", "give --labels CSV --label COLUMN")
    file_kind(output, labelled=bool(labels))
    try:
        with progress_bar() as progress:
            cohort = Cohort.of(
                inputs.stream(progress),
                fitting.recipe(),
                method=method,
                model=fitting.saved(),
                scheduler=scheduler,
                progress=progress,
            )
            note_too_little(cohort)
            columns = (
                {label: read_labels(labels, label, cohort.messages)} if labels and label else {}
            )
            written = write_network(
                cohort,
                output,
                neighbours=neighbours,
                intervals=intervals,
                labels=columns,
                workers=workers,
                scheduler=scheduler,
                progress=progress,
            )
    except KeyboardInterrupt:
        if tile_folder(output).exists():
            note(f"Finished tiles are in {tile_folder(output)}: run this again to carry on.")
        raise
    if len(cohort.senders) > 2 and not cohort.is_trusted:
        note(
            f"Do not trust this ranking: about {1 - cohort.reliability:.0%} of the differences "
            "between pairs is chance. More messages would help, and --intervals shows what holds."
        )
    if as_json:
        senders = {"senders": cohort.senders, "too_little": cohort.too_little}
        trust = {"reliability": cohort.reliability, "trusted": cohort.is_trusted}
        print_json({"output": str(output), "method": method, **senders, **trust, **asdict(written)})
        return
    if written.reused_tiles:
        note(f"Carried on from {written.reused_tiles:,} of {written.tiles:,} finished tiles.")
    kept = f"the {written.neighbours} nearest to each" if written.neighbours else "all pairs"
    note(f"Wrote {output}: {kept} of {len(cohort.senders):,} senders, by {method}.")
