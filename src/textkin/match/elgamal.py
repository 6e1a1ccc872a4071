"""The dot product of two integer vectors under exponential ElGamal.

With base point G and key k, the value x is encrypted as (A, B) = (rG, (rk + x)G), so that
B - kA = xG. Every point that comes from a partner is multiplied before anything else is done
with it, and multiplication is where libsodium checks that it is in the prime-order group.
"""

import secrets
from collections.abc import Iterable, Sequence

from textkin.match.errors import DamagedEnvelope
from textkin.match.sodium import ITEM, Sodium, items
from textkin.words.profile import SCALE

ORDER = 2**252 + 27742317777372353535851937790883648493
SHIFT = SCALE + 1
"""Added to each of the evaluator's values, because libsodium refuses to multiply by zero."""

_BABY_STEPS = 1536
_GIANT_STEPS = 1502
REACH = _BABY_STEPS * _GIANT_STEPS // 2
"""Decryption finds a dot product that is smaller than this in size, about 1.1 * 2**20."""


class EncryptedVector:
    """A vector under a fresh key, and the means to decrypt one dot product with it.

    `public` is the public key kG, then every A, then every B.
    """

    def __init__(self, values: Sequence[int], sodium: Sodium) -> None:
        self._sodium = sodium
        self._key = _random_scalar()
        self._sum = sum(values)
        masks = [_random_scalar() for _ in values]
        masked = (mask * self._key + value for mask, value in zip(masks, values, strict=True))
        self.public = sodium.multiply_base(_scalars([self._key, *masks, *masked]))
        self._base, self._stride = items(sodium.multiply_base(_scalars([1, -_BABY_STEPS])))
        multiples = items(sodium.accumulate(self._base * _BABY_STEPS))
        self._logarithms = {point: count for count, point in enumerate(multiples, start=1)}

    def decrypt(self, product: bytes) -> int:
        """Return the dot product in what `evaluate` returned, in the same steps for every value."""
        # REACH is no multiple of SHIFT, so the last scalar is never zero.
        scalars = [-self._key, 1, REACH - SHIFT * self._sum]
        start = _combine(scalars, product + self._base, self._sodium)
        walk = items(self._sodium.accumulate(start + self._stride * (_GIANT_STEPS - 1)))
        found = [
            step * _BABY_STEPS + self._logarithms[point] - REACH
            for step, point in enumerate(walk)
            if point in self._logarithms
        ]
        if not found:
            raise DamagedEnvelope("Your partner's reply holds no score", "start a new match")
        return found[0]


def evaluate(public: bytes, values: Sequence[int], sodium: Sodium) -> bytes:
    """Return (A, B) for the dot product of `values` with an `EncryptedVector`'s `public`.

    A fresh encryption of zero is added, without which A would let the key's owner test guesses
    at `values`.
    """
    middle = ITEM * (1 + len(values))
    key, firsts, seconds = public[:ITEM], public[ITEM:middle], public[middle:]
    scalars = [_random_scalar(), *(value + SHIFT for value in values)]
    base = sodium.multiply_base(_scalars([1]))
    return _combine(scalars, base + firsts, sodium) + _combine(scalars, key + seconds, sodium)


def _combine(scalars: Sequence[int], points: bytes, sodium: Sodium) -> bytes:
    terms = len(points) == ITEM * len(scalars) and sodium.multiply(_scalars(scalars), points)
    if not terms:
        raise DamagedEnvelope("Your partner sent an invalid curve point", "start a new match")
    return sodium.accumulate(terms)[-ITEM:]


def _scalars(numbers: Iterable[int]) -> bytes:
    return b"".join((number % ORDER).to_bytes(ITEM, "little") for number in numbers)


def _random_scalar() -> int:
    return 1 + secrets.randbelow(ORDER - 1)
