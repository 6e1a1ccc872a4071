"""The container of every saved file: a zip of ``header.json`` and named binary parts."""

import io
import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textkin.errors import DamagedFile

_HEADER = "header.json"
_SIGNS_OF_DAMAGE = (zipfile.BadZipFile, LookupError, ValueError, TypeError, EOFError, RuntimeError)


def kind_of(path: Path) -> str | None:
    """Return the kind of a saved file, such as ``model``, or None for any other file."""
    with suppress(*_SIGNS_OF_DAMAGE, AttributeError), zipfile.ZipFile(path) as archive:
        member = archive.getinfo(_HEADER)
        if member.compress_type == zipfile.ZIP_STORED:
            maker, _, kind = json.loads(archive.read(member))["format"].partition(" ")
            return str(kind) if maker == "textkin" else None
    return None


@dataclass(frozen=True)
class SavedFormat:
    """One kind of saved file, at the version that this textkin writes."""

    kind: str
    version: int

    def pack(self, header: Mapping[str, Any], parts: Mapping[str, bytes]) -> bytes:
        """Return the file's bytes, which depend on nothing but the arguments."""
        stamped = {"format": f"textkin {self.kind}", "version": self.version, **header}
        members = {_HEADER: json.dumps(stamped, separators=(",", ":")).encode(), **parts}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in members.items():
                member = zipfile.ZipInfo(name)
                member.create_system = 3  # The default differs on Windows.
                archive.writestr(member, content)
        return buffer.getvalue()

    @contextmanager
    def unpack(self, data: bytes, name: str) -> Iterator[tuple[dict[str, Any], dict[str, bytes]]]:
        """Yield the header and the parts of the file that errors call `name`.

        Build the object inside the block: a missing key or a bad value there is reported as
        `DamagedFile`, like a failed checksum, another kind of file or a newer version.
        """
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                # Parts are stored plain, so a file cannot unpack to more than its own size.
                members = archive.infolist()
                if any(member.compress_type != zipfile.ZIP_STORED for member in members):
                    raise zipfile.BadZipFile
                parts = {member.filename: archive.read(member) for member in members}
            header = json.loads(parts.pop(_HEADER))
            self._check(header, name)
            yield header, parts
        except _SIGNS_OF_DAMAGE as error:
            raise DamagedFile(
                f"{name} is damaged or is not a textkin {self.kind}", "make it again"
            ) from error

    def _check(self, header: dict[str, Any], name: str) -> None:
        if header["format"] != f"textkin {self.kind}":
            raise DamagedFile(
                f"{name} is a {header['format']!s:.40}, not a {self.kind}", "give the other file"
            )
        if header["version"] > self.version:
            raise DamagedFile(f"{name} was saved by a newer textkin", "upgrade textkin to open it")
