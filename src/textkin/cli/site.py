"""The command that writes the browser app."""

from pathlib import Path
from typing import Annotated

import typer

from textkin.cli.options import AsJson
from textkin.cli.output import print_json, say

commands = typer.Typer()


@commands.command("app")
def write_app(
    folder: Annotated[
        Path, typer.Option("--output", "-o", help="A new folder, or one with an earlier copy.")
    ],
    relay: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The textkin server that the app invites through."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Write the browser app as static files, for any file host.

    Example: textkin app -o site
    """
    import shlex

    from textkin.app.site import write_site

    files = write_site(folder, relay=relay)
    if as_json:
        print_json({"output": str(folder), "files": len(files), "relay": relay})
    else:
        say(f"Wrote the app to {folder}. To open it at http://localhost:8000, run:")
        say(f"python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(folder))}")
