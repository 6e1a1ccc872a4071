"""Owner-only, all-or-nothing file writes, and locks between processes."""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]

_DRAFT = re.compile(r"(\.textkin-[a-z0-9_]{8})(?:\.lock)?")


def locked(path: StrPath) -> AbstractContextManager[None]:
    """Wait until no other process or thread holds `path`, and hold it. It may be nested."""
    target = Path(path).resolve()
    return _lock(target.with_name(f".{target.name}"))


@contextmanager
def _lock(path: Path, *, wait: bool = True) -> Iterator[None]:
    from filelock import FileLock

    lock = FileLock(f"{path}.lock", mode=0o600, is_singleton=wait)
    with lock.acquire(blocking=wait):
        try:
            yield
        finally:
            if lock.lock_counter == 1:  # filelock tries again if it locked a removed file.
                with suppress(OSError):
                    Path(lock.lock_file).unlink()


@contextmanager
def draft_in(folder: StrPath | None = None) -> Iterator[Path]:
    """Yield an unused name for a private file or folder, which is removed afterwards.

    It is locked meanwhile, so that `sweep` can tell it from one whose process was killed. The
    default folder is the system's temporary one.
    """
    place = Path(folder or tempfile.gettempdir()).resolve(strict=True)
    sweep(place)
    draft = place / f".textkin-{secrets.token_hex(4)}"
    with _lock(draft):
        try:
            yield draft
        finally:
            _remove(draft)


@contextmanager
def scratch_folder(folder: StrPath | None = None) -> Iterator[Path]:
    """Yield an empty folder that only its owner can open, as a `draft_in` another."""
    with draft_in(folder) as draft:
        draft.mkdir(mode=0o700)
        yield draft


def sweep(folder: StrPath | None = None) -> None:
    """Remove the drafts that killed runs left in a folder, by default the temporary one."""
    place = Path(folder or tempfile.gettempdir())
    with suppress(OSError):
        for name in {
            found[1] for path in place.iterdir() if (found := _DRAFT.fullmatch(path.name))
        }:
            with suppress(OSError), _lock(place / name, wait=False):  # Being held is an OSError.
                _remove(place / name)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft)
    else:
        draft.unlink(missing_ok=True)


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
        with draft_in(target.parent) as draft:
            draft.touch(mode=0o600, exist_ok=False)
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
    except OSError as error:
        failed = Path(error.filename or target.parent)
        if failed in target.parents or _DRAFT.fullmatch(failed.name):
            error.filename = os.fspath(path)
        raise


def write_private(path: StrPath, content: bytes | str) -> None:
    """Write a whole file with `private_file`; text is written as UTF-8."""
    with private_file(path) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)
