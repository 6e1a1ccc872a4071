"""Requests through httpx, wherever there are sockets."""

import httpx

from textkin.client.http import Response, is_local
from textkin.errors import InvalidValue
from textkin.match.errors import ServerRefused

MAX_ANSWER_BYTES = 32 << 20


class HttpxSend:
    """A `Send` for one server, which keeps its connection open and follows no redirect."""

    def __init__(self, address: str) -> None:
        # Loading the certificates takes a while, and plain HTTP has none to verify.
        secure = not address.lower().startswith("http://")
        try:
            self._client = httpx.Client(verify=secure, trust_env=secure or not is_local(address))
        except (ImportError, ValueError, httpx.InvalidURL) as error:
            raise InvalidValue(
                "Your proxy settings cannot be used",
                "name an HTTP proxy in HTTPS_PROXY, and unset ALL_PROXY",
            ) from error

    def __call__(
        self, method: str, url: str, headers: dict[str, str], body: bytes | None, timeout: float
    ) -> Response:
        """Send one request."""
        limits = httpx.Timeout(timeout, connect=min(timeout, 10))
        content = bytearray()
        try:
            with self._client.stream(
                method, url, headers=headers, content=body, timeout=limits
            ) as answer:
                for piece in answer.iter_bytes():
                    content += piece
                    if len(content) > MAX_ANSWER_BYTES:
                        raise ServerRefused(
                            f"The server's answer is over {MAX_ANSWER_BYTES >> 20} MB, which no "
                            "textkin server sends",
                            "check the address",
                        )
        except httpx.RequestError as error:
            raise ConnectionError(str(error) or type(error).__name__) from error
        except (httpx.InvalidURL, UnicodeError) as error:
            raise InvalidValue("The server's address is not a valid URL", "correct it") from error
        return Response(answer.status_code, bytes(content), answer.headers.get("Retry-After"))

    def close(self) -> None:
        """Drop the connection."""
        self._client.close()
