"""All that a match asks of libsodium, in batches, because a browser pays for every call."""

from collections.abc import Callable
from functools import wraps
from itertools import accumulate
from typing import Protocol

ITEM = 32
"""The bytes in a point or a scalar."""


class Sodium(Protocol):
    """Ed25519 group operations and XChaCha20-Poly1305.

    Points and scalars come and go as `ITEM`-byte items, concatenated. Where libsodium refuses
    any of its input, the result is empty.
    """

    def multiply_base(self, scalars: bytes) -> bytes:
        """Apply ``crypto_scalarmult_ed25519_base_noclamp`` to each scalar."""

    def multiply(self, scalars: bytes, points: bytes) -> bytes:
        """Apply ``crypto_scalarmult_ed25519_noclamp``, which validates points, pair by pair."""

    def accumulate(self, points: bytes) -> bytes:
        """Return the running sums by ``crypto_core_ed25519_add``, which takes any curve point."""

    def encrypt(self, message: bytes, header: bytes, nonce: bytes, key: bytes) -> bytes:
        """Encrypt `message`, and authenticate it together with `header`."""

    def decrypt(self, ciphertext: bytes, header: bytes, nonce: bytes, key: bytes) -> bytes:
        """Undo `encrypt`."""


def items(data: bytes) -> list[bytes]:
    """Cut concatenated points or scalars apart."""
    return [data[start : start + ITEM] for start in range(0, len(data), ITEM)]


def _empty_if_refused(method: Callable[..., bytes]) -> Callable[..., bytes]:
    @wraps(method)
    def call(*arguments: object) -> bytes:
        from nacl.exceptions import CryptoError

        try:
            return method(*arguments)
        except CryptoError:
            return b""

    return call


class NativeSodium(Sodium):
    """`Sodium` through PyNaCl."""

    def __init__(self) -> None:
        from nacl import bindings

        self._nacl = bindings

    @_empty_if_refused
    def multiply_base(self, scalars: bytes) -> bytes:
        """Multiply the base point by each scalar."""
        return b"".join(map(self._nacl.crypto_scalarmult_ed25519_base_noclamp, items(scalars)))

    @_empty_if_refused
    def multiply(self, scalars: bytes, points: bytes) -> bytes:
        """Multiply each point by its scalar."""
        multiply = self._nacl.crypto_scalarmult_ed25519_noclamp
        return b"".join(map(multiply, items(scalars), items(points)))

    @_empty_if_refused
    def accumulate(self, points: bytes) -> bytes:
        """Return the running sums."""
        sums = accumulate(items(points), self._nacl.crypto_core_ed25519_add)
        return b"".join(sums)

    def encrypt(self, message: bytes, header: bytes, nonce: bytes, key: bytes) -> bytes:
        """Return the ciphertext followed by its tag."""
        return self._nacl.crypto_aead_xchacha20poly1305_ietf_encrypt(message, header, nonce, key)

    @_empty_if_refused
    def decrypt(self, ciphertext: bytes, header: bytes, nonce: bytes, key: bytes) -> bytes:
        """Return the message."""
        return self._nacl.crypto_aead_xchacha20poly1305_ietf_decrypt(ciphertext, header, nonce, key)
