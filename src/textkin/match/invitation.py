"""The secret that two people share by link or QR code, and what is derived from it."""

import base64
import hashlib
import re
import secrets
import struct
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from textkin.errors import ModelMismatch, Remedy
from textkin.match.errors import InvalidLink, NothingInCommon
from textkin.match.measures import MEASURES, Measure, ProtocolName
from textkin.words.tokens import TOKENIZER_VERSION

PROTOCOL_VERSION = 2
"""Changes with the wire format."""

_HINT = 5
_FIELDS = struct.Struct(f"BB{2 * _HINT}s32s")
_CHOICES = [("style",), ("subjects",), ("style", "subjects"), ("paper",)]
_CODE = re.compile(r"(?:#|%23)([A-Za-z0-9_-]{40,})")
_NOT_WHOLE = "This is not a whole textkin invitation", "copy all of the link, or scan it again"
_MISMATCHES: dict[Measure, tuple[str, str]] = {
    "style": ("another release of textkin", "upgrade on both sides"),
    "subjects": ("another word list", "ask for a new one"),
    "paper": ("other word vectors than the server has now", "ask for a new one"),
}


@dataclass(frozen=True)
class Invitation:
    """An invitation to one match, on the `measures` that the inviter has chosen.

    A measure's *basis* is what both sides must have in common: the digest of the style background
    or of the lexicon, or the stamp of the embedding. `hints` tell a joiner if theirs are the same.
    """

    measures: tuple[Measure, ...]
    secret: bytes = field(repr=False)
    hints: bytes = field(repr=False)

    @classmethod
    def new(cls, bases: Mapping[Measure, str]) -> "Invitation":
        """Draw a secret whose code has no ``-`` or ``_``, which chat apps cut off or format."""
        while True:
            bare = cls(tuple(bases), secrets.token_bytes(32), b"")
            hints = b"".join(bare._hint(measure, basis) for measure, basis in bases.items())
            invitation = replace(bare, hints=hints.ljust(2 * _HINT, b"\0"))
            if invitation.code.isalnum():
                return invitation

    @classmethod
    def from_code(cls, code: str) -> "Invitation":
        """Read what `code` wrote."""
        try:
            data = base64.b64decode(code.strip(), b"-_", validate=True)
        except ValueError:
            data = b""
        if len(data) < 32 or data != _with_checksum(data[:-4]):
            raise InvalidLink(*_NOT_WHOLE)
        if data[0] < PROTOCOL_VERSION:
            raise InvalidLink(
                "This invitation is from an older textkin",
                "ask its sender to upgrade, or to use a server that has, and to invite you again",
            )
        if data[0] > PROTOCOL_VERSION:
            raise InvalidLink("This invitation is from a newer textkin", "upgrade to accept it")
        if len(data) != _FIELDS.size + 4 or not (measures := measures_in(data[1])):
            raise InvalidLink(*_NOT_WHOLE)
        _, _, hints, secret = _FIELDS.unpack(data[:-4])
        return cls(measures, secret, hints)

    @property
    def protocol(self) -> ProtocolName:
        """The protocol that compares its measures."""
        return "paper" if "paper" in self.measures else "private"

    @property
    def code(self) -> str:
        """The invitation as 64 URL-safe characters."""
        data = _FIELDS.pack(PROTOCOL_VERSION, mask_of(self.measures), self.hints, self.secret)
        return base64.urlsafe_b64encode(_with_checksum(data)).decode()

    @property
    def mailbox(self) -> str:
        """The name under which a relay keeps this match's envelopes."""
        return self.derive("mailbox", 16).hex()

    def link(self, server: str) -> str:
        """Put the code in the fragment of its relay's address, which browsers never send."""
        return f"{server.rstrip('/')}/#{self.code}"

    def agree(self, bases: Mapping[Measure, str]) -> tuple[Measure, ...]:
        """Return the measures that both have chosen; refuse a joiner who could get no score."""
        shared = tuple(measure for measure in self.measures if measure in bases)
        if not shared:
            raise self._nothing_in_common(bases)
        for at, measure in enumerate(self.measures):
            hint = self.hints[at * _HINT :][:_HINT]
            if measure in bases and hint != self._hint(measure, bases[measure]):
                cause, remedy = _MISMATCHES[measure]
                raise ModelMismatch(f"This invitation was made with {cause}", remedy)
        return shared

    def derive(self, purpose: str, size: int) -> bytes:
        """Return `size` bytes that tell nothing about the secret or about other purposes."""
        terms = f"textkin/{PROTOCOL_VERSION}/{mask_of(self.measures)}/{purpose}"
        return hashlib.blake2b(terms.encode(), key=self.secret, digest_size=size).digest()

    def _hint(self, measure: Measure, basis: str) -> bytes:
        return self.derive(f"{measure}/{TOKENIZER_VERSION}/{basis}", _HINT)

    def _nothing_in_common(self, chosen: Iterable[Measure]) -> NothingInCommon:
        another = "ask for another invitation"
        if "paper" in (*self.measures, *chosen):
            cause = f"This invitation is for the {self.protocol} protocol, and you chose the other"
            return NothingInCommon(cause, "choose the same", another)
        if "style" in self.measures:
            cause = "This invitation compares style, and your profile holds only subjects"
            return NothingInCommon(cause, "make it again from your messages")
        cause = "This invitation compares only subjects, which you have not chosen"
        return NothingInCommon(cause, Remedy("agree to that", "subjects"), another)


def mask_of(measures: Iterable[Measure]) -> int:
    """Return the byte that stands for some measures."""
    return sum(1 << MEASURES.index(measure) for measure in measures)


def measures_in(mask: int) -> tuple[Measure, ...]:
    """Undo `mask_of`; a byte that no one could have chosen gives none."""
    measures = tuple(measure for at, measure in enumerate(MEASURES) if mask >> at & 1)
    return measures if measures in _CHOICES and mask_of(measures) == mask else ()


def read_link(link: str) -> tuple[str, Invitation]:
    """Return the relay's address and the invitation in a link, without using the network.

    The link may stand in a sentence. A query, which some apps add to links, is dropped.
    """
    found = _CODE.search(link)
    if not found:
        raise InvalidLink(*_NOT_WHOLE)
    before = re.split(r"[\s<(\"“«]", link[: found.start()])[-1]
    scheme = re.search("(?i)https?://", before)
    server = before[scheme.start() :] if scheme else before and f"https://{before}"
    return server.partition("?")[0], Invitation.from_code(found[1])


def _with_checksum(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "little")
