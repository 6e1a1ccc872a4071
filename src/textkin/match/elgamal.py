"""The dot product of two integer vectors under exponential ElGamal.

With base point G and key k, the value x is encrypted as (A, B) = (rG, (rk + x)G), so that
B - kA = xG. libsodium adds points six times faster than it multiplies them, but does not check
then that they are in the prime-order group. So a sum of a partner's points is taken eight times,
which removes any part outside the group.
"""

import hashlib
import math
import secrets
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from textkin.match.errors import DamagedEnvelope
from textkin.match.sodium import ITEM, Sodium, items

ORDER = 2**252 + 27742317777372353535851937790883648493

_COFACTOR = 8
_IDENTITY = (1).to_bytes(ITEM, "little")


@dataclass(frozen=True)
class DotProduct:
    """The scheme for values of at most `limit` in size, and products of at most `reach`.

    Each step does the same curve operations whatever the values are.
    """

    limit: int
    reach: int

    def encrypt(self, values: Sequence[int], key: bytes, sodium: Sodium) -> bytes:
        """Return the public key kG, then every A, then every B."""
        k = _key_scalar(key)
        masks = [_random_scalar() for _ in values]
        masked = (mask * k + value for mask, value in zip(masks, values, strict=True))
        return sodium.multiply_base(_scalars([k, *masks, *masked]))

    def evaluate(self, public: bytes, values: Sequence[int], sodium: Sodium) -> bytes:
        """Return (A, B) for the dot product of `values` with what `encrypt` returned.

        A fresh encryption of zero is added, without which A would let the key's owner test
        guesses at `values`.
        """
        key, *points = items(public)
        blinding = _scalars([_random_scalar()])
        zero = sodium.multiply_base(blinding), _valid(sodium.multiply(blinding, key))
        halves = points[: len(values)], points[len(values) :]
        return b"".join(
            _sum(start + self._weighted(half, values, sodium) * _COFACTOR, sodium)
            for start, half in zip(zero, halves, strict=True)
        )

    def decrypt(self, product: bytes, values: Sequence[int], key: bytes, sodium: Sodium) -> int:
        """Return the dot product with `values` in what `evaluate` returned."""
        steps = math.isqrt(2 * self.reach) + 1
        # An odd shift and an even limit keep the last scalar from zero, which libsodium refuses.
        shift = (self.reach + 1) | 1
        multiples = [1, -steps, shift - self.limit * sum(values)]
        unit, stride, offset = items(
            sodium.multiply_base(_scalars(_COFACTOR * multiple for multiple in multiples))
        )
        terms = _valid(sodium.multiply(_scalars([-_key_scalar(key), 1]), product))
        small = {point: at + 1 for at, point in enumerate(items(sodium.accumulate(unit * steps)))}
        walk = items(sodium.accumulate(_sum(terms + offset, sodium) + stride * steps))
        found = [at * steps + small[p] - shift for at, p in enumerate(walk) if p in small]
        if not found or abs(found[0]) > self.reach:
            raise DamagedEnvelope("Your partner's reply holds no score", "start a new match")
        return found[0]

    def _weighted(self, points: Sequence[bytes], values: Sequence[int], sodium: Sodium) -> bytes:
        """Return the sum of (value + limit) * point: of the points above each level in turn."""
        falling = sorted(range(len(values)), key=lambda at: -values[at])
        sums = items(_valid(sodium.accumulate(_IDENTITY + b"".join(points[i] for i in falling))))
        depths = [-values[at] for at in falling]
        levels = range(-self.limit, self.limit)
        return _sum(b"".join(sums[bisect_right(depths, level)] for level in levels), sodium)


def _sum(points: bytes, sodium: Sodium) -> bytes:
    return sodium.accumulate(points)[-ITEM:]


def _valid(points: bytes) -> bytes:
    if not points:
        raise DamagedEnvelope("Your partner sent an invalid curve point", "start a new match")
    return points


def _scalars(numbers: Iterable[int]) -> bytes:
    return b"".join((number % ORDER).to_bytes(ITEM, "little") for number in numbers)


def _key_scalar(key: bytes) -> int:
    return 1 + int.from_bytes(hashlib.blake2b(key).digest(), "little") % (ORDER - 1)


def _random_scalar() -> int:
    return 1 + secrets.randbelow(ORDER - 1)
