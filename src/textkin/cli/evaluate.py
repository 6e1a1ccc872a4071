"""The evaluate command."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from textkin.cli.fitting import Fitting, MethodOption
from textkin.cli.inputs import Inputs, Label, Labels
from textkin.cli.options import AsJson, Workers, grouped
from textkin.cli.output import note, print_json, print_table, progress_bar, say
from textkin.errors import InvalidValue
from textkin.files import write_private

if TYPE_CHECKING:
    from textkin.affinity.evaluation import Evaluation

commands = typer.Typer()


@commands.command()
@grouped
def evaluate(
    inputs: Inputs,
    fitting: Fitting,
    labels: Labels = None,
    label: Label = None,
    halves: Annotated[
        bool, typer.Option("--halves", help="Does each sender's later half find their earlier one?")
    ] = False,
    min_messages: Annotated[
        int | None,
        typer.Option(
            min=2,
            help="The different messages that a sender needs for --halves.",
            show_default="100",
        ),
    ] = None,
    method: MethodOption = "wmd",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the table as CSV.")
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Measure how well similarity predicts a label, or recognises a sender, beside baselines.

    Example: textkin evaluate examples/allotment.txt --labels examples/labels.csv --label grows
    """
    from textkin.affinity.cohort import Cohort
    from textkin.affinity.evaluation import MIN_MESSAGES, evaluate_halves, evaluate_labels
    from textkin.messages import read_labels

    if halves == bool(labels) or bool(labels) != bool(label):
        raise InvalidValue("Say what to measure", "give --labels CSV --label COLUMN, or --halves")
    if min_messages and not halves:
        raise InvalidValue("--min-messages is only for --halves", "leave it out")
    recipe, model = fitting.recipe(), fitting.saved()
    with progress_bar() as progress:
        messages = inputs.stream(progress)
        if labels and label:
            cohort = Cohort.of(
                messages, recipe, method=method, model=model, blocks=1, progress=progress
            )
            known = read_labels(labels, label, list(cohort.words))
            found = evaluate_labels(cohort, known, workers=workers, progress=progress)
            if left_out := len(cohort.words) - found.senders:
                note(f"Senders left out for having no label or too little text: {left_out:,}.")
        else:
            found = evaluate_halves(
                messages,
                recipe,
                method=method,
                model=model,
                min_messages=min_messages or MIN_MESSAGES,
                workers=workers,
                progress=progress,
            )
    if output:
        write_private(output, found.csv())
    if as_json:
        scores = [asdict(score) for score in found.scores]
        task = {"label": label, "senders": found.senders}
        print_json({**task, **asdict(found.result), "scores": scores})
    else:
        _print(found, label)


def _print(found: "Evaluation", label: str | None) -> None:
    scores = found.scores
    if label:
        say(f"Accuracy on {label} for {found.senders} senders, by a vote of n neighbours")
    else:
        say(f"How often the later halves of {found.senders} senders find their earlier halves")
    votes = [
        [f"n={n}", *(f"{score.by_neighbours[n]:.1%}" for score in scores)]
        for n in found.result.by_neighbours
        if label
    ]
    print_table(
        ["", *(f"{score.method} k={score.k}" if score.k else score.method for score in scores)],
        [
            *votes,
            ["Mean" if label else "Top 1", *(f"{score.accuracy:.1%}" for score in scores)],
            ["95% interval", *(f"{100 * s.interval[0]:.0f}-{s.interval[1]:.0%}" for s in scores)],
        ],
    )
