"""The commands that save and restore a server's data."""

from pathlib import Path
from typing import Annotated

import typer

from textkin.cli.options import AsJson, Force, Output, grouped
from textkin.cli.output import print_json, say
from textkin.cli.serve import Place

commands = typer.Typer()


@commands.command()
@grouped
def backup(place: Place, output: Output, force: Force = False, as_json: AsJson = False) -> None:
    """Save a server's accounts and counts, while it runs.

    Example: textkin backup --data /var/lib/textkin -o textkin.backup
    """
    from textkin.server.backup import back_up
    from textkin.server.database import Database

    with Database(place.url()) as database:
        _report("saved", back_up(database, output, force=force), as_json=as_json)


@commands.command()
@grouped
def restore(
    file: Annotated[Path, typer.Argument(help="A file from textkin backup.")],
    place: Place,
    replace: Annotated[
        bool, typer.Option("--replace", help="Erase the accounts that are there now.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Put a backup into a stopped server's database, SQLite or PostgreSQL.

    Example: textkin restore textkin.backup --data /var/lib/textkin
    """
    from textkin.server import backup
    from textkin.server.database import Database

    with Database(place.url()) as database:
        _report("restored", backup.restore(database, file, replace=replace), as_json=as_json)


def _report(done: str, accounts: int, *, as_json: bool) -> None:
    if as_json:
        print_json({"accounts": accounts})
    else:
        say(f"Accounts {done}: {accounts:,}")
