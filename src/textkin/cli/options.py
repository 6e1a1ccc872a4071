"""Options that several commands share, declared once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from textkin.errors import InvalidValue

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Preset = Annotated[
    Literal["default", "paper"], typer.Option(help="textkin's own recipe, or the paper's.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Cores to use.", show_default="all of them")
]

_NEVER_MESSAGES = {".html", ".htm", ".svg", ".gexf", ".model", ".sig", ".index", ".fingerprint"}


def check_output(output: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, an output that cannot be written or would replace an input."""
    if output.is_dir():
        raise InvalidValue(f"{output} is a folder", "give the name of a file to write")
    if not output.parent.is_dir():
        raise InvalidValue(
            f"{output} cannot be written, as there is no folder {output.parent}", "make it first"
        )
    if not output.is_file():
        return
    # Any file within an input folder may be one that is read.
    folders = () if output.suffix.lower() in _NEVER_MESSAGES else output.resolve().parents
    for path in inputs:
        if path.exists() and any(map(path.samefile, (output, *folders))):
            place = "in an input folder" if path.is_dir() else "an input"
            raise InvalidValue(f"{output} is {place} and would be overwritten", "give another name")


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command to Typer as that dataclass's fields.

    A command's `output` is checked against its input `paths` and every other file that it is given.
    """
    parameters = inspect.signature(command).parameters
    groups = {
        name: parameter.annotation
        for name, parameter in parameters.items()
        if isinstance(parameter.annotation, type) and dataclasses.is_dataclass(parameter.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for member in (members[name].values() if name in groups else [parameter])
    ]

    @functools.wraps(command)
    def run(**values: Any) -> None:
        if output := values.get("output"):
            given = (value for name, value in values.items() if name != "output")
            files = [value for value in given if isinstance(value, Path) and value.is_file()]
            check_output(output, [*(values.get("paths") or ()), *files])
        built = {
            name: group(**{member: values.pop(member) for member in members[name]})
            for name, group in groups.items()
        }
        command(**values, **built)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
