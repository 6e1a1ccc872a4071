"""The files of the browser app, as any file host or textkin's server hands them out.

All but the front page and the service worker are in two folders, each named by the hash of its
content, so no visit can mix two versions. An upgrade of textkin leaves the large runtime in
phones' caches. Large files are gzipped beforehand, as a plain host compresses nothing.
"""

import hashlib
import html
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

from textkin.app import packs
from textkin.app.packs import RUNTIME, Files
from textkin.errors import TextkinError

FRONT_PAGE = "index.html"

_HERE = Path(__file__).parent
_STATIC = _HERE / "static"
_AS_THEY_ARE = (".js", ".mjs", ".json", ".zip")
_OF_WORKERS = re.compile(r"/(worker|files|courier|sodium)\.js$")
_INLINED = ("match/screens.html", "exporting.html")


class MissingRuntime(TextkinError):
    """textkin was installed where the app's runtime could not be fetched, or never installed."""


@dataclass(frozen=True)
class Site:
    """The app's `files` by path, and the content security `policy` that its page states."""

    files: Files
    policy: str


def require_runtime() -> None:
    """Raise `MissingRuntime` unless the app can be built."""
    if not (RUNTIME / "sample.txt").is_file():
        raise MissingRuntime(
            "The browser app's runtime was not fetched when textkin was installed",
            'run "pip install ." again in your textkin checkout, where npm and pip can download '
            "(add -v to see what fails)",
        )


def build_site(relay: str = "") -> Site:
    """Return the app. It invites through `relay`: an address, "." for its own, or "" for none."""
    require_runtime()
    (page, page_files), (runtime, runtime_files) = _page_folder(), _runtime_folder()
    policy = _policy()
    inlined = {Path(name).stem: _text(_STATIC / name) for name in _INLINED}
    scripts = (name for name in page_files if name.endswith(".js") and not _OF_WORKERS.search(name))
    inlined["preloads"] = "".join(f'<link rel="modulepreload" href="{name}">' for name in scripts)
    markup = Template(_text(_HERE / FRONT_PAGE)).substitute(
        inlined, page=page, runtime=runtime, policy=policy, relay=html.escape(relay)
    )
    files = {**page_files, **runtime_files}
    version = json.dumps({"markup": markup, "policy": policy, "page": page, "files": [*files]})
    manifest = Template(_text(_HERE / "manifest.json")).substitute(page=page)
    files["manifest.json"] = manifest.encode()
    files["service-worker.js"] = (
        f"const VERSION = {version};\n\n{_text(_HERE / 'service-worker.js')}".encode()
    )
    files[FRONT_PAGE] = markup.encode()
    return Site(files, policy)


def digest(content: bytes) -> str:
    """Return a short hash."""
    return hashlib.sha256(content).hexdigest()[:16]


def _policy() -> str:
    """Allow no other origin. The frame that shows a report inherits this, and so needs hashes."""
    from textkin.report.page import code_sources

    script, style = code_sources()
    return (
        f"default-src 'none'; script-src 'self' 'wasm-unsafe-eval' {script}; "
        f"style-src 'self' {style}; img-src 'self' blob: data:; connect-src 'self'; "
        "worker-src 'self' blob:; frame-src blob:; manifest-src 'self'; base-uri 'none'; "
        "form-action 'none'"
    )


@cache
def _page_folder() -> tuple[str, Files]:
    paths = {path.relative_to(_STATIC).as_posix(): path for path in _STATIC.rglob("*.*")}
    files = {name: path.read_bytes() for name, path in paths.items() if name not in _INLINED}
    files["sample.txt"] = (RUNTIME / "sample.txt").read_bytes()
    files["textkin.bin"] = packs.packed(packs.own_source())
    return _named_by_content(files)


@cache
def _runtime_folder() -> tuple[str, Files]:
    files = {p.name: p.read_bytes() for p in RUNTIME.iterdir() if p.suffix in _AS_THEY_ARE}
    files["jsQR-license.txt"] = (RUNTIME / "jsQR-license.txt").read_bytes()
    files["pyodide.bin"] = packs.compressed((RUNTIME / "pyodide.asm.wasm").read_bytes())
    files["numpy.bin"] = packs.packed(packs.wheel("numpy"))
    files["msgpack.bin"] = packs.packed(packs.wheel("msgpack"))
    files["words.bin"] = packs.packed(packs.table_heads())
    files["templates.bin"] = packs.packed(packs.installed("jinja2", "markupsafe"))
    files["qr.bin"] = packs.packed(packs.installed("segno"))
    files |= {f"languages/{code}.bin": table for code, table in packs.tables().items()}
    return _named_by_content(files)


def _named_by_content(files: Files) -> tuple[str, Files]:
    names = sorted(files)
    folder = "assets/" + digest(repr([(name, digest(files[name])) for name in names]).encode())
    return folder, {f"{folder}/{name}": files[name] for name in names}


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
