"""Listing the files of a path, a folder or a zip."""

import io
import os
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from textkin.messages import limits
from textkin.messages.errors import UnreadableInput
from textkin.messages.source import CUT_OFF, Source

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (BadZipFile, ValueError, OSError, EOFError, OverflowError, NotImplementedError)


def _hidden(name: str) -> bool:
    return name == "__MACOSX" or (name.startswith(".") and name not in (".", ".."))


def single_file(path: Path) -> Source:
    """Describe a file. A pipe is read into memory, since formats are read more than once."""
    if not path.exists():
        raise UnreadableInput(f"{path} does not exist", "check the path")
    if path.is_file():
        size = path.stat().st_size
        return Source(path, partial(path.open, "rb"), size, size, on_disk=True)
    with Source(path, partial(path.open, "rb"), None, limits.HELD_BYTES).open(held=True) as pipe:
        data = pipe.read()
    return Source(path, partial(io.BytesIO, data), len(data), len(data))


def folder_files(folder: Path) -> Iterator[Source]:
    """Yield the files under a folder in order of name, without following links to folders."""

    def fail(error: OSError) -> None:
        raise error

    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = sorted(name for name in folders if not _hidden(name))
        for name in sorted(names):
            if not _hidden(name) and (path := Path(parent, name)).is_file():
                yield single_file(path)


def zip_files(source: Source, stack: ExitStack) -> list[Source]:
    """List the files in a zip, which stays open until `stack` closes."""
    if source.on_disk:
        stream = stack.enter_context(source.opener())
    else:
        with source.open(held=True) as packed:
            stream = io.BytesIO(packed.read())
    try:
        archive = ZipFile(stream)
    except _DAMAGE:
        raise source.refusal(*CUT_OFF) from None
    members = archive.infolist()
    if any(member.flag_bits & _ENCRYPTED for member in members):
        raise source.refusal("is locked with a password", "unzip it, and give the folder")
    # Members that share their packed bytes would each pass the limit on the packing ratio.
    if sum(member.compress_size for member in members) > stream.seek(0, os.SEEK_END):
        raise source.refusal(*CUT_OFF)

    if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
        raise source.refusal("is packed in a rare way", "unzip it, and give the folder")
    # The SMS reader applies the ratio itself, to what is left of a backup without attachments.
    source.check_size(sum(m.file_size for m in members if not m.filename.lower().endswith(".xml")))

    def open_member(member: ZipInfo) -> IO[bytes]:
        try:
            return archive.open(member)
        except _DAMAGE:
            raise source.refusal(*CUT_OFF) from None

    files = []
    for member in members:
        parts = _member_name(member).replace("\\", "/").split("/")
        if parts[-1] and not any(map(_hidden, parts)):
            path, opener = source.path.joinpath(*parts), partial(open_member, member)
            files.append(Source(path, opener, member.file_size, member.compress_size))
    return sorted(files, key=lambda file: file.path.parts)


def _member_name(member: ZipInfo) -> str:
    """Phones and Macs write names in UTF-8 without always saying so."""
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    return member.filename.encode("cp437", "replace").decode(errors="replace")
