"""Options that several commands share, declared once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from textkin.cli.overwriting import check_output, kind_written
from textkin.files import sweep

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Preset = Annotated[
    Literal["default", "paper"], typer.Option(help="textkin's own recipe, or the paper's.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Cores to use.", show_default="all of them")
]

Force = Annotated[bool, typer.Option("--force", help="Replace the output, whatever it holds.")]

_WRITTEN = ("output", "chart")


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command to Typer as that dataclass's fields.

    Its `output` and `chart` are checked by `check_output`, and it gains --force if it has either.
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

    written = [parameter.name for parameter in flat if parameter.name in _WRITTEN]
    if written and "force" not in parameters:
        keyword = inspect.Parameter.KEYWORD_ONLY
        flat.append(inspect.Parameter("force", keyword, default=False, annotation=Force))

    @functools.wraps(command)
    def run(**values: Any) -> None:
        force = values["force"] if "force" in parameters else values.pop("force", False)
        for option in written:
            if output := values[option]:
                given = [value for name, value in values.items() if name != option]
                inputs = [*(values.get("paths") or ()), *(v for v in given if isinstance(v, Path))]
                check_output(output, inputs, kind_written(command.__name__, option), force=force)
                sweep(output.resolve().parent)
        built = {
            name: group(**{member: values.pop(member) for member in members[name]})
            for name, group in groups.items()
        }
        command(**values, **built)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
