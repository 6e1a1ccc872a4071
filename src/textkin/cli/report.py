"""The report command."""

from pathlib import Path
from typing import Annotated

import typer

from textkin.cli.fitting import Fitting, MethodOption
from textkin.cli.inputs import Inputs, Label, Labels
from textkin.cli.options import AsJson, Workers, grouped
from textkin.cli.output import note, print_json, progress_bar, say
from textkin.errors import InvalidValue

commands = typer.Typer()


@commands.command()
@grouped
def report(
    inputs: Inputs,
    fitting: Fitting,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The page (.html), or the map alone (.svg).")
    ] = Path("report.html"),
    labels: Labels = None,
    label: Label = None,
    anonymous: Annotated[
        bool, typer.Option("--anonymous", help="Hide names, words and labels, for sharing.")
    ] = False,
    method: MethodOption = "wmd",
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Make a page that shows who texts like whom.

    Example: textkin report "WhatsApp Chat.zip" -o report.html
    """
    from textkin.messages import read_labels
    from textkin.report.figure import MOST_NAMED
    from textkin.report.report import Report, wants_figure

    figure = wants_figure(output)
    if (labels is None) != (label is None):
        raise InvalidValue("Give --labels and --label together", "--labels people.csv --label team")
    recipe, model = fitting.recipe(), fitting.saved()
    messages = inputs.read()
    senders = (message.sender for message in messages)
    with progress_bar() as progress:
        made = Report.of(
            messages,
            recipe,
            method=method,
            model=model,
            labels=read_labels(labels, label, senders) if labels and label else None,
            label=label,
            workers=workers,
            progress=progress,
        )
        progress("Writing", 0, None)
        made = made.anonymous() if anonymous else made
        made.save(output)
    if figure and len(made.people) > MOST_NAMED:
        note(f"The figure names nobody, as more than {MOST_NAMED} names would not be readable.")
    if as_json:
        print_json({"output": str(output), **made.summary()})
    else:
        scored = len(made.people if figure else made.scored)
        rest = len(made.everyone) - scored
        unscored = f", {rest:,} with too little text" if rest else ""
        say(f"Wrote {output}: {scored:,} senders scored{unscored}.")
