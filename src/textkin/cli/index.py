"""The index commands."""

import typer

commands = typer.Typer()
