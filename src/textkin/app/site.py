"""Write the browser app as a folder of static files."""

import re
import shutil
from pathlib import Path

from textkin.app.assets import build_site
from textkin.client.http import is_local, server_address
from textkin.errors import InvalidValue
from textkin.files import StrPath

MARK = ".textkin-app"
"""Marks a folder as the app's, and lists the folders of assets that were written in it."""

_ASSETS = re.compile(r"^assets/[0-9a-f]{16}(?=/|$)", re.MULTILINE)


def write_site(folder: StrPath, *, relay: str | None = None) -> list[Path]:
    """Write the app, which invites through the server at `relay`, and return its files.

    The folder must be new, empty but for hidden files, or hold an earlier copy. Nothing in it is
    removed but that copy's assets, and those only once the new front page is in place.
    """
    root, mark = Path(folder), Path(folder, MARK)
    if root.exists() and not root.is_dir():
        raise InvalidValue(f"{root} is a file", "name a new folder")
    if not mark.is_file() and any(root.glob("[!.]*")):
        raise InvalidValue(f"{root} holds files that are not the app's", "name a new folder")
    files = build_site(_checked(relay) if relay else "").files
    earlier = set(_ASSETS.findall(mark.read_text("ascii", "replace") if mark.is_file() else ""))
    current = set(_ASSETS.findall("\n".join(files)))
    _replace(mark, "\n".join(sorted(earlier | current)).encode())
    for name, content in files.items():
        _replace(root / name, content)
    (root / ".nojekyll").touch()  # GitHub Pages then serves the files as they are.
    for name in earlier - current:
        shutil.rmtree(root / name, ignore_errors=True)
    _replace(mark, "\n".join(sorted(current)).encode())
    return [root / name for name in files]


def _checked(relay: str) -> str:
    address = server_address(relay)
    if not address.lower().startswith("https:") and not is_local(address):
        raise InvalidValue("Browsers reach a relay only over HTTPS", "give its https:// address")
    return address


def _replace(path: Path, content: bytes) -> None:
    """Write all or nothing, and readable by a web server, unlike `files.write_private`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    draft.write_bytes(content)
    draft.replace(path)
