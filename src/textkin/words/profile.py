"""The profile of a private match: word use against a public lexicon, as 2,048 small integers."""

import hashlib
import math
import struct
from collections.abc import Mapping

from textkin.errors import TextkinError, TooLittleText
from textkin.words.lexicon import RATE_UNIT, Lexicon

BUCKETS = 2048
SCALE = 1024
MIN_WORDS = 500


class WrongLanguage(TextkinError):
    """Most of a text is not in the lexicon's language."""


def match_profile(bag: Mapping[str, int], lexicon: Lexicon, *, seed: int = 0) -> list[int]:
    """Return `BUCKETS` integers whose vector has a length of about `SCALE`."""
    total = sum(bag.values())
    known = sum(count for word, count in bag.items() if word in lexicon.positions)
    if total < MIN_WORDS:
        raise TooLittleText(f"Your messages hold {total} words and a match needs {MIN_WORDS}.")
    if known < total / 2:
        raise WrongLanguage(
            f"Your messages are not in this server's language ({lexicon.language})."
        )
    size = len(lexicon.words)
    places = struct.unpack(f"<{size}H", hashlib.shake_128(b"%d" % seed).digest(2 * size))
    values = [0.0] * BUCKETS
    for word, rate, place in zip(lexicon.words, lexicon.rates, places, strict=True):
        value = math.sqrt(bag.get(word, 0)) - math.sqrt(total * rate / RATE_UNIT)
        values[place % BUCKETS] += value if place >> 15 else -value
    length = math.hypot(*values)
    return [round(SCALE * value / length) for value in values]


def similarity_of(dot: int) -> float:
    """Turn the dot product of two profiles into a similarity from 0 to 1."""
    return min(1.0, max(0.0, (1 + dot / SCALE**2) / 2))


def reading(similarity: float, lexicon: Lexicon) -> str:
    """Say in a sentence what a private match's score means."""
    return f"{similarity:.2f}"
