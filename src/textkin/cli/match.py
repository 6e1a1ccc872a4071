"""The match commands."""

import typer

commands = typer.Typer()
