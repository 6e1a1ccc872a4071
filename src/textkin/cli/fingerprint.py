"""The fingerprint commands."""

import typer

commands = typer.Typer()
