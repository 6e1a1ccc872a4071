"""The private protocol: each side learns the dot product of two profiles and nothing else."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from textkin.errors import InvalidValue
from textkin.match.elgamal import REACH, EncryptedVector, evaluate
from textkin.match.invitation import ProtocolName
from textkin.match.sodium import Sodium
from textkin.saved import SavedFormat
from textkin.words.lexicon import Lexicon
from textkin.words.profile import BUCKETS, SCALE, match_profile, similarity_of

_FORMAT = SavedFormat("profile", 1)


@dataclass(frozen=True)
class Profile:
    """A person's word use as `BUCKETS` integers, and the digest of the lexicon behind them.

    It leaves the device only under encryption. In the clear it gives away many of their words.
    """

    protocol: ClassVar[ProtocolName] = "private"
    values: tuple[int, ...] = field(repr=False)
    basis: str

    def __post_init__(self) -> None:
        sound = all(type(value) is int and abs(value) <= SCALE for value in self.values)
        if not sound or len(self.values) != BUCKETS or math.hypot(*self.values) ** 2 >= REACH:
            raise InvalidValue(
                f"A profile is {BUCKETS} integers whose vector is about {SCALE} long",
                "make it with Profile.of",
            )

    @classmethod
    def of(cls, bag: Mapping[str, int], lexicon: Lexicon) -> "Profile":
        """Profile a bag of words; raises `TooLittleText` or `WrongLanguage`."""
        return cls(tuple(match_profile(bag, lexicon)), lexicon.digest)

    def to_bytes(self) -> bytes:
        """Return the profile as a file to keep on the device."""
        return _FORMAT.pack({"lexicon": self.basis, "values": self.values}, {})

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The saved profile") -> "Profile":
        """Read what `to_bytes` wrote; errors call it `name`."""
        with _FORMAT.unpack(data, name) as (header, _):
            return cls(tuple(header["values"]), str(header["lexicon"]))

    def side(self, sodium: Sodium) -> "_PrivateSide":
        """Encrypt the profile under a fresh key."""
        return _PrivateSide(self.values, sodium)


class _PrivateSide:
    def __init__(self, values: tuple[int, ...], sodium: Sodium) -> None:
        self._values = values
        self._sodium = sodium
        self._encrypted = EncryptedVector(values, sodium)
        self.offer = self._encrypted.public

    def answer(self, offer: bytes) -> bytes:
        return evaluate(offer, self._values, self._sodium)

    def score(self, reply: bytes) -> float:
        return similarity_of(self._encrypted.decrypt(reply))
