"""The command that runs a server."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from textkin.cli.options import grouped
from textkin.cli.output import note
from textkin.errors import InvalidValue, TextkinError
from textkin.server.settings import Listener, PaperSettings, RelaySettings

if TYPE_CHECKING:
    from sqlalchemy import URL

commands = typer.Typer()

_NETWORK, _LIMITS, _PAPER = "Network", "Limits", "With --protocol paper"


def _option(panel: str, text: str, **details: Any) -> Any:
    return typer.Option(help=text, rich_help_panel=panel, **details)


@dataclass(frozen=True)
class Place:
    """Where a server keeps its state."""

    data: Annotated[
        Path | None,
        typer.Option(help="The folder for its SQLite database.", show_default="your app folder"),
    ] = None
    database: Annotated[
        str | None,
        typer.Option(
            help="A PostgreSQL URL, to use instead.", envvar="TEXTKIN_DATABASE", metavar="URL"
        ),
    ] = None

    def url(self) -> "URL":
        """Return the database's URL."""
        from textkin.server.database import database_url, sqlite_url

        if self.data and self.database:
            raise InvalidValue(
                "--data and --database (or TEXTKIN_DATABASE) name two databases", "give only one"
            )
        if self.database:
            return database_url(self.database)
        folder = self.data or Path(typer.get_app_dir("textkin", roaming=False), "server")
        return sqlite_url(folder / "textkin.sqlite")


@dataclass(frozen=True)
class _Network:
    host: Annotated[str, _option(_NETWORK, "The address to listen on.")] = Listener.host
    port: Annotated[int, _option(_NETWORK, "0 picks a free one.", min=0, max=65535)] = Listener.port
    public_url: Annotated[
        str | None, _option(_NETWORK, "The HTTPS address that links name.", metavar="URL")
    ] = None
    tls_cert: Annotated[Path | None, _option(_NETWORK, "Serve HTTPS with this PEM file.")] = None
    tls_key: Annotated[Path | None, _option(_NETWORK, "The certificate's key.")] = None
    trusted_proxy: Annotated[
        list[str] | None,
        _option(_NETWORK, "Believe X-Forwarded-For from this address or network; repeatable."),
    ] = None
    workers: Annotated[int, _option(_NETWORK, "Processes.", min=1, max=256)] = Listener.workers


@dataclass(frozen=True)
class _Limits:
    lifetime: Annotated[
        int, _option(_LIMITS, "Seconds until an invitation expires.", min=1, max=7 * 24 * 3600)
    ] = RelaySettings.lifetime
    rate_limit: Annotated[
        int, _option(_LIMITS, "Invitations and accounts an hour for one address.", min=1)
    ] = RelaySettings.rate_limit
    max_mailboxes: Annotated[
        int, _option(_LIMITS, "Invitations that may be stored at once.", min=1)
    ] = RelaySettings.max_mailboxes


@dataclass(frozen=True)
class _Paper:
    min_share: Annotated[
        float, _option(_PAPER, "p_min: hide words of a smaller share of users.")
    ] = PaperSettings.min_share
    batch: Annotated[
        int, _option(_PAPER, "Publish counts once this many users have changed them.", min=1)
    ] = PaperSettings.batch
    jitter: Annotated[
        float, _option(_PAPER, "Move each vector by this share of its length; 0 for none.")
    ] = PaperSettings.jitter
    quota: Annotated[int, _option(_PAPER, "Vectors a day for one user.", min=1, max=10**9)] = (
        PaperSettings.quota
    )
    keep_days: Annotated[
        float, _option(_PAPER, "Erase a vocabulary whose owner stays away for this many days.")
    ] = PaperSettings.keep_days
    reference_users: Annotated[
        bool,
        typer.Option(
            " /--no-reference-users",
            help="Start the counts from nothing, not from the model's senders.",
            rich_help_panel=_PAPER,
            show_default=False,
        ),
    ] = PaperSettings.reference_users


@commands.command()
@grouped
def serve(
    place: Place,
    network: _Network,
    limits: _Limits,
    paper: _Paper,
    model: Annotated[
        Path | None, typer.Option(help="A community's own model, from textkin model.")
    ] = None,
    language: Annotated[
        str | None,
        typer.Option(help="The language in which subjects are compared.", show_default="en"),
    ] = None,
    protocol: Annotated[
        Literal["private", "paper"],
        typer.Option(help="paper adds the paper's backend, which sees its users' vocabularies."),
    ] = "private",
) -> None:
    """Run the server for private matches, with the app for phones.

    Example: textkin serve --public-url https://match.example.org
    """
    from textkin.app.assets import MissingRuntime, require_runtime
    from textkin.server import workers
    from textkin.server.site import prepare

    if protocol != "paper" and paper != _Paper():
        raise InvalidValue("Those options are for the paper's backend", "add --protocol paper")
    listener = Listener(**vars(network))
    with workers.listen(listener) as listening:
        site = prepare(
            place.url(),
            model=model,
            language=language,
            relay=RelaySettings(**vars(limits)),
            paper=PaperSettings(**vars(paper)) if protocol == "paper" else None,
            warn=_warn,
        )
        note(f"Listening on {listener.local_url(listening.getsockname()[1])} (Ctrl-C stops it).")
        if warning := listener.warning():
            _warn(warning)
        try:
            require_runtime()
        except MissingRuntime as error:
            _warn(error)  # The relay works without the app.
        workers.run(site, listener, listening)


def _warn(warning: TextkinError) -> None:
    note(warning.sentence(lambda setting: f"--{setting.replace('_', '-')}"))
