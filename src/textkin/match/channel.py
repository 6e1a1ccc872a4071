"""Sealed envelopes between the two holders of an invitation."""

import secrets
from typing import Literal

from textkin.match.errors import DamagedEnvelope
from textkin.match.invitation import PROTOCOL_VERSION, Invitation
from textkin.match.sodium import Sodium

Role = Literal["inviter", "joiner"]
Step = Literal["offer", "reply"]

ROUNDS: dict[Step, int] = {"offer": 1, "reply": 2}

_HEADER, _NONCE, _TAG = 2, 24, 16


class Channel:
    """One side's end. Each direction has its own key, so nothing can be reflected."""

    def __init__(self, invitation: Invitation, role: Role, sodium: Sodium) -> None:
        partner = "joiner" if role == "inviter" else "inviter"
        self._sending_key = invitation.derive(role, 32)
        self._receiving_key = invitation.derive(partner, 32)
        self._sodium = sodium

    def seal(self, step: Step, content: bytes) -> bytes:
        """Return the envelope for a step."""
        header, nonce = _header(step), secrets.token_bytes(_NONCE)
        return header + nonce + self._sodium.encrypt(content, header, nonce, self._sending_key)

    def open(self, step: Step, envelope: bytes) -> bytes:
        """Return the content of the partner's envelope for a step."""
        header, nonce = envelope[:_HEADER], envelope[_HEADER : _HEADER + _NONCE]
        if len(envelope) > _HEADER + _NONCE + _TAG and header == _header(step):
            ciphertext = envelope[_HEADER + _NONCE :]
            if content := self._sodium.decrypt(ciphertext, header, nonce, self._receiving_key):
                return content
        raise damaged(step)


def damaged(step: Step) -> DamagedEnvelope:
    """Return the error for what should have been the partner's envelope."""
    return DamagedEnvelope(
        f"What arrived is damaged, or is not your partner's {step}", "start a new match"
    )


def _header(step: Step) -> bytes:
    return bytes([PROTOCOL_VERSION, ROUNDS[step]])
