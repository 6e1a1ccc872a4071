"""Accounts for the paper's protocol, and interrupted matches, kept in owner-only files."""

import hashlib
import time
from pathlib import Path

from textkin.client.client import Client
from textkin.client.paper import PaperAccount
from textkin.client.relay import PendingMatch
from textkin.files import StrPath, write_private
from textkin.match import Invitation

_LONGEST_LIFETIME = 7 * 24 * 3600


def account_in(folder: StrPath, client: Client, sender: str = "") -> PaperAccount:
    """Return a sender's account with the client's server; its file is made on first use."""
    name = f"{_tag(client.connection.address)}-{_tag(sender)}.account"
    return _open(Path(folder, name), client)


def accounts_in(folder: StrPath, client: Client) -> list[PaperAccount]:
    """Return every account that the folder holds for the client's server."""
    paths = Path(folder).glob(f"{_tag(client.connection.address)}-*.account")
    return [_open(path, client) for path in sorted(paths)]


def put_aside(folder: StrPath, pending: PendingMatch) -> None:
    """Keep a match whose server is out of reach, for `take_up`."""
    Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
    write_private(Path(folder, f"{pending.match.invitation.mailbox}.match"), pending.to_bytes())


def take_up(folder: StrPath, client: Client, invitation: Invitation | None) -> PendingMatch | None:
    """Return the match that was put aside for an invitation; erase its file and expired ones."""
    found = None
    for path in Path(folder).glob("*.match"):
        if invitation and path.stem == invitation.mailbox:
            found = path.read_bytes()
            path.unlink()
        elif path.stat().st_mtime < time.time() - _LONGEST_LIFETIME:
            path.unlink()
    return PendingMatch.from_bytes(found, client.connection) if found else None


def _open(path: Path, client: Client) -> PaperAccount:
    def save(data: bytes) -> None:
        if data:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_private(path, data)
        else:
            path.unlink(missing_ok=True)

    saved = path.read_bytes() if path.exists() else None
    return PaperAccount(client, save=save, saved=saved, name=str(path))


def _tag(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
