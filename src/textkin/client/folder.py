"""Accounts for the paper's protocol, kept in owner-only files."""

import hashlib
from pathlib import Path

from textkin.client.client import Client
from textkin.client.paper import PaperAccount
from textkin.files import StrPath, write_private


def account_in(folder: StrPath, client: Client, sender: str = "") -> PaperAccount:
    """Return a sender's account with the client's server; its file is made on first use."""
    name = f"{_tag(client.connection.address)}-{_tag(sender)}.account"
    return _open(Path(folder, name), client)


def accounts_in(folder: StrPath, client: Client) -> list[PaperAccount]:
    """Return every account that the folder holds for the client's server."""
    paths = Path(folder).glob(f"{_tag(client.connection.address)}-*.account")
    return [_open(path, client) for path in sorted(paths)]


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
