"""Options that several commands share, declared once."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Preset = Annotated[
    Literal["default", "paper"], typer.Option(help="textkin's own recipe, or the paper's.")
]
Workers = Annotated[
    int | None, typer.Option(min=1, help="Cores to use.", show_default="all of them")
]


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command to Typer as that dataclass's fields."""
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
        built = {
            name: group(**{member: values.pop(member) for member in members[name]})
            for name, group in groups.items()
        }
        command(**values, **built)

    run.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return run
