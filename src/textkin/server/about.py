"""What anyone may ask of a server: what it offers, its lexicon, its health and its metrics."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from textkin import __version__
from textkin.server import frequencies, mailboxes
from textkin.server.page import FOR_GOOD, takes_gzip
from textkin.server.paper import PaperInfo
from textkin.server.refusals import Refusal, described
from textkin.server.relay import BINARY, ThisRelay
from textkin.server.settings import MAX_ENVELOPE_BYTES

routes = APIRouter(tags=["server"])


@dataclass(frozen=True)
class Info:
    """Links start with `public_url`, or else with the URL that the client reached."""

    version: str
    protocols: list[Literal["private", "paper"]]
    public_url: str | None
    language: str
    lexicon: str
    max_envelope_bytes: int
    paper: PaperInfo | None


@routes.get("/v1/info")
async def info(request: Request) -> Info:
    """Learn the server's protocols, its lexicon's digest and its limits."""
    state = request.app.state
    return Info(
        version=__version__,
        protocols=["private", "paper"] if state.backend else ["private"],
        public_url=state.public_url,
        language=state.lexicon.language,
        lexicon=state.lexicon.digest,
        max_envelope_bytes=MAX_ENVELOPE_BYTES,
        paper=await state.backend.info() if state.backend else None,
    )


@routes.get(
    "/v1/lexicons/{digest}",
    response_class=Response,
    responses={200: {"content": {BINARY: {}}}, **described("unknown_lexicon")},
)
async def lexicon(digest: str, request: Request) -> Response:
    """Download the lexicon: the same bytes for everyone, to be cached for good."""
    public = request.app.state.lexicon
    if digest != public.digest:
        raise Refusal("unknown_lexicon")
    headers = {"Cache-Control": FOR_GOOD, "Vary": "Accept-Encoding"}
    if takes_gzip(request):
        return Response(public.gzipped, 200, {**headers, "Content-Encoding": "gzip"}, BINARY)
    return Response(public.plain, 200, headers, BINARY)


@routes.get("/health")
async def health(relay: ThisRelay) -> dict[str, str]:
    """Answer 200 when the server is ready and its database answers."""
    await relay.storage.read(mailboxes.revisions, [])
    return {"status": "ok"}


@routes.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
async def metrics(relay: ThisRelay, request: Request) -> Response:
    """Report to Prometheus, during a database outage too."""
    gauges = {"database_up": 0}
    with suppress(Refusal):
        gauges["mailboxes"] = await relay.storage.read(mailboxes.count)
        if request.app.state.backend:
            gauges["users"] = (await relay.storage.read(frequencies.read_totals)).published_users
        gauges["database_up"] = 1
    return Response(request.app.state.metrics.report(gauges), media_type=CONTENT_TYPE_LATEST)
