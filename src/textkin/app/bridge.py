"""Join the worker's JavaScript to a `Session`: requests, libsodium, and calls as JSON."""

import json
from collections.abc import Callable
from typing import Any

from pyodide.ffi import to_js

from textkin.app.session import Session, Tell
from textkin.client import Client
from textkin.client.http import Response
from textkin.errors import TextkinError
from textkin.match.sodium import Sodium


class BrowserSodium(Sodium):
    """`Sodium` through sodium.js, which takes an operation's name and its inputs."""

    def __init__(self, operate: Callable[..., Any]) -> None:
        self._operate = operate

    def multiply_base(self, scalars: bytes) -> bytes:
        """Multiply the base point by each scalar."""
        return self._run("multiply_base", scalars)

    def multiply(self, scalars: bytes, points: bytes) -> bytes:
        """Multiply each point by its scalar."""
        return self._run("multiply", scalars, points)

    def accumulate(self, points: bytes) -> bytes:
        """Return the running sums."""
        return self._run("accumulate", points)

    def encrypt(self, message: bytes, header: bytes, nonce: bytes, key: bytes) -> bytes:
        """Return the ciphertext followed by its tag."""
        return self._run("encrypt", message, header, nonce, key)

    def decrypt(self, ciphertext: bytes, header: bytes, nonce: bytes, key: bytes) -> bytes:
        """Return the message."""
        return self._run("decrypt", ciphertext, header, nonce, key)

    def _run(self, operation: str, *inputs: bytes) -> bytes:
        return bytes(self._operate(operation, *map(to_js, inputs)).to_bytes())


def connect(
    address: str,
    request: Callable[..., Any],
    sleep: Callable[[float], None],
    operate: Callable[..., Any],
    post: Callable[[str], None],
) -> Callable[[int, str, str], None]:
    """Return the function that runs a numbered call from the page and posts its outcome."""

    def tell(event: str, value: object) -> None:
        post(json.dumps({"event": event, "value": value}))

    client = Client(address, send=_sender(request, tell), sleep=sleep)
    session = Session(client, BrowserSodium(operate), tell)

    def answer(call: int, method: str, options: str) -> None:
        try:
            outcome = {"value": getattr(session, method)(**json.loads(options))}
        except TextkinError as error:
            outcome = {"error": {"kind": type(error).__name__, "message": str(error)}}
        post(json.dumps({"id": call, **outcome}))

    return answer


def _sender(request: Callable[..., Any], tell: Tell) -> Callable[..., Response]:
    def send(
        method: str, url: str, headers: dict[str, str], body: bytes | None, timeout: float
    ) -> Response:
        answer = request(method, url, to_js([*headers.items()]), to_js(body), timeout)
        tell("connected", answer is not None)
        if answer is None:
            raise ConnectionError("no answer")
        status, content, retry_after = answer
        return Response(status, content.to_bytes(), retry_after)

    return send
