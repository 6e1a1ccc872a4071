"""The tree of commands."""

from importlib import import_module
from typing import Annotated

import typer

from textkin import __version__

_MODULES = "report site verify read affinity network evaluate index fingerprint match serve backup"

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for _name in _MODULES.split():
    app.add_typer(import_module(f"textkin.cli.{_name}").commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"textkin {__version__}")
        raise typer.Exit


@app.callback()
def root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Who texts like whom, who wrote this, and how alike two people are.

    Example: textkin report "WhatsApp Chat.zip" -o report.html
    """
