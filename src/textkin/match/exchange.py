"""The two rounds of a match, for either protocol and any transport."""

import hashlib
from typing import Protocol

from textkin.match.channel import Channel, Role
from textkin.match.errors import DamagedEnvelope
from textkin.match.invitation import Invitation, ProtocolName
from textkin.match.sodium import NativeSodium, Sodium


class Side(Protocol):
    """What a protocol puts into the envelopes of one match, and makes of the partner's."""

    offer: bytes

    def answer(self, offer: bytes) -> bytes:
        """Return the content of the reply to the partner's offer."""

    def score(self, reply: bytes) -> float:
        """Return the similarity, given the content of the partner's reply."""


class Entrant(Protocol):
    """What a person brings to a match: a `Profile` or a `PaperSignature`."""

    @property
    def protocol(self) -> ProtocolName:
        """The protocol that it is made for."""

    @property
    def basis(self) -> str:
        """What the partner's must be made with too."""

    def side(self, sodium: Sodium) -> Side:
        """Prepare for one match, with fresh keys."""


class Match:
    """One person's part in one match: bytes in, bytes out.

    Both send their `offer`, both send the `answer` to the offer they get, and both `finish` with
    the reply they get. Repeating a call with the same bytes gives the same result, so a
    transport may deliver twice. An envelope that does not open raises `DamagedEnvelope` and
    changes nothing.
    """

    def __init__(
        self, invitation: Invitation, role: Role, entrant: Entrant, sodium: Sodium | None
    ) -> None:
        invitation.require(entrant.protocol, entrant.basis)
        sodium = sodium or NativeSodium()
        self.invitation = invitation
        self.role = role
        self.mailbox = invitation.mailbox(entrant.basis)
        self._channel = Channel(invitation, entrant.basis, role, sodium)
        self._side = entrant.side(sodium)
        self.offer = self._channel.seal("offer", self._side.offer)
        self._answered = self._reply = self._finished = b""

    @classmethod
    def invite(cls, entrant: Entrant, *, sodium: Sodium | None = None) -> "Match":
        """Begin a match; give `invitation.code` to the partner, and to nobody else."""
        return cls(Invitation.new(entrant.protocol, entrant.basis), "inviter", entrant, sodium)

    @classmethod
    def join(cls, code: str, entrant: Entrant, *, sodium: Sodium | None = None) -> "Match":
        """Take the other part in the match that an invitation's code stands for."""
        return cls(Invitation.from_code(code), "joiner", entrant, sodium)

    def answer(self, offer: bytes) -> bytes:
        """Return the reply to the partner's offer. Only one offer is ever answered."""
        content, name = self._channel.open("offer", offer), _hash(offer)
        if not self._answered:
            reply = name + _hash(self.offer) + self._side.answer(content)
            self._answered, self._reply = name, self._channel.seal("reply", reply)
        elif name != self._answered:
            raise DamagedEnvelope("A second offer came for one invitation", "start a new match")
        return self._reply

    def finish(self, reply: bytes) -> float:
        """Return the similarity, from 0 to 1. Tell the partner neither it nor whether this failed.

        The reply has to name both offers, so that of two people who accept one invitation, only
        the one who was answered can complete the match.
        """
        content = self._channel.open("reply", reply)
        offers = _hash(self.offer) + self._answered
        if not self._answered or not content.startswith(offers):
            raise DamagedEnvelope("A reply came early or for another offer", "start a new match")
        if self._finished not in (b"", reply):
            raise DamagedEnvelope("A second reply came for one offer", "start a new match")
        self._finished = reply
        return self._side.score(content.removeprefix(offers))


def _hash(envelope: bytes) -> bytes:
    return hashlib.blake2b(envelope, digest_size=32).digest()
