"""The one rule on what a command may replace: nothing but its own earlier output."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from textkin.errors import InvalidValue, Remedy

_HEAD = 1 << 20
_SVG = rb"(?:<\?xml[^>]*>\s*)?<svg [^>]*>\s*<title>"
_MARKS = {
    "report": rb'\s*<!doctype html>.{0,2000}<meta name="generator" content="textkin |'
    + _SVG
    + b"Who texts like whom",
    "chart": _SVG + b"(?:The most important features|Tippett)",
    "network": rb'\xef\xbb\xbfsender,(?:"|neighbour,similarity).*?\n".*?",[01]\.[0-9]{9}[,\n]|'
    rb'<\?xml [^>]*>\n<gexf [^>]*>\n<graph mode="static" defaultedgetype="undirected">\n',
    "evaluation": rb"method,k,senders,accuracy,low,high",
}
_WRITES = {
    "report": "report",
    "model": "model",
    "sign": "signature",
    "match": "signature",
    "network": "network",
    "evaluate": "evaluation",
    "index": "index",
    "train": "fingerprint model",
    "backup": "backup",
}


def kind_written(command: str, option: str) -> str:
    """Return the kind of file that a command's `output` or `chart` is."""
    return option if option == "chart" else _WRITES.get(command, f"{command} output")


def check_output(output: Path, inputs: Iterable[Path], kind: str, *, force: bool) -> None:
    """Refuse, before any work, an output that cannot be written or would replace another file."""
    if output.is_dir():
        raise InvalidValue(f"{output} is a folder", "give the name of a file to write")
    if not output.parent.is_dir():
        raise InvalidValue(
            f"{output} cannot be written, as there is no folder {output.parent}", "make it first"
        )
    if not output.is_file():
        return
    if any(path.exists() and path.samefile(output) for path in inputs):
        raise InvalidValue(f"{output} is an input and would be overwritten", "give another name")
    if not force and output.stat().st_size and not _is_stream(output) and not _is(kind, output):
        raise InvalidValue(
            f"{output} is not an earlier textkin {kind} and would be overwritten",
            "give another name",
            Remedy("replace it", "force"),
        )


def _is_stream(path: Path) -> bool:
    """Whether it is a name such as /dev/stdout, whose file the shell has chosen."""
    return path.absolute().parts[1] in ("dev", "proc") and path.is_symlink()


def _is(kind: str, path: Path) -> bool:
    import gzip
    import zlib

    from textkin.saved import kind_of

    if kind in _MARKS:
        with path.open("rb") as stream:
            return bool(re.match(_MARKS[kind], stream.read(_HEAD), re.DOTALL))
    if kind == "backup":
        with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as packed:
            head = packed.read(_HEAD)
            return head.startswith(b"SQLite format 3") and b"textkin_" in head
    return kind_of(path) == kind
