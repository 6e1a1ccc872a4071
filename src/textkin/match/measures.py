"""What a match can compare, and what each measure asks of a protocol."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Literal, Protocol, get_args

from textkin.match.sodium import Sodium

if TYPE_CHECKING:
    from textkin.match.scores import MatchScore

ProtocolName = Literal["private", "paper"]
Measure = Literal["style", "subjects", "paper"]
"""The private protocol compares style, subjects or both; the paper's compares signatures."""

MEASURES: tuple[Measure, ...] = get_args(Measure)
ANSWER_SIZE = 64


class Part(Protocol):
    """One person's data for one measure. `key` is a secret of theirs, new for each match."""

    @property
    def basis(self) -> str:
        """What the partner's part must be made with too."""

    def offer(self, key: bytes, sodium: Sodium) -> bytes:
        """Return what goes to the partner first, which is as long for everyone."""

    def answer(self, offer: bytes, sodium: Sodium) -> bytes:
        """Return `ANSWER_SIZE` bytes in reply to the partner's offer."""

    def score(self, key: bytes, offer: bytes, answer: bytes, sodium: Sodium) -> "MatchScore":
        """Return the score, given the partner's offer and answer."""


class Entrant(Protocol):
    """What a person brings to a match: a `Profile` or a `PaperSignature`."""

    @property
    def parts(self) -> Mapping[Measure, Part]:
        """What they agree to have compared, in the order of `MEASURES`."""

    def to_bytes(self) -> bytes:
        """Return it as a file."""
