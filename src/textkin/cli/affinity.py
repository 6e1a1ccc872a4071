"""The affinity commands."""

import typer

commands = typer.Typer()
