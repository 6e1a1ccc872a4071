"""Find the distinct chunks of a large text without making a string of each occurrence."""

import secrets
from collections.abc import Iterable

import numpy as np

from textkin.arrays import Array
from textkin.jit import compiled

_SPACE = 32


def number_chunks(texts: Iterable[str]) -> tuple[list[str], Array, Array]:
    """Split at ASCII white space, and number the chunks in order of first appearance.

    Return the distinct chunks, the number of each occurrence, and where each text's
    occurrences start, followed by where the last ones end.
    """
    spaces = bytes(_SPACE if chr(byte).isspace() and byte < 128 else byte for byte in range(256))
    encoded = [f"{text} ".encode(errors="surrogatepass").translate(spaces) for text in texts]
    data = np.frombuffer(b"".join(encoded), np.uint8)
    most = int(np.count_nonzero(data == _SPACE))
    starts = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    numbers = np.empty(most, np.int32)
    distinct = np.empty(len(data), np.uint8)
    slots = np.zeros(1 << (most + most // 2).bit_length(), np.int32)
    places = np.zeros(most + 1, np.int64)
    # A random multiplier, so that no text can be written to fill one run of slots.
    size = _number(data, starts, numbers, distinct, places, slots, secrets.randbits(63) | 1)
    found = distinct[:size].tobytes().decode(errors="surrogatepass").split(" ")[:-1]
    return found, numbers[: starts[-1]], starts


@compiled
def _number(
    data: Array,
    starts: Array,
    numbers: Array,
    distinct: Array,
    places: Array,
    slots: Array,
    multiplier: int,
) -> int:
    """Fill `numbers` and `distinct`, and turn `starts` from bytes into occurrences.

    Each chunk is copied to the end of `distinct` with its space, and stays there if it is new.
    `slots` is a hash table of numbers plus one, and `places` says where each chunk was kept.
    """
    kept = end = code = known = seen = text = 0
    mask = len(slots) - 1
    for at in range(len(data)):
        distinct[end] = data[at]
        code = (code ^ (code >> 29) ^ data[at]) * multiplier
        if data[at] != _SPACE:
            end += 1
            continue
        if end > kept:
            slot = (code >> 32) & mask
            while slots[slot]:
                theirs, ours = places[slots[slot] - 1], kept
                while ours <= end and distinct[theirs] == distinct[ours]:
                    theirs += 1
                    ours += 1
                if ours > end:
                    break
                slot = (slot + 1) & mask
            if not slots[slot]:
                known += 1
                slots[slot] = known
                places[known] = kept = end + 1
            numbers[seen] = slots[slot] - 1
            seen += 1
        end, code = kept, 0
        if at + 1 == starts[text + 1]:
            text += 1
            starts[text] = seen
    return kept
