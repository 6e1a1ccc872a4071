"""Serve the phone page and everything that it loads."""

import re
from contextlib import suppress

from fastapi import FastAPI, HTTPException, Request, Response

from textkin.app.assets import Asset, MissingRuntime, find_asset, front_page

FOR_GOOD = "public, max-age=31536000, immutable"
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
# On every asset, since a worker obeys the policy of its own script and not that of the page.
_HEADERS = {
    "Content-Security-Policy": CONTENT_SECURITY_POLICY,
    "Cross-Origin-Embedder-Policy": "require-corp",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Vary": "Accept-Encoding",
}
_GZIP = re.compile(r"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)


def takes_gzip(request: Request) -> bool:
    """Say whether the answer may be compressed."""
    return bool(_GZIP.search(request.headers.get("Accept-Encoding", "")))


def add_page(app: FastAPI) -> None:
    """Add the page at ``/``, and its assets under addresses that change with their content."""

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    def page(request: Request) -> Response:
        try:
            return _respond(request, front_page(), caching="no-cache")
        except MissingRuntime as error:
            return Response(str(error), 503, media_type="text/plain")

    @app.get("/assets/{digest}/{name}", include_in_schema=False)
    def asset(request: Request, digest: str, name: str) -> Response:
        with suppress(MissingRuntime):
            if found := find_asset(digest, name):
                return _respond(request, found, caching=FOR_GOOD)
        raise HTTPException(404)


def _respond(request: Request, asset: Asset, *, caching: str) -> Response:
    headers = {**_HEADERS, "Cache-Control": caching, "ETag": f'W/"{asset.digest}"'}
    if asset.digest in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    if takes_gzip(request):
        headers["Content-Encoding"] = "gzip"
        return Response(asset.gzipped, headers=headers, media_type=asset.media_type)
    return Response(asset.content, headers=headers, media_type=asset.media_type)
