"""What every request passes: size and rate limits on the way in, headers on the way out."""

import asyncio
import time

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from textkin.server.limits import Limits
from textkin.server.metrics import Metrics
from textkin.server.refusals import Refusal
from textkin.server.settings import MAX_ENVELOPE_BYTES, MAX_VOCABULARY_BYTES

_UPLOAD_SECONDS = 120
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
# People use their own copy of the app with any relay. No request carries a cookie, so a page can
# do here only what anyone can. The paper's backend takes words, and only from this server's page.
_FOR_ANY_PAGE = ("/v1/info", "/v1/lexicons/", "/v1/mailboxes/")
_CROSS_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "Retry-After"}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, PUT, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Cache-Control, Content-Type, Pragma",
    "Access-Control-Max-Age": "7200",
}


class Gate:
    """ASGI middleware. A body that is declared too large is refused before any of it is read."""

    def __init__(self, app: ASGIApp, limits: Limits, metrics: Metrics) -> None:
        self._app, self._limits, self._metrics = app, limits, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Handle one request."""
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        start, status = time.monotonic(), 0
        is_open = scope["path"].startswith(_FOR_ANY_PAGE)

        async def reply(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                headers = MutableHeaders(scope=message)
                for name, value in (_HEADERS | _CROSS_ORIGIN if is_open else _HEADERS).items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            if is_open and scope["method"] == "OPTIONS" and "origin" in Headers(scope=scope):
                await Response(status_code=204, headers=_PREFLIGHT)(scope, receive, reply)
            else:
                await self._app(scope, self._admit(scope, receive), reply)
        except Refusal as refusal:
            await refusal.response()(scope, receive, reply)
        except ClientDisconnect:
            status = 499  # As nginx counts it.
        except asyncio.CancelledError:
            # A stopping server cancels the requests that outlast its patience.
            if not status:
                await Refusal("stopping", retry_after=1).response()(scope, receive, reply)
        finally:
            route = getattr(scope.get("route"), "name", "none")
            self._metrics.observe(route, status or 500, time.monotonic() - start)

    def _admit(self, scope: Scope, receive: Receive) -> Receive:
        if not scope["path"].startswith("/v1/"):
            room = 0
        else:
            self._limits.requests.spend(scope)
            is_vocabulary = scope["path"].endswith("/vocabulary")
            room = MAX_VOCABULARY_BYTES if is_vocabulary else MAX_ENVELOPE_BYTES
        if int(Headers(scope=scope).get("content-length", 0)) > room:
            raise Refusal("too_large")
        deadline = asyncio.get_running_loop().time() + _UPLOAD_SECONDS

        async def limited() -> Message:
            nonlocal room
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise Refusal("too_slow") from None
            size = len(message.get("body", b""))
            room -= size
            if room < 0:
                raise Refusal("too_large")
            self._limits.uploads.spend(scope, size)
            return message

        # The page's files are streamed while `receive` only listens for the client to go.
        return limited if room else receive
