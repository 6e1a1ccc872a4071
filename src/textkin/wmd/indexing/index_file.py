"""The index file: raw arrays that can be memory-mapped, then a header, then the header's size."""

import mmap
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from textkin.arrays import Array
from textkin.files import StrPath, private_file
from textkin.saved import SavedFormat
from textkin.wmd.costs import COSTS, Cost
from textkin.wmd.indexing.segments import TYPES, Segment
from textkin.wmd.signature import MAX_COORDINATE, Space

FORMAT = SavedFormat("index", 2)

_ALIGNMENT = 64
_LARGEST_HEADER = 1 << 28


@dataclass(frozen=True, eq=False, repr=False)
class Contents:
    """What an index holds. `digest` names the model, and `attachment` may hold its file."""

    segments: Sequence[Segment] = ()
    names: tuple[str, ...] = ()
    digest: str | None = None
    cost: Cost = "cosine"
    attachment: Array = field(default_factory=lambda: np.empty(0, np.uint8))

    @property
    def space(self) -> Space:
        """What the signatures have in common, of which there must be one."""
        return Space(self.segments[0].vectors.shape[1], self.cost, self.digest)


def write(path: StrPath, contents: Contents) -> None:
    """Replace the file, all at once."""
    arrays = [getattr(segment, name) for segment in contents.segments for name in TYPES]
    arrays.append(contents.attachment)
    checksum = 0
    with private_file(path) as stream:
        for array in arrays:
            for block in (array.data, bytes(-array.nbytes % _ALIGNMENT)):
                stream.write(block)
                checksum = zlib.crc32(block, checksum)
        shapes = [array.shape for array in arrays]
        fields = {"names": contents.names, "model": contents.digest, "shapes": shapes}
        header = FORMAT.pack({**fields, "cost": contents.cost, "crc32": checksum}, {})
        stream.write(header + len(header).to_bytes(8, "little"))


def read(path: StrPath) -> Contents:
    """Map the file and check it, or raise `DamagedFile`."""
    with Path(path).open("rb") as stream:
        empty = not stream.read(1)
        data = memoryview(b"" if empty else mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
    size = min(int.from_bytes(data[-8:], "little"), _LARGEST_HEADER) + 8
    with FORMAT.unpack(bytes(data[-size:]), str(path)) as (header, _):
        if zlib.crc32(data[:-size]) != header["crc32"]:
            raise ValueError
        *arrays, attachment = _arrays(data[:-size], header["shapes"])
        step = len(TYPES)
        segments = [Segment(*arrays[at : at + step]) for at in range(0, len(arrays), step)]
        names = tuple(map(str, header["names"]))
        cost = header.get("cost", "cosine")
        largest = 1 if cost == "cosine" else MAX_COORDINATE
        sound = all(_sound(segment, arrays[0].shape[1], largest) for segment in segments)
        if not sound or cost not in COSTS or sum(map(len, segments)) != len(names):
            raise ValueError
        return Contents(segments, names, header["model"], cost, attachment)


def _arrays(data: memoryview, shapes: Any) -> Iterator[Array]:
    types = [*TYPES.values()] * (len(shapes) // len(TYPES)) + ["u1"]
    offset = 0
    for shape, kind in zip(shapes, types, strict=True):
        array: Array = np.ndarray(shape, kind, data, offset)
        offset += array.nbytes + -array.nbytes % _ALIGNMENT
        yield array


def _sound(segment: Segment, dimensions: int, largest: float) -> bool:
    """Say whether every position and number is in range, which compiled code takes on trust."""
    return bool(
        segment.vectors.shape[1:] == segment.centres.shape[1:] == (dimensions,)
        and segment.starts.shape == (len(segment) + 1,)
        and segment.rows.shape == segment.weights.shape == (segment.starts[-1],)
        and segment.starts[0] == 0
        and (segment.starts[1:] > segment.starts[:-1]).all()
        and segment.rows.view("<u4").max() < len(segment.vectors)
        and -largest <= segment.vectors.min() <= segment.vectors.max() <= largest
        and segment.weights.min() >= 0
        and np.allclose(np.add.reduceat(segment.weights, segment.starts[:-1]), 1, 0, 1e-9)
    )
