"""Serve the browser app, with this server as its relay."""

import re
from functools import cache
from pathlib import PurePosixPath

from fastapi import FastAPI, HTTPException, Request, Response

from textkin.app.assets import FRONT_PAGE, MissingRuntime, Site, build_site, digest
from textkin.app.packs import compressed

FOR_GOOD = "public, max-age=31536000, immutable"

_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Vary": "Accept-Encoding",
}
# Python's `mimetypes` asks the Windows registry, which may call a script plain text.
_TEXT_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".mjs": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
}
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


def takes_gzip(request: Request) -> bool:
    """Say whether the answer may be compressed."""
    return bool(_GZIP.search(request.headers.get("Accept-Encoding", "")))


def add_page(app: FastAPI) -> None:
    """Add the app at ``/``, and its assets under addresses that change with their content."""

    def respond(request: Request) -> Response:
        name = request.url.path.removeprefix(request.scope["root_path"]).lstrip("/") or FRONT_PAGE
        try:
            if name not in _site().files:
                raise HTTPException(404)
        except MissingRuntime as error:
            return Response(str(error), 503, media_type="text/plain")
        return _respond(request, name)

    for path in ("/", "/manifest.json", "/service-worker.js", "/assets/{name:path}"):
        app.add_api_route(path, respond, methods=["GET", "HEAD"], include_in_schema=False)


@cache
def _site() -> Site:
    return build_site(relay=".")


@cache
def _prepared(name: str, gzipped: bool) -> tuple[bytes, str]:
    content = _site().files[name]
    return compressed(content) if gzipped else content, digest(content)


def _respond(request: Request, name: str) -> Response:
    path = PurePosixPath(name)
    gzipped = path.suffix in _TEXT_TYPES and takes_gzip(request)
    content, tag = _prepared(name, gzipped)
    # A worker obeys its own script's policy. The courier holds no message, and reaches any relay.
    policy = f"{_site().policy}; frame-ancestors 'self'"
    if path.name == "courier.js":
        policy = policy.replace("connect-src 'self'", "connect-src *")
    caching = FOR_GOOD if name.startswith("assets/") else "no-cache"
    headers = {"Content-Security-Policy": policy, "Cache-Control": caching, "ETag": f'W/"{tag}"'}
    headers |= _HEADERS
    if tag in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    if gzipped:
        headers["Content-Encoding"] = "gzip"
    other = "image/png" if path.suffix == ".png" else "application/octet-stream"
    return Response(content, headers=headers, media_type=_TEXT_TYPES.get(path.suffix, other))
