"""The two rounds of a match, for either protocol and any transport."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import replace

from textkin.match.channel import Channel, Role, damaged
from textkin.match.errors import DamagedEnvelope
from textkin.match.invitation import Invitation, mask_of, measures_in
from textkin.match.measures import ANSWER_SIZE, Entrant, Measure
from textkin.match.paper import SIGNATURE_OFFER_SIZE, PaperSignature
from textkin.match.private import Profile, StyleVector, SubjectVector
from textkin.match.scores import MatchScore
from textkin.match.sodium import NativeSodium, Sodium

OFFER_SIZES: dict[Measure, int] = {
    "style": StyleVector.offer_size(),
    "subjects": SubjectVector.offer_size(),
    "paper": SIGNATURE_OFFER_SIZE,
}


class Match:
    """One person's part in one match: bytes in, bytes out.

    Both send their `offer`, both send the `answer` to the offer they get, and both `finish` with
    the reply they get. Only what both entrants hold is compared. Repeating a call with the same
    bytes gives the same result, so a transport may deliver twice. An envelope that does not open
    raises `DamagedEnvelope` and changes nothing.
    """

    def __init__(
        self,
        invitation: Invitation,
        role: Role,
        entrant: Entrant,
        sodium: Sodium | None,
        earlier: Mapping[str, bytes] | None = None,
    ) -> None:
        self.invitation = invitation
        self.role = role
        self.measures = invitation.agree(_bases(entrant))
        self.scores: dict[Measure, MatchScore] = {}
        """What `finish` found, for each measure that both chose."""
        self._entrant = entrant
        self._sodium = sodium or NativeSodium()
        self._channel = Channel(invitation, role, self._sodium)
        state = earlier or {"key": secrets.token_bytes(32)}
        self._key = state["key"]
        self.offer = state.get("offer") or self._seal_offer()
        self._answered = state.get("answered", b"")
        self.reply = state.get("reply", b"")
        """What `answer` returned, once it has."""
        self._finished = state.get("finished", b"")

    @classmethod
    def invite(cls, entrant: Entrant, *, sodium: Sodium | None = None) -> "Match":
        """Begin a match; give `invitation.code` to the partner, and to nobody else."""
        return cls(Invitation.new(_bases(entrant)), "inviter", entrant, sodium)

    @classmethod
    def join(cls, code: str, entrant: Entrant, *, sodium: Sodium | None = None) -> "Match":
        """Take the other part in the match that an invitation's code stands for."""
        return cls(Invitation.from_code(code), "joiner", entrant, sodium)

    @classmethod
    def from_state(cls, state: Mapping[str, bytes], *, sodium: Sodium | None = None) -> "Match":
        """Carry on from the latest `state`."""
        invitation = Invitation.from_code(state["code"].decode())
        entrant: Entrant
        if invitation.protocol == "paper":
            signature = PaperSignature.from_bytes(state["entrant"])
            entrant = replace(signature, amount=state["amount"][0])
        else:
            entrant = Profile.from_bytes(state["entrant"])
        role: Role = "inviter" if state["role"] == b"inviter" else "joiner"
        return cls(invitation, role, entrant, sodium, state)

    def state(self) -> dict[str, bytes]:
        """Return all that this side knows, in the clear.

        Store it anew before sending a reply: an older state would answer a second offer.
        """
        return {
            "code": self.invitation.code.encode(),
            "role": self.role.encode(),
            "entrant": self._entrant.to_bytes(),
            "amount": bytes([getattr(self._entrant, "amount", 0)]),
            "key": self._key,
            "offer": self.offer,
            "answered": self._answered,
            "reply": self.reply,
            "finished": self._finished,
        }

    def answer(self, offer: bytes) -> bytes:
        """Return the reply to the partner's offer. Only one offer is ever answered."""
        offer = bytes(offer)  # Transports also hand over buffers, which PyNaCl refuses.
        theirs = self._open_offer(offer)
        if not self._answered:
            parts = self._entrant.parts
            answers = [parts[name].answer(part, self._sodium) for name, part in theirs.items()]
            content = b"".join([_hash(offer), _hash(self.offer), *answers])
            self._answered, self.reply = offer, self._channel.seal("reply", content)
        elif offer != self._answered:
            raise DamagedEnvelope("A second offer came for one invitation", "start a new match")
        return self.reply

    def finish(self, reply: bytes) -> float:
        """Fill in `scores`, and return the first one's similarity, from 0 to 1.

        Tell the partner neither that nor whether this failed. The reply has to name both offers,
        so that of two people who accept one invitation, only the one who was answered can finish.
        """
        reply = bytes(reply)
        content = self._channel.open("reply", reply)
        offers = _hash(self.offer) + _hash(self._answered)
        if not self._answered or not content.startswith(offers):
            raise DamagedEnvelope("A reply came early or for another offer", "start a new match")
        if self._finished not in (b"", reply):
            raise DamagedEnvelope("A second reply came for one offer", "start a new match")
        self._finished = reply
        theirs = self._open_offer(self._answered)
        answers = _cut(content.removeprefix(offers), dict.fromkeys(theirs, ANSWER_SIZE))
        if not answers:
            raise damaged("reply")
        self.scores = {
            name: self._entrant.parts[name].score(
                self._key + name.encode(), offer, answers[name], self._sodium
            )
            for name, offer in theirs.items()
        }
        return next(iter(self.scores.values())).similarity

    def _seal_offer(self) -> bytes:
        parts = self._entrant.parts
        offers = (parts[m].offer(self._key + m.encode(), self._sodium) for m in self.measures)
        return self._channel.seal("offer", b"".join([bytes([mask_of(self.measures)]), *offers]))

    def _open_offer(self, envelope: bytes) -> dict[Measure, bytes]:
        """Return the partner's offers for the measures that this side has chosen too."""
        content = self._channel.open("offer", envelope)
        offers = _cut(content[1:], {name: OFFER_SIZES[name] for name in measures_in(content[0])})
        if shared := {name: offers[name] for name in self.measures if name in offers}:
            return shared
        raise damaged("offer")


def _bases(entrant: Entrant) -> dict[Measure, str]:
    return {measure: part.basis for measure, part in entrant.parts.items()}


def _cut(content: bytes, sizes: Mapping[Measure, int]) -> dict[Measure, bytes]:
    """Return the pieces of these sizes, or none if they do not add up."""
    if len(content) != sum(sizes.values()):
        return {}
    pieces = {}
    for name, size in sizes.items():
        pieces[name], content = content[:size], content[size:]
    return pieces


def _hash(envelope: bytes) -> bytes:
    return hashlib.blake2b(envelope, digest_size=32).digest()
