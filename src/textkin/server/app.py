"""One worker's web application."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from textkin import __version__
from textkin.server import about, accounts, mailboxes, paper, relay
from textkin.server.database import Database
from textkin.server.gate import Gate
from textkin.server.limits import Limits
from textkin.server.metrics import Metrics
from textkin.server.page import add_page
from textkin.server.refusals import Refusal, described
from textkin.server.settings import PaperSettings
from textkin.server.site import Site
from textkin.server.storage import Storage
from textkin.server.waiting import WaitingRoom

_TIDY_SECONDS = 30
_ANYWHERE = described(
    "malformed", "not_found", "too_slow", "too_large", "invalid", "rate_limited", "unavailable"
)


def create_app(site: Site, *, public_url: str | None = None) -> FastAPI:
    """Put together the relay, the page and, if the site has one, the paper's backend."""
    database = Database(site.database)
    storage, limits, metrics = Storage(database), Limits(site.relay.rate_limit), Metrics()
    room = WaitingRoom(storage)
    # Vocabularies expire also on a server that no longer offers the paper's protocol.
    rules = site.paper or PaperSettings()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with database, closing(storage):
            async with asyncio.TaskGroup() as group:
                chores = [*map(group.create_task, (room.watch(), _tidy(storage, limits, rules)))]
                yield
                for chore in chores:
                    chore.cancel()

    app = FastAPI(
        title="textkin",
        summary="A relay for sealed envelopes, a public lexicon, and the affinity paper's backend.",
        version=__version__,
        lifespan=lifespan,
        responses=_ANYWHERE,
        exception_handlers={HTTPException: _refuse, RequestValidationError: _refuse_invalid},
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        # FastAPI's documentation pages load scripts from other sites, and its traces hold URLs.
        docs_url=None,
        redoc_url=None,
        telemetry={"exclude": lambda scope: True, "auto_configure": False},
    )
    app.add_middleware(Gate, limits=limits, metrics=metrics)
    app.state.lexicon, app.state.public_url, app.state.metrics = site.lexicon, public_url, metrics
    app.state.relay = relay.Relay(site.relay, storage, room, limits)
    app.state.backend = None
    app.include_router(relay.routes)
    app.include_router(about.routes)
    if site.paper and site.embedding:
        app.state.backend = paper.Backend(site.paper, storage, site.embedding, limits)
        app.include_router(paper.routes)
    add_page(app)
    return app


async def _tidy(storage: Storage, limits: Limits, rules: PaperSettings) -> None:
    erase_accounts = partial(storage.write, accounts.erase_expired, rules)
    while True:
        limits.forget_idle()
        with suppress(Refusal):
            while await storage.write(mailboxes.erase_expired):
                pass
            while await paper.mending(storage, rules, erase_accounts):
                pass
            await storage.empty_journal()
        await asyncio.sleep(_TIDY_SECONDS)


async def _refuse(request: Request, error: HTTPException) -> Response:
    if isinstance(error, Refusal):
        return error.response()
    code = {404: "not_found", 405: "wrong_method"}.get(error.status_code, "malformed")
    response = Refusal(code).response()
    response.headers.update(error.headers or {})
    return response


async def _refuse_invalid(request: Request, error: RequestValidationError) -> Response:
    # FastAPI's own answer would repeat the input, which may be someone's words.
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    message = f"The request is not valid at {place} ({first['msg']}): see /openapi.json."
    return Refusal("invalid", message=message).response()
