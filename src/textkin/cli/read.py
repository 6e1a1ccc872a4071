"""The read commands."""

import typer

commands = typer.Typer()
