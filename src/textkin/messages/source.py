"""One file of an input, whether on disk, gzipped or in a zip. Nothing is unpacked to disk."""

import gzip
import io
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import IO, Any, Self
from zipfile import BadZipFile

from textkin.errors import Remedy
from textkin.messages import limits
from textkin.messages.errors import UnreadableInput

HEAD_BYTES = 1 << 16
_BLOCK = 1 << 15  # Small enough to stay in the processor's cache while it is parsed.
NOT_UTF8 = "is not UTF-8 text", "save it again as UTF-8 (in Excel, “CSV UTF-8”)"
TOO_DEEP = "nests JSON past the limit on depth", "give a file of messages"
CUT_OFF = "is cut off or damaged", "copy, download or export it again"


class _Metered(io.BufferedIOBase):
    """A stream that tells a function how many bytes it has given so far."""

    def __init__(self, stream: IO[bytes], meter: Callable[[int], None]) -> None:
        self._stream, self._meter, self._given = stream, meter, 0

    def readable(self) -> bool:
        return True

    def read(self, size: int | None = -1) -> bytes:
        if size is None or size < 0:
            return b"".join(iter(lambda: self.read(_BLOCK), b""))
        data = self._stream.read(size)
        self._given += len(data)
        self._meter(self._given)
        return data

    read1 = read


@dataclass(eq=False)
class Source:
    """A file's place and bytes.

    `path` runs through archives as if they were folders. `size` is None for gzip, which does not
    state it. `watch` is told how many bytes have been read.
    """

    path: PurePath
    opener: Callable[[], Any]
    size: int | None
    packed_size: int
    on_disk: bool = False
    watch: Callable[[int], None] | None = None

    @property
    def stem(self) -> str:
        """The file's name without its endings."""
        return PurePath(self.path.name.removesuffix(".gz")).stem

    def refusal(self, cause: str, *remedies: str | Remedy) -> UnreadableInput:
        """Make the error whose sentence starts with this file's name."""
        return UnreadableInput(f"{self.path} {cause}", *remedies)

    def gunzipped(self) -> Self:
        """Return the file inside this gzip file."""

        @contextmanager
        def opener() -> Iterator[gzip.GzipFile]:
            with self.opener() as packed, gzip.GzipFile(fileobj=packed) as stream:
                yield stream

        return type(self)(self.path, opener, None, self.packed_size)

    @contextmanager
    def _unpacked(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                yield stream
        except UnicodeDecodeError as error:
            raise self.refusal(*(CUT_OFF if "end of data" in error.reason else NOT_UTF8)) from None
        except (EOFError, BadZipFile, gzip.BadGzipFile, zlib.error):
            raise self.refusal(*CUT_OFF) from None

    def head(self) -> bytes:
        """Return the first bytes, by which a format is recognised."""
        with self._unpacked() as stream:
            return stream.read(HEAD_BYTES)

    def opening(self) -> str:
        """Return the first bytes as text, good enough to find a layout in."""
        return self.head().decode("utf-8-sig", "replace")

    def check_size(self, size: int, *, held: bool = False, attachments: bool = False) -> None:
        """Refuse the file if `size` unpacked bytes are past a limit.

        `held` says that all of them will be in memory at once. `attachments` says that most are
        skipped unparsed, so that they may be packed at any ratio.
        """
        most = limits.HELD_BYTES if held else limits.STREAMED_BYTES
        if size > most:
            raise self.refusal(f"is past the limit of {most // 10**9} GB", "export it in parts")
        if not attachments and size > max(
            limits.FREE_BYTES, limits.PACKING_RATIO * self.packed_size
        ):
            raise self.refusal(
                f"unpacks to more than the limit of {limits.PACKING_RATIO} times its size",
                "if you trust it, unpack it yourself",
            )

    @contextmanager
    def open(self, *, held: bool = False, attachments: bool = False) -> Iterator[Any]:
        """Open the bytes, and apply `check_size` as they are read."""

        def meter(size: int) -> None:
            self.check_size(size, held=held, attachments=attachments)
            if self.watch:
                self.watch(size)

        self.check_size(self.size or 0, held=held, attachments=attachments)
        with self._unpacked() as stream:
            yield _Metered(stream, meter)

    def text(self) -> str:
        """Return the whole text."""
        with self.open(held=True) as stream:
            return str(stream.read(), "utf-8-sig")

    def pieces(self) -> Iterator[str]:
        """Yield the text in pieces that end anywhere."""
        with self.open(held=True) as stream:
            text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
            yield text.read(_BLOCK).removeprefix("\ufeff")
            yield from iter(lambda: text.read(_BLOCK), "")

    def blocks(self, *, keep_ends: bool = False, held: bool = False) -> Iterator[str]:
        """Yield the text in runs of whole lines, which all end in LF unless `keep_ends`."""
        with self.open(held=held) as stream:
            waiting = [stream.read(len(BOM_UTF8)).removeprefix(BOM_UTF8)]
            while waiting:
                data = stream.read(_BLOCK)
                # A last CR may be half of a CRLF.
                cut = (data.rfind(b"\n") + 1) or data.rfind(b"\r", 0, -1) + 1
                if data and not cut:
                    waiting.append(data)
                    self._check_line(len(waiting) * _BLOCK)
                    continue
                lines = b"".join([*waiting, data[:cut]])
                waiting = [data[cut:]] if data else []
                if not keep_ends and b"\r" in lines:
                    lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                if lines:
                    yield lines.decode()

    def _check_line(self, size: int) -> None:
        if size > limits.LINE_BYTES:
            cause = f"has a line longer than the limit of {limits.LINE_BYTES // 10**6} MB"
            raise self.refusal(cause, "remove that line")

    def transcript(self, *, keep_ends: bool = False) -> Iterator[str]:
        """Yield `blocks` of a chat, less a space that copying has left on every line."""
        lines = re.findall(r"[^\r\n]+(?=[\r\n])", self.opening()[:4000])
        padded = len(lines) > 1 and all(line.endswith(" ") for line in lines)
        for block in self.blocks(keep_ends=keep_ends, held=True):
            yield re.sub(r" (?=[\r\n]|\Z)", "", block) if padded else block

    def lines(self, *, chat: bool = False) -> Iterator[str]:
        """Yield each line with its own ending, as the csv module wants them."""
        for block in (self.transcript if chat else self.blocks)(keep_ends=True):
            yield from io.StringIO(block, newline="")
