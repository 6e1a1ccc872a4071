"""Requests to a textkin server, with retries, over whatever can send one."""

import ipaddress
import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import urlsplit

from textkin.errors import InvalidValue, TextkinError
from textkin.match import errors

REQUEST_SECONDS = 30.0
FIRST_CONTACT_SECONDS = 2.0
RETRY_SECONDS = 60.0

# Links and servers supply addresses, which end up in terminals, QR codes and commands to paste.
_ADDRESS = re.compile(r"(?i)https?://[\w.~%+@:/\[\]-]{1,250}")
_TRANSIENT = (429, 502, 503, 504)
_WRONG_SHAPE = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
_REFUSALS: dict[str, tuple[type[errors.MatchFailed], str]] = {
    "expired": (errors.LinkExpired, "This invitation has expired: start a new match."),
    "used": (errors.LinkUsed, "This invitation has been used already: ask for a new one."),
    "partner_left": (errors.PartnerLeft, "Your partner has left: start a new match."),
    "closed_link": (errors.LinkUsed, "This invitation was used or withdrawn: ask for a new one."),
    "closed": (errors.MatchFailed, "You have left this match: start a new one."),
    "unauthorized": (errors.UnknownAccount, "The server has lost your account: try again."),
}


class Response(NamedTuple):
    """An HTTP answer, its body decompressed, with its ``Retry-After`` header."""

    status: int
    body: bytes
    retry_after: str | None = None


Send = Callable[[str, str, dict[str, str], bytes | None, float], Response]
"""Takes method, URL, headers, body and seconds to wait; raises ConnectionError for no answer."""


def refusal(code: str) -> errors.MatchFailed:
    """Return the error for one of the API's codes that a user meets in normal use."""
    kind, sentence = _REFUSALS[code]
    return kind(sentence)


def is_address(url: str) -> bool:
    """Say whether a URL is a host, with perhaps a port and a plain path, and no more."""
    try:
        parts = urlsplit(url)
        has_place = bool(parts.hostname) and parts.username is None and parts.port != 0
    except ValueError:
        return False
    return has_place and bool(_ADDRESS.fullmatch(url))


def server_address(url: str) -> str:
    """Return a server's address without its last slash, or refuse it."""
    address = url.strip().rstrip("/")
    if not is_address(address):
        raise InvalidValue(
            "The server's address has to look like https://example.org", "correct it"
        )
    return address


def is_local(address: str) -> bool:
    """Say whether requests to an address stay on this machine."""
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Connection:
    """One server. All of its API is safe to repeat, so every request is retried alike."""

    def __init__(self, address: str, send: Send, sleep: Callable[[float], None]) -> None:
        self.address = address
        self.send = send
        self.sleep = sleep
        self._retry_seconds = FIRST_CONTACT_SECONDS  # A wrong address should fail soon.

    def prepare(self, path: str, token: str | None) -> tuple[str, dict[str, str]]:
        """Return a request's URL and headers."""
        return f"{self.address}/v1/{path}", {"Authorization": f"Bearer {token}"} if token else {}

    def request(
        self,
        method: str,
        path: str,
        body: bytes | dict[str, list[str]] | None = None,
        *,
        token: str | None = None,
        wait: float = 0,
    ) -> bytes:
        """Return the body of a successful answer, which may take `wait` seconds longer to come."""
        url, headers = self.prepare(path, token)
        if isinstance(body, dict):
            body = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode()
            headers["Content-Type"] = "application/json"
        elif body is not None:
            headers["Content-Type"] = "application/octet-stream"
        pause, deadline = 0.1, None
        while True:
            try:
                response = self.send(method, url, headers, body, REQUEST_SECONDS + wait)
            except ConnectionError as error:
                trouble, asked = f"cannot be reached ({error})", 0
            else:
                self._retry_seconds = RETRY_SECONDS
                if self._is_final(response):
                    return response.body
                trouble = f"is busy or down (HTTP {response.status})"
                after = response.retry_after or ""
                asked = int(after) if re.fullmatch("[0-9]{1,9}", after) else 0
            deadline = deadline or time.monotonic() + self._retry_seconds
            if time.monotonic() + max(pause, asked) > deadline:
                raise errors.ServerUnreachable(
                    f"{self.address} {trouble}",
                    "check the address and your connection, then try again",
                )
            self.sleep(max(pause, asked))
            pause = min(2 * pause, 4)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Report an answer of the wrong shape, met inside the block, as the server's fault."""
        try:
            yield
        except TextkinError:
            raise
        except _WRONG_SHAPE as error:
            raise errors.ServerRefused(
                f"{self.address} does not answer as a textkin server does: check the address."
            ) from error

    def _is_final(self, response: Response) -> bool:
        """Return True for success and False if a retry may help; raise any other refusal."""
        if 200 <= response.status < 300:
            return True
        try:
            said = json.loads(response.body)
            # Quoted and on one line, so that it cannot pass for textkin's own words.
            words = "".join(filter(str.isprintable, said["message"][:300]))
            code, message = str(said["error"]), f"refused, saying “{words}”"
        except _WRONG_SHAPE:
            code = ""
            message = f"answered HTTP {response.status}: check that it is a textkin server."
        if code in _REFUSALS:
            raise refusal(code)
        if response.status in _TRANSIENT and code != "quota_exceeded":
            return False
        raise errors.ServerRefused(f"{self.address} {message}")
