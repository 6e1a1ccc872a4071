"""Owner-only, all-or-nothing file writes."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]


@contextmanager
def private_file(path: StrPath) -> Iterator[BinaryIO]:
    """Open a file that only its owner can read, and that replaces `path` once it is complete.

    After an error or an interruption `path` is as it was. A device or pipe is written directly.
    """
    if Path(path).exists() and not Path(path).is_file():
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    try:
        descriptor, draft = tempfile.mkstemp(dir=target.parent, prefix=".textkin-")
    except OSError as error:
        error.filename = os.fspath(path)
        raise
    try:
        with os.fdopen(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        Path(draft).replace(target)
    except BaseException as error:
        Path(draft).unlink(missing_ok=True)
        if isinstance(error, OSError) and error.filename in (None, draft):
            error.filename = os.fspath(path)
        raise


def write_private(path: StrPath, content: bytes | str) -> None:
    """Write a whole file with `private_file`; text is written as UTF-8."""
    with private_file(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
