"""Number the words of a large text, without making a string of each occurrence."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, compress, islice

import numpy as np

from textkin.arrays import Array
from textkin.numbering import Numbering
from textkin.words.sparse import spans
from textkin.words.tokens import LONGEST_WORD, fold, sift, tokenize, without_mentions

_SLOT_BITS = 18
_CHUNKS_AT_ONCE = 1 << 14  # Few enough to stay in the processor's cache.
_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
# For a chunk of n bytes, which bits of its first and second eight bytes are its own.
_OWN_BITS = np.array(
    [[(1 << 8 * min(max(n - start, 0), 8)) - 1 for n in range(18)] for start in (0, 8)], np.uint64
)


class Vocabulary:
    """The words seen so far. Number 0 is the empty word, which stands for a chunk with none.

    A table remembers the word of short chunks by their bytes, so most chunks of a text are
    answered by array operations. The others go to `tokens`, which defines every answer.
    """

    def __init__(self) -> None:
        self.words: Numbering[str] = Numbering()
        self._spellings: Numbering[str | None] = Numbering()
        self._spellings.number([None])
        self._spelt = array("i", [self.words[""]])
        self._heads, self._tails = np.zeros((2, 1 << _SLOT_BITS), np.uint64)
        self._answers = np.zeros(1 << _SLOT_BITS, np.int32)

    def read(self, groups: Iterable[Sequence[str]]) -> tuple[Array, Array]:
        """Return, for each word of some groups of texts, its group's position and its number."""
        encoded = list(map(_encoded, groups))
        text = b"".join([*encoded, bytes(16)]).replace(b"\n", b" ")
        data = np.frombuffer(text, np.uint8)
        bounds = np.concatenate([np.full(1, -1), np.flatnonzero(data == ord(" "))])
        bounds += 1
        sizes = np.diff(np.searchsorted(bounds, np.cumsum([0, *map(len, encoded)])))
        owners = np.repeat(np.arange(len(encoded), dtype=np.int32), sizes)
        found = [
            self._read(data, bounds[at : at + _CHUNKS_AT_ONCE + 1], owners[at:][:_CHUNKS_AT_ONCE])
            for at in range(0, len(owners), _CHUNKS_AT_ONCE)
        ]
        rows, numbers = zip(*chain.from_iterable(found), strict=True)
        return np.concatenate(rows), np.concatenate(numbers)

    def _read(self, data: Array, bounds: Array, owners: Array) -> list[tuple[Array, Array]]:
        eights = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
        starts, sizes = bounds[:-1], np.diff(bounds)
        heads = eights[starts] & _OWN_BITS[0].take(sizes, mode="clip")
        tails = eights[8:][starts] & _OWN_BITS[1].take(sizes, mode="clip")
        mixed = heads * _MULTIPLIERS[0] + tails * _MULTIPLIERS[1]
        slots = (mixed >> np.uint64(64 - _SLOT_BITS)).astype(np.intp)
        numbers = self._answers.take(slots)
        # What is remembered holds its chunk's closing space, so no longer chunk can equal it.
        new = np.flatnonzero(
            (self._heads.take(slots) != heads) | (self._tails.take(slots) != tails)
        )

        plain, others = sift(data[spans(bounds, new)[1]].tobytes().decode(errors="surrogatepass"))
        numbers[new] = self._number_plain(plain)
        cut = list(map(tokenize, filter(None, others)))
        odd = np.fromiter(compress(new.tolist(), others), np.intp)
        lengths = np.fromiter(map(len, cut), np.intp)
        extra = self.words.number(chain.from_iterable(cut))
        single = np.repeat(lengths == 1, lengths)
        numbers[odd[lengths == 1]] = extra[single]

        sizes[odd[lengths > 1]] = 17
        kept = new[sizes[new] <= 16]
        # Of several chunks for one slot, NumPy assigns the last.
        self._heads[slots[kept]], self._tails[slots[kept]] = heads[kept], tails[kept]
        self._answers[slots[kept]] = numbers[kept]
        return [(owners, numbers), (np.repeat(owners[odd], lengths)[~single], extra[~single])]

    def _number_plain(self, spellings: Sequence[str | None]) -> Array:
        numbers = self._spellings.number(spellings)
        if new := len(self._spellings) - len(self._spelt):
            words = fold("\n".join(filter(None, islice(reversed(self._spellings), new)))).split(
                "\n"
            )
            kept = [word if len(word) <= LONGEST_WORD else "" for word in reversed(words)]
            self._spelt.extend(map(self.words.__getitem__, kept))
        return np.frombuffer(self._spelt, np.int32)[numbers]


def _encoded(texts: Sequence[str]) -> bytes:
    # No mention spans a line's end, so none spans two texts.
    return without_mentions("\n".join([*texts, ""])).encode(errors="surrogatepass")
