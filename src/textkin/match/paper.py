"""The affinity paper's protocol: signatures are exchanged, and each side computes the WMD."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from textkin.errors import DamagedFile, InvalidValue
from textkin.match.channel import CONTENT_SIZES
from textkin.match.errors import DamagedEnvelope
from textkin.match.invitation import ProtocolName
from textkin.match.sodium import Sodium
from textkin.wmd.packing import PlainSignature
from textkin.words.lexicon import Lexicon
from textkin.words.tfidf import P_MIN, PAPER_K, tf_idf, top_words

DECOYS_PER_WORD = 4
MAX_SIGNATURE_WORDS = 400
"""Bounds the time that a partner's signature can take in the uncompiled solver."""

PAPER_READING = (
    "1 means the same typical words, used in the same shares. What lower scores mean depends on "
    "the server's embedding, so compare this one only with others from the same server."
)

_LENGTH = 4


@dataclass(frozen=True)
class PaperSignature:
    """A signature file, and the stamp of the embedding that its vectors come from."""

    protocol: ClassVar[ProtocolName] = "paper"
    data: bytes = field(repr=False)
    basis: str

    def to_bytes(self) -> bytes:
        """Return the file that ``textkin compare`` opens."""
        return self.data

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The signature") -> "PaperSignature":
        """Read a signature file; errors call it `name`."""
        return cls(data, _unpack(data, name).model or "")

    def similarity(self, other: "PaperSignature") -> float:
        """Return equation 4's score, by the same steps whichever side asks."""
        first, second = (_unpack(data) for data in sorted([self.data, other.data]))
        return first.similarity(second)

    def side(self, sodium: Sodium) -> "_PaperSide":
        """Prepare to send the signature itself."""
        if _LENGTH + len(self.data) > CONTENT_SIZES["offer"]:
            raise InvalidValue("This signature is too large for an envelope", "use a smaller k")
        return _PaperSide(self)


class _PaperSide:
    def __init__(self, signature: PaperSignature) -> None:
        self._own = signature
        self.offer = len(signature.data).to_bytes(_LENGTH, "little") + signature.data

    def answer(self, offer: bytes) -> bytes:
        self._theirs = offer[_LENGTH:][: int.from_bytes(offer[:_LENGTH], "little")]
        return b""

    def score(self, reply: bytes) -> float:
        try:
            return self._own.similarity(PaperSignature.from_bytes(self._theirs))
        except DamagedFile as error:
            raise DamagedEnvelope(
                "Your partner's signature is damaged", "start a new match"
            ) from error


def choose_words(
    bag: Mapping[str, int],
    frequencies: Mapping[str, int],
    users: int,
    lexicon: Lexicon,
    *,
    key: bytes,
    k: int = PAPER_K,
    p_min: float = P_MIN,
) -> tuple[dict[str, float], list[str]]:
    """Return the top `k` words with their weights, and the sorted words to ask vectors for.

    The request hides the top words among decoys (the paper's footnote 5). The server knows the
    vocabulary and each word's typical rate, so decoys are the user's own words, drawn in
    proportion to the tf-idf that it would expect of them. `key` fixes each word's luck in the
    draw: with fresh decoys at each refresh, two requests would share only the real words.
    """
    stop_words = lexicon.stop_words
    top = top_words(bag, frequencies, users, k=k, stop_words=stop_words, p_min=p_min)
    rates = dict(zip(lexicon.words, lexicon.rates, strict=True))
    rarest = min(lexicon.rates, default=0)
    # Rate over frequency is a word's rate among those who use it at all.
    typical = {
        word: 1 + rates.get(word, rarest) * users // frequency
        for word, frequency in frequencies.items()
        if frequency and word in bag
    }
    expected = tf_idf(typical, frequencies, users, stop_words=stop_words, p_min=p_min)

    def arrival(word: str) -> float:
        luck = hashlib.blake2b(word.encode(), key=key, digest_size=6).digest()
        return -math.log((int.from_bytes(luck) + 1) / 2**48) / expected[word]

    others = sorted((w for w in expected if expected[w] > 0 and w not in top), key=arrival)
    return top, sorted([*top, *others[: DECOYS_PER_WORD * k]])


def _unpack(data: bytes, name: str = "The signature") -> PlainSignature:
    return PlainSignature.unpack(data, name, max_words=MAX_SIGNATURE_WORDS)
