"""The index and nearest commands."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from textkin.cli.fitting import Fitting
from textkin.cli.inputs import Reading
from textkin.cli.network import Scheduler, note_too_little
from textkin.cli.options import AsJson, Output, Workers, grouped
from textkin.cli.output import note, print_json, print_table, progress_bar
from textkin.errors import InvalidValue, ModelMismatch
from textkin.plurals import counted

if TYPE_CHECKING:
    from textkin.affinity.index import Index

commands = typer.Typer()


@commands.command()
@grouped
def index(
    output: Output,
    fitting: Fitting,
    reading: Reading,
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", help="Chat exports, zips, folders or corpus files."),
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add to the index, replacing senders of the same name.")
    ] = False,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Take a sender out of the index. Repeatable."),
    ] = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Build or change an index of senders, for textkin nearest.

    Example: textkin index examples/allotment.txt -o allotment.index
    """
    from textkin.affinity.index import Index

    if bool(paths) != (add or not remove):
        raise InvalidValue(
            f"To make {output} give INPUT; to change it give INPUT with --add, or --remove NAME."
        )
    changing = add or bool(remove)
    built = Index.load(output) if changing else Index()
    leaving = sorted({_position_of_whole_name(built, name) for name in remove or []})
    changes = {"removed": [built.names[position] for position in leaving]}
    built.remove(leaving)
    if paths:
        from textkin.affinity.cohort import Cohort

        model = fitting.saved() or built.model()
        if changing and model is None:
            raise InvalidValue(f"{output} holds no model to sign new senders with", "add --model")
        with progress_bar() as progress:
            cohort = Cohort.of(
                reading.stream_paths(paths, progress),
                fitting.recipe(),
                model=model,
                workers=workers,
                scheduler=scheduler,
                progress=progress,
            )
            note_too_little(cohort)
            built = built if changing else Index(model=cohort.model)
            changes["replaced"] = sorted(set(built.names) & set(cohort.senders))
            changes["too_little"] = list(cohort.too_little)
            built.update(cohort, progress=progress)
    built.save(output)
    _report(output, len(built), changes, as_json)


def _position_of_whole_name(saved: "Index", name: str) -> int:
    """Part of a name could remove the wrong person, such as Annabel once Ann has gone."""
    from textkin.messages.senders import folded

    position = saved.position(name)
    if folded(name) != folded(found := saved.names[position]):
        raise InvalidValue(
            f"No sender is called “{name}”", f"to remove “{found}”, give the whole name"
        )
    return position


def _report(output: Path, size: int, changes: dict[str, list[str]], as_json: bool) -> None:
    from textkin.messages.tables import listed

    if as_json:
        print_json(
            {"output": str(output), "size": size, "replaced": [], "too_little": []} | changes
        )
        return
    for change in ("removed", "replaced"):
        if changes.get(change):
            note(f"{change.capitalize()}: {listed(changes[change])}.")
    note(f"Wrote {output}: {counted(size, 'sender')}.")


@commands.command()
def nearest(
    path: Annotated[Path, typer.Argument(metavar="INDEX", help="A file made by textkin index.")],
    who: Annotated[
        str, typer.Argument(metavar="WHO", help="A sender in the index, or a signature file.")
    ],
    n: Annotated[int, typer.Option("-n", min=1, help="How many to list.")] = 10,
    as_json: AsJson = False,
) -> None:
    """List the senders who text most like someone, exactly as comparing with all would.

    Example: textkin nearest allotment.index priya -n 3
    """
    from textkin.affinity.distance import to_similarity
    from textkin.affinity.index import Index
    from textkin.wmd.signature import Signature

    saved = Index.load(path)
    if who in saved.names or not os.path.isfile(who):  # noqa: PTH113  Path's raises on odd names.
        position = saved.position(who)
        who, found = saved.names[position], saved.neighbours(position, n)
    else:
        try:
            found = saved.nearest(Signature.load(who), n)
        except ModelMismatch as error:
            raise ModelMismatch(
                f"{who} and {path} were made with different models",
                "give textkin sign and textkin index the same --model",
            ) from error
    rows = [
        (saved.names[at] or f"#{at}", to_similarity(far, saved.cost, saved.digest), far)
        for at, far in found
    ]
    if as_json:
        fields = ("sender", "similarity", "distance")
        print_json({"who": who, "nearest": [dict(zip(fields, row, strict=True)) for row in rows]})
    else:
        note(f"Nearest to {who}:")
        print_table(["Sender", "Similarity"], [(name, f"{score:.3f}") for name, score, _ in rows])
