"""libsodium.js in PyNaCl's place."""

from collections.abc import Callable
from typing import Any

from pyodide.ffi import to_js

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
