"""Sealed envelopes of fixed size between the two holders of an invitation."""

import secrets
from typing import Literal

from textkin.match.errors import DamagedEnvelope
from textkin.match.invitation import PROTOCOL_VERSION, Invitation
from textkin.match.sodium import ITEM, Sodium
from textkin.words.profile import BUCKETS

Role = Literal["inviter", "joiner"]
Step = Literal["offer", "reply"]

ROUNDS: dict[Step, int] = {"offer": 1, "reply": 2}
CONTENT_SIZES: dict[Step, int] = {"offer": ITEM * (1 + 2 * BUCKETS), "reply": 4 * ITEM}

_HEADER, _NONCE, _TAG = 2, 24, 16
ENVELOPE_SIZES = {step: _HEADER + _NONCE + size + _TAG for step, size in CONTENT_SIZES.items()}


class Channel:
    """One side's end. Each direction has its own key, so nothing can be reflected."""

    def __init__(self, invitation: Invitation, basis: str, role: Role, sodium: Sodium) -> None:
        partner = "joiner" if role == "inviter" else "inviter"
        self._sending_key = invitation.derive(role, basis, 32)
        self._receiving_key = invitation.derive(partner, basis, 32)
        self._sodium = sodium

    def seal(self, step: Step, content: bytes) -> bytes:
        """Return the envelope for a step, its content padded with zeros."""
        header, nonce = _header(step), secrets.token_bytes(_NONCE)
        padded = content.ljust(CONTENT_SIZES[step], b"\0")
        return header + nonce + self._sodium.encrypt(padded, header, nonce, self._sending_key)

    def open(self, step: Step, envelope: bytes) -> bytes:
        """Return the padded content of the partner's envelope for a step."""
        envelope = bytes(envelope)  # Transports also hand over buffers, which PyNaCl refuses.
        header, nonce = envelope[:_HEADER], envelope[_HEADER : _HEADER + _NONCE]
        if len(envelope) == ENVELOPE_SIZES[step] and header == _header(step):
            ciphertext = envelope[_HEADER + _NONCE :]
            if content := self._sodium.decrypt(ciphertext, header, nonce, self._receiving_key):
                return content
        raise DamagedEnvelope(
            f"What arrived is damaged, or is not your partner's {step}", "start a new match"
        )


def _header(step: Step) -> bytes:
    return bytes([PROTOCOL_VERSION, ROUNDS[step]])
