"""A folder of finished tiles, from which an interrupted run resumes."""

import hashlib
import pickle
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from types import SimpleNamespace

from textkin import __version__
from textkin.arrays import Array, from_parts, to_parts
from textkin.errors import DamagedFile
from textkin.files import write_private
from textkin.saved import SavedFormat

FORMAT = SavedFormat("tile", 1)


@dataclass(frozen=True)
class TileStore:
    """The tiles of one `run`. Tiles of other runs in the same folder are never read."""

    folder: Path
    run: str

    def has(self, name: str) -> bool:
        """Say whether a tile is there and whole."""
        try:
            self.get(name)
        except (FileNotFoundError, DamagedFile):
            return False
        return True

    def get(self, name: str) -> Array:
        """Read a tile."""
        path = self._path(name)
        with FORMAT.unpack(path.read_bytes(), str(path)) as (_, parts):
            return from_parts(parts)["values"]

    def put(self, name: str, values: Array) -> None:
        """Write a tile."""
        write_private(self._path(name), FORMAT.pack({}, to_parts({"values": values})))

    def _path(self, name: str) -> Path:
        return self.folder / f"{self.run}-{name}.tile"


class _Hasher(pickle.Pickler):
    """Writes equal inputs as equal bytes, which are never loaded."""

    def persistent_id(self, value: object) -> object:
        if is_dataclass(value) and not isinstance(value, type):  # Without what it has cached.
            return [type(value).__name__, *(getattr(value, field.name) for field in fields(value))]
        return sorted(value) if isinstance(value, frozenset) else None


@contextmanager
def tile_store(folder: Path, inputs: object) -> Iterator[TileStore]:
    """Open the store for whatever decides the tiles' values; empty it if the block ends well."""
    digest = hashlib.blake2b(digest_size=16)
    _Hasher(SimpleNamespace(write=digest.update), 5).dump((__version__, inputs))
    folder.mkdir(mode=0o700, exist_ok=True)
    try:
        yield TileStore(folder, digest.hexdigest())
        for path in [*folder.glob("*.tile"), *folder.glob(".textkin-*")]:
            path.unlink()
    finally:
        with suppress(OSError):  # It is not empty.
            folder.rmdir()
