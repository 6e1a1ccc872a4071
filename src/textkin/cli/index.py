"""The index and nearest commands."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from textkin.cli.fitting import Fitting
from textkin.cli.inputs import Reading
from textkin.cli.network import Scheduler, note_too_little
from textkin.cli.options import AsJson, Force, Output, Workers, grouped
from textkin.cli.output import note, print_json, print_table, progress_bar
from textkin.errors import DamagedFile, InvalidValue, ModelMismatch
from textkin.files import locked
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
        typer.Argument(
            metavar="[INPUT]...", help="Exports, zips, folders, corpus or signature files."
        ),
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add to the index, replacing senders of the same name.")
    ] = False,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Take a sender out of the index. Repeatable."),
    ] = None,
    force: Force = False,
    workers: Workers = None,
    scheduler: Scheduler = None,
    as_json: AsJson = False,
) -> None:
    """Build or change an index of senders, for textkin nearest.

    A signature file, alone or in a folder of them, goes in under its name less the extension.

    Example: textkin index examples/allotment.txt -o allotment.index
    """
    from textkin.affinity.index import Index

    if bool(paths) != (add or not remove):
        raise InvalidValue(
            f"To make {output} give INPUT; to change it give INPUT with --add, or --remove NAME."
        )
    changing, (signed, exports) = add or bool(remove), _sorted_inputs(paths or [])
    with locked(output):
        built = Index.load(output) if changing else Index()
        leaving = sorted({_position_of_whole_name(built, name) for name in remove or []})
        changes = {"removed": [built.names[position] for position in leaving]}
        built.remove(leaving)
        model, earlier = fitting.saved() or (built.model() if exports else None), set(built.names)
        arriving = list(signed)
        if exports:
            from textkin.affinity.cohort import Cohort

            if changing and model is None:
                raise InvalidValue(f"{output} holds no model to sign senders with", "add --model")
            with progress_bar() as progress:
                cohort = Cohort.of(
                    reading.stream_paths(exports, progress),
                    fitting.recipe(),
                    model=model,
                    blocks=1,
                    workers=workers,
                    scheduler=scheduler,
                    progress=progress,
                )
                note_too_little(cohort)
                built = built if changing else Index(model=cohort.model)
                built.update(cohort, progress=progress)
            changes["too_little"], arriving = list(cohort.too_little), [*signed, *cohort.senders]
        elif not changing:
            built = Index(model=model)
        _put_files(built, signed, arriving)
        changes["replaced"] = sorted(earlier.intersection(arriving))
        if not changing and not force:
            _check_nobody_lost(output, built)
        built.save(output)
    _report(output, len(built), changes, as_json)


def _sorted_inputs(paths: list[Path]) -> tuple[dict[str, Path], list[Path]]:
    """Return the signature files by the names that they go in under, and the other inputs."""
    from textkin.wmd.signature import is_signature_file

    signed: dict[str, Path] = {}
    exports = []
    for path in paths:
        files = sorted(path.glob("[!.]*")) if path.is_dir() else [path]
        files = [file for file in files if file.suffix != ".index" or file is path]
        if not files or not all(map(is_signature_file, files)):
            exports.append(path)
            continue
        for file in files:
            if not file.samefile(other := signed.setdefault(file.stem, file)):
                raise InvalidValue(f"{other} and {file} would go in under one name", "rename one")
    return signed, exports


def _put_files(built: "Index", signed: dict[str, Path], arriving: list[str]) -> None:
    from textkin.wmd.signature import Signature

    if twice := [name for name, count in Counter(arriving).items() if count > 1]:
        raise InvalidValue(f"{signed[twice[0]]} has the name of a sender in the input", "rename it")
    reached = []

    def load() -> Iterator[Signature]:
        for path in signed.values():
            reached.append(path)
            yield Signature.load(path)

    try:
        built.put(load(), list(signed))
    except ModelMismatch as error:
        raise ModelMismatch(
            f"{reached[-1]} was made with another model or cost than the rest of the index",
            "give textkin sign and textkin index the same --model",
        ) from error


def _check_nobody_lost(output: Path, built: "Index") -> None:
    from textkin.affinity.index import Index
    from textkin.messages.tables import listed

    if not output.is_file() or not output.stat().st_size:
        return
    try:
        names = Index.load(output).names
    except DamagedFile as error:
        raise DamagedFile(error.cause, "give another name", "replace it with --force") from error
    kept = set(built.names)
    if lost := [name or f"#{at}" for at, name in enumerate(names) if name not in kept]:
        raise InvalidValue(
            f"{output} holds {counted(len(lost), 'sender')} who would be lost ({listed(lost)})",
            "keep them with --add",
            "start afresh with --force",
        )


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
