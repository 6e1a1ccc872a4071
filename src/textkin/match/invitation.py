"""The secret that two people share by link or QR code, and what is derived from it."""

import base64
import hashlib
import secrets
import struct
import zlib
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from textkin.errors import ModelMismatch
from textkin.match.errors import InvalidLink
from textkin.words.tokens import TOKENIZER_VERSION

PROTOCOL_VERSION = 1
"""Changes with the wire format, and with the way in which a profile is computed."""

ProtocolName = Literal["private", "paper"]
_PROTOCOLS: tuple[ProtocolName, ...] = get_args(ProtocolName)
_FIELDS = struct.Struct("BB4s32s")
_NOT_WHOLE = "This is not a whole textkin invitation: copy all of the link, or scan the code again."


@dataclass(frozen=True)
class Invitation:
    """An invitation to one match.

    Its *basis* is what both sides must have in common: the lexicon's digest, or in the paper's
    protocol the embedding's stamp. `hint` tells a joiner whether theirs is the inviter's.
    """

    protocol: ProtocolName
    secret: bytes = field(repr=False)
    hint: bytes = field(repr=False)

    @classmethod
    def new(cls, protocol: ProtocolName, basis: str) -> "Invitation":
        """Draw a fresh secret."""
        invitation = cls(protocol, secrets.token_bytes(32), b"")
        return replace(invitation, hint=invitation.derive("hint", basis, 4))

    @classmethod
    def from_code(cls, code: str) -> "Invitation":
        """Read what `code` wrote."""
        try:
            data = base64.b64decode(code.strip(), b"-_", validate=True)
            if len(data) < _FIELDS.size or data != _with_checksum(data[:-4]):
                raise ValueError
            if data[0] != PROTOCOL_VERSION:
                raise InvalidLink(
                    "This invitation is from another version of textkin", "upgrade on both sides"
                )
            _, protocol, hint, secret = _FIELDS.unpack(data[:-4])
            return cls(_PROTOCOLS[protocol], secret, hint)
        except InvalidLink:
            raise
        except (ValueError, IndexError, struct.error):
            raise InvalidLink(_NOT_WHOLE) from None

    @property
    def code(self) -> str:
        """The invitation as 56 URL-safe characters."""
        protocol = _PROTOCOLS.index(self.protocol)
        data = _FIELDS.pack(PROTOCOL_VERSION, protocol, self.hint, self.secret)
        return base64.urlsafe_b64encode(_with_checksum(data)).decode()

    def link(self, server: str) -> str:
        """Put the code in the fragment of a server's address, which browsers never send."""
        return f"{server.rstrip('/')}/#{self.code}"

    def require(self, protocol: ProtocolName, basis: str) -> None:
        """Refuse a joiner whose score could not be compared with the inviter's."""
        if protocol != self.protocol:
            raise InvalidLink(
                f"This invitation is for the {self.protocol} protocol and you chose the "
                f"{protocol} one",
                "choose the same, or ask for another invitation",
            )
        if self.hint != self.derive("hint", basis, 4):
            noun = "lexicon" if protocol == "private" else "embedding"
            raise ModelMismatch(
                f"This invitation was made with another {noun} or version of textkin",
                "ask for a new one",
            )

    def mailbox(self, basis: str) -> str:
        """Return the name under which a relay keeps this match's envelopes."""
        return self.derive("mailbox", basis, 16).hex()

    def derive(self, purpose: str, basis: str, size: int) -> bytes:
        """Return `size` bytes that tell nothing about the secret or about other purposes."""
        terms = f"textkin/{PROTOCOL_VERSION}/{purpose}/{self.protocol}/{TOKENIZER_VERSION}/{basis}"
        return hashlib.blake2b(terms.encode(), key=self.secret, digest_size=size).digest()


def read_link(link: str) -> tuple[str, Invitation]:
    """Return the server's address and the invitation in a link, without using the network.

    A query, which some apps add to the links that they pass on, is dropped.
    """
    server, _, code = link.strip().partition("#")
    return server.partition("?")[0], Invitation.from_code(code)


def _with_checksum(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "little")
