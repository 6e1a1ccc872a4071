"""Serve the phone page and everything that it loads."""

from contextlib import suppress

from fastapi import FastAPI, HTTPException, Request, Response

from textkin.web.assets import Asset, MissingRuntime, find_asset, front_page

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
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept-Encoding",
}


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
                return _respond(request, found, caching="public, max-age=31536000, immutable")
        raise HTTPException(404)


def _respond(request: Request, asset: Asset, *, caching: str) -> Response:
    headers = {**_HEADERS, "Cache-Control": caching, "ETag": f'W/"{asset.digest}"'}
    if asset.digest in request.headers.get("If-None-Match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return Response(asset.gzipped, headers=headers, media_type=asset.media_type)
    return Response(asset.content, headers=headers, media_type=asset.media_type)
