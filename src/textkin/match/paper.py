"""The affinity paper's protocol: signatures are exchanged, and each side computes the WMD."""

import hashlib
import math
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field

from textkin.affinity.distance import similarity
from textkin.errors import DamagedFile, InvalidValue
from textkin.match import scores
from textkin.match.errors import DamagedEnvelope
from textkin.match.measures import ANSWER_SIZE, Measure, Part
from textkin.match.scores import MatchScore
from textkin.match.sodium import Sodium
from textkin.wmd import Signature
from textkin.words.lexicon import Lexicon
from textkin.words.tfidf import P_MIN, PAPER_K, tf_idf, top_words

DECOYS_PER_WORD = 4
MAX_SIGNATURE_WORDS = 400
"""Bounds the time that a partner's signature can take in the uncompiled solver."""
SIGNATURE_OFFER_SIZE = 128 * 1024

_HEAD = struct.Struct("<IB")


@dataclass(frozen=True)
class PaperSignature:
    """A signature file, the stamp of its embedding, and the `amount` of text behind it."""

    data: bytes = field(repr=False)
    basis: str
    amount: int = scores.LEAST_AMOUNT

    @property
    def parts(self) -> dict[Measure, Part]:
        """Itself."""
        return {"paper": self}

    def to_bytes(self) -> bytes:
        """Return the file that ``textkin compare`` opens."""
        return self.data

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The signature") -> "PaperSignature":
        """Read a signature file; errors call it `name`."""
        return cls(data, _unpack(data, name).model or "")

    def compare(self, other: "PaperSignature") -> MatchScore:
        """Return equation 4's score, by the same steps whichever side asks."""
        first, second = (_unpack(data) for data in sorted([self.data, other.data]))
        amounts = self.amount, other.amount
        return scores.of_signatures(
            similarity(first, second), shared_weight(first, second), amounts
        )

    def offer(self, key: bytes, sodium: Sodium) -> bytes:
        """Return the signature itself."""
        content = _HEAD.pack(len(self.data), self.amount) + self.data
        if len(content) > SIGNATURE_OFFER_SIZE:
            raise InvalidValue("This signature is too large for an envelope", "use a smaller k")
        return content.ljust(SIGNATURE_OFFER_SIZE, b"\0")

    def answer(self, offer: bytes, sodium: Sodium) -> bytes:
        """Return zeros: the partner has all that they need."""
        return bytes(ANSWER_SIZE)

    def score(self, key: bytes, offer: bytes, answer: bytes, sodium: Sodium) -> MatchScore:
        """Compare with the signature in the partner's offer."""
        size, amount = _HEAD.unpack_from(offer)
        try:
            return self.compare(PaperSignature(offer[_HEAD.size :][:size], self.basis, amount))
        except DamagedFile as error:
            raise DamagedEnvelope(
                "Your partner's signature is damaged", "start a new match"
            ) from error


def shared_weight(first: Signature, second: Signature) -> float:
    """Return the weight that two signatures give to the very same words."""
    theirs = dict(zip(map(bytes, second.vectors), second.weights, strict=True))
    pairs = zip(map(bytes, first.vectors), first.weights, strict=True)
    return float(sum(min(weight, theirs.get(vector, 0)) for vector, weight in pairs))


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


def _unpack(data: bytes, name: str = "The signature") -> Signature:
    return Signature.unpack(data, name, max_words=MAX_SIGNATURE_WORDS)
