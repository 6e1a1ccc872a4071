"""Run the blocking client where nothing may block.

A request that has no answer yet ends the call. The page sends it, and calls again with all the
answers so far. So the page can cancel at any time, and stores what must be stored before it sends.
"""

import base64
import hashlib
from collections.abc import Mapping
from typing import Any

from textkin.client.http import Response


class Unanswered(BaseException):
    """The page has to send `request`, after a pause of ``after`` seconds, and then call again."""

    def __init__(self, request: dict[str, Any]) -> None:
        self.request = request


class Replay:
    """A client's `send` and `sleep`, from the `answers` that the page has collected."""

    def __init__(self) -> None:
        self.answers: Mapping[str, list[Any]] = {}
        self._last: dict[str, Any] = {}

    def send(
        self, method: str, url: str, headers: dict[str, str], body: bytes | None, timeout: float
    ) -> Response:
        """Return the answer to a request, if it has come."""
        key = hashlib.sha256(repr((method, url, headers)).encode() + (body or b"")).hexdigest()
        self._last = {"key": key, "method": method, "url": url, "headers": headers}
        self._last |= {"body": body and encode(body), "seconds": timeout}
        if key not in self.answers:
            raise Unanswered({**self._last, "after": 0})
        status, content, retry_after = self.answers[key]
        return Response(status, decode(content), retry_after)

    def sleep(self, seconds: float) -> None:
        """Have the last request repeated, as a client sleeps only before it does that."""
        raise Unanswered({**self._last, "after": max(seconds, 1)})


def encode(data: bytes) -> str:
    """Return bytes as the page holds them."""
    return base64.b64encode(data).decode()


def decode(text: str) -> bytes:
    """Undo `encode`. Other text is passed on as it is, for a file's reader to call damaged."""
    try:
        return base64.b64decode(text)
    except ValueError:
        return text.encode()
