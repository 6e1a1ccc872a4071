"""The files that make up the page, as a server hands them out.

They come in two folders, each named by the hash of its content: the large runtime, and the
page with textkin's own Python. An upgrade of textkin leaves the runtime in phones' caches.
"""

import gzip
import hashlib
import io
import zipfile
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import distribution
from pathlib import Path
from string import Template

from textkin.errors import TextkinError

_WEB = Path(__file__).parent
_BROWSER_PACKAGES = ("messages", "words", "wmd", "match", "client", "app")
# Python's `mimetypes` asks the Windows registry, which may call a script plain text.
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".wasm": "application/wasm",
    ".zip": "application/zip",
}


class MissingRuntime(TextkinError):
    """textkin runs from a checkout that was never installed, so Pyodide was never fetched."""


@dataclass(frozen=True)
class Asset:
    """One file of the page."""

    content: bytes
    media_type: str

    @cached_property
    def digest(self) -> str:
        """A short hash of the content."""
        return _digest(self.content)

    @cached_property
    def gzipped(self) -> bytes:
        """The content, compressed on first use."""
        return gzip.compress(self.content, compresslevel=6, mtime=0)


@cache
def front_page() -> Asset:
    """Return the page's markup, which names the two folders."""
    page, runtime = (f"assets/{digest}" for digest in _folders())
    markup = Template((_WEB / "index.html").read_text(encoding="utf-8"))
    return Asset(markup.substitute(page=page, runtime=runtime).encode(), _MEDIA_TYPES[".html"])


def find_asset(digest: str, name: str) -> Asset | None:
    """Return the file `name` of the folder with this hash, if there is one."""
    return _folders().get(digest, {}).get(name)


@cache
def _folders() -> dict[str, dict[str, Asset]]:
    if not (_WEB / "runtime").is_dir():
        raise MissingRuntime(
            "The phone page is not built", 'run "pip install -e ." in the checkout'
        )
    page = {
        **_read_folder(_WEB / "static"),
        "python.zip": Asset(_python_archive(), _MEDIA_TYPES[".zip"]),
    }
    return {
        _digest(repr([(name, asset.digest) for name, asset in folder.items()]).encode()): folder
        for folder in (page, _read_folder(_WEB / "runtime"))
    }


def _read_folder(folder: Path) -> dict[str, Asset]:
    return {
        path.name: Asset(path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in sorted(folder.iterdir())
        if path.suffix in _MEDIA_TYPES
    }


def _python_archive() -> bytes:
    """Zip the source that the worker imports: these very modules, and segno with its licence."""
    package = _WEB.parent
    own = [*package.glob("*.py")]
    own += [path for name in _BROWSER_PACKAGES for path in (package / name).rglob("*.py")]
    members = {path.relative_to(package.parent).as_posix(): path for path in own}
    segno = distribution("segno")
    borrowed = [*Path(str(segno.locate_file("segno"))).glob("*.py")]
    borrowed += [Path(file.locate()) for file in segno.files or () if file.name == "LICENSE"]
    members |= {f"segno/{path.name}": path for path in borrowed}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(members):
            archive.writestr(zipfile.ZipInfo(name), members[name].read_bytes())
    return buffer.getvalue()


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
