"""Signatures packed into flat arrays, with each distinct vector kept once."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from textkin.arrays import Array
from textkin.numbering import Numbering
from textkin.wmd.signature import Signature, Space, number_rows

TYPES = {"vectors": "<f4", "rows": "<i4", "weights": "<f8", "starts": "<i8", "centres": "<f4"}
MOST_VECTORS = 1 << 18
MOST_VECTOR_BYTES = 1 << 28
MOST_ENTRIES = 1 << 24


@dataclass(frozen=True, eq=False, repr=False)
class Segment:
    """Signature s has the entries from ``starts[s]`` to ``starts[s + 1]``.

    An entry is a weight and a row of `vectors`. `centres` holds each signature's weighted mean.
    """

    vectors: Array
    rows: Array
    weights: Array
    starts: Array
    centres: Array

    def __post_init__(self) -> None:
        # Compiled code needs this layout, and is compiled anew for each mix of writable arrays.
        for name, kind in TYPES.items():
            vars(self)[name] = array = np.require(getattr(self, name), kind, ["C", "A"])
            array.flags.writeable = False

    def __reduce__(self) -> tuple[type["Segment"], tuple[Array, ...]]:
        return Segment, tuple(getattr(self, name) for name in TYPES)

    def __len__(self) -> int:
        return len(self.centres)

    @cached_property
    def longest(self) -> float:
        """The length of the longest vector."""
        return math.sqrt(np.einsum("ij,ij->i", self.vectors, self.vectors).max())

    @cached_property
    def centre_squares(self) -> Array:
        """The squared length of each centre."""
        squares: Array = np.einsum("ij,ij->i", self.centres, self.centres)
        return squares

    def signature(self, at: int, space: Space) -> Signature:
        """Return a signature exactly as it was packed."""
        span = slice(self.starts[at], self.starts[at + 1])
        vectors, weights = self.vectors[self.rows[span]], self.weights[span].copy()
        return Signature.from_checked(vectors, weights, space)

    def signatures(self, space: Space) -> Iterator[Signature]:
        """Yield every signature."""
        return (self.signature(at, space) for at in range(len(self)))

    def select(self, chosen: Array) -> "Segment":
        """Keep the signatures at these positions, and no vector that only others use."""
        lengths = self.starts[chosen + 1] - self.starts[chosen]
        starts = np.concatenate([[0], np.cumsum(lengths)])
        entries = np.repeat(self.starts[chosen] - starts[:-1], lengths) + np.arange(starts[-1])
        rows = self.rows[entries]
        used = np.zeros(len(self.vectors), bool)
        used[rows] = True
        rows = (np.cumsum(used, dtype=np.int32) - 1)[rows]
        return Segment(
            self.vectors[used], rows, self.weights[entries], starts, self.centres[chosen]
        )


def pack(signatures: Iterable[Signature]) -> Iterator[Segment]:
    """Pack signatures of one size of vector, in order, holding one segment's worth at a time."""
    remaining = iter(signatures)
    for first in remaining:
        yield _fill(chain([first], remaining), first.dimensions)


def joined(segments: list[Segment], space: Space) -> list[Segment]:
    """Merge the last segments while they are of like size, so that few small ones remain."""
    while len(segments) > 1:
        older, newer = segments[-2:]
        vectors = len(older.vectors) + len(newer.vectors)
        entries = len(older.rows) + len(newer.rows)
        if len(older) > 2 * len(newer) or _full(vectors, entries, older.vectors.shape[1]):
            break
        merged = pack(chain(older.signatures(space), newer.signatures(space)))
        segments = [*segments[:-2], *merged]
    return segments


def _full(vectors: int, entries: int, dimensions: int) -> bool:
    most = min(MOST_VECTORS, MOST_VECTOR_BYTES // (4 * dimensions))
    return vectors >= most or entries >= MOST_ENTRIES


def _fill(signatures: Iterator[Signature], dimensions: int) -> Segment:
    distinct: Numbering[bytes] = Numbering()
    rows, weights, centres = bytearray(), bytearray(), bytearray()
    starts = [0]
    for signature in signatures:
        rows += number_rows(signature.vectors, distinct).tobytes()
        weights += signature.weights.tobytes()
        centres += (signature.weights @ signature.vectors).astype(np.float32).tobytes()
        starts.append(starts[-1] + len(signature))
        if _full(len(distinct), starts[-1], dimensions):
            break
    return Segment(
        np.frombuffer(b"".join(distinct), np.float32).reshape(-1, dimensions),
        np.frombuffer(rows, np.int32),
        np.frombuffer(weights, np.float64),
        np.array(starts, np.int64),
        np.frombuffer(centres, np.float32).reshape(-1, dimensions),
    )
