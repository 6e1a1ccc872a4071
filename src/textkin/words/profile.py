"""The profile of subjects in a match: word use against a public lexicon, as 2,048 integers."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from functools import lru_cache

from textkin.errors import TextkinError, TooLittleText
from textkin.words.lexicon import RATE_UNIT, Lexicon

BUCKETS = 2048
WORD_BUCKETS = BUCKETS - 1
SCALE = 1024
MIN_KNOWN_WORDS = 300
DAMPING = 3
"""Added to a word's count and to its expected count, so that one chance use says little."""

_WORDS_TO_TELL_LANGUAGE = 50
_LARGEST_VALUE = 2
_VALUE_UNIT = 4096


class WrongLanguage(TextkinError):
    """Most of a text is not in the lexicon's language."""


def match_profile(bag: Mapping[str, int], lexicon: Lexicon, *, seed: int = 0) -> list[int]:
    """Return `BUCKETS` integers whose vector has a length of about `SCALE`.

    The dot product of two profiles gives their score through `similarity_of`. Raises
    `TooLittleText` or `WrongLanguage` where that score would mean nothing.
    """
    known = require_words(bag, lexicon)
    sums = [0] * WORD_BUCKETS
    buckets, signs = placement(len(lexicon.words), seed)
    for value, bucket, sign in zip(word_values(bag, lexicon), buckets, signs, strict=True):
        sums[bucket] += sign * value
    return quantise(sums, anchor(known, lexicon))


def require_words(bag: Mapping[str, int], lexicon: Lexicon) -> int:
    """Return `known_words`, or refuse a text whose subjects this lexicon cannot measure."""
    known = known_words(bag, lexicon)
    if sum(bag.values()) >= _WORDS_TO_TELL_LANGUAGE and not in_language_of(bag, lexicon):
        raise WrongLanguage(
            "Your messages are mostly in another language than the server's word list",
            "match on style alone, which works in any language",
            "use a server for yours",
        )
    if known < MIN_KNOWN_WORDS:
        raise TooLittleText(
            f"Comparing subjects needs {MIN_KNOWN_WORDS} words of yours, and here are {known}",
            "match on style alone",
            "add a longer chat",
        )
    return known


def similarity_of(dot: int) -> float:
    """Turn the dot product of two profiles into a similarity from 0 to 1."""
    return min(1.0, max(0.0, (1 + dot / SCALE**2) / 2))


def known_words(bag: Mapping[str, int], lexicon: Lexicon) -> int:
    """Return how many words of a text are in the lexicon."""
    return sum(count for word, count in bag.items() if word in lexicon.positions)


def in_language_of(bag: Mapping[str, int], lexicon: Lexicon) -> bool:
    """Tell whether a text uses the lexicon's commonest words, or hardly any words outside it."""
    total = sum(bag.values())
    expected = [total * rate / RATE_UNIT for rate in lexicon.rates[:100]]
    found = sum(map(min, (bag.get(word, 0) for word in lexicon.words), expected))
    return found >= 0.25 * sum(expected) or known_words(bag, lexicon) >= 0.9 * total


def word_values(bag: Mapping[str, int], lexicon: Lexicon) -> list[int]:
    """Return log((count + 3) / (expected + 3)) for each word of the lexicon, in fixed point.

    Values are capped, so that no single word decides a score, and negative ones are halved: the
    words that someone avoids say less about them than the words they use.
    """
    per_rate = known_words(bag, lexicon) / RATE_UNIT

    def value(count: int, rate: int) -> int:
        ratio = math.log((count + DAMPING) / (rate * per_rate + DAMPING))
        return round(_VALUE_UNIT * (min(ratio, _LARGEST_VALUE) if ratio > 0 else ratio / 2))

    unused = {rate: value(0, rate) for rate in lexicon.distinct_rates}
    values = list(map(unused.__getitem__, lexicon.rates))
    for word, count in bag.items():
        if (position := lexicon.positions.get(word)) is not None:
            values[position] = value(count, lexicon.rates[position])
    return values


@lru_cache(maxsize=1)
def placement(size: int, seed: int) -> tuple[Sequence[int], Sequence[int]]:
    """Return a bucket and a sign for each of a lexicon's words.

    Each run of `WORD_BUCKETS` words is dealt round the buckets from a hashed start, so the
    common words, which carry most of a profile, never share one.
    """
    starts = [
        int.from_bytes(hashlib.shake_128(b"start %d %d" % (seed, run)).digest(4))
        for run in range(size // WORD_BUCKETS + 1)
    ]
    buckets = [(at + starts[at // WORD_BUCKETS]) % WORD_BUCKETS for at in range(size)]
    signs = [1 if byte & 1 else -1 for byte in hashlib.shake_128(b"sign %d" % seed).digest(size)]
    return buckets, signs


def anchor(words: int, lexicon: Lexicon) -> float:
    """Return the value of the last bucket, which keeps the amount of text out of the score.

    All chat differs from a stock lexicon's prose in much the same way, and more text shows
    that more clearly, which would raise every score. A short text is given the difference in a
    direction that everyone shares. A corpus's own lexicon leaves no such common difference.
    """
    if lexicon.documents:
        return 0.0
    return max(0.0, 0.45 - 0.085 * math.log(max(words, MIN_KNOWN_WORDS) / 1000))


def quantise(sums: Sequence[int], anchor: float) -> list[int]:
    """Scale the word buckets so that, with the anchor after them, their length is `SCALE`."""
    factor = SCALE * math.sqrt(1 - anchor**2) / (math.hypot(*sums) or 1)
    return [*[round(factor * total) for total in sums], round(SCALE * anchor)]
