"""Read the texts in question, as people have them: lines, a column, a paste or an export."""

import csv
import io
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Unpack

from textkin.errors import Remedy
from textkin.files import StrPath, scratch_folder
from textkin.messages import Message, Summary, UnreadableInput, formats, read
from textkin.messages.archives import single_file
from textkin.messages.context import Context
from textkin.messages.errors import column_setting
from textkin.messages.reading import Options
from textkin.messages.source import Source
from textkin.messages.tables import find_columns, message_layout
from textkin.messages.unread import Unread

NOBODY = "Unknown"
"""The sender of a text that came without one."""

_TABLES, _SEPARATORS = (".csv", ".tsv"), ",;\t|"
_PROSE = ("", ".txt", ".text", ".md", *_TABLES)
_NOT_TEXT = re.compile(rb"(?s)\A(?:.{0,15}[\0-\x08]|\x1f\x8b|%PDF|\{\\rtf)")
_DATA = re.compile(r'\s*(?:(?:\[\s*)?\{\s*"|<[?!]|<html)', re.IGNORECASE)
_TITLE_ROWS = 5
# What WhatsApp and Telegram put before each of several messages that are copied at once.
_STAMP = r"\[(?=[^\]\n]{0,30}\d[:.]\d\d)[^\]\n]{4,40}\]"
_COPIED = [
    re.compile(rf"^\u200e?{_STAMP} ([^:\n]{{1,80}}): ", re.MULTILINE),
    re.compile(rf"^([^\n]{{1,80}}), {_STAMP}:?\n", re.MULTILINE),
]


def read_questions(
    *paths: StrPath, senders: bool = False, **options: Unpack[Options]
) -> list[Message]:
    """Return the messages of each path in turn, with repeats kept. ``-`` is standard input.

    A path holds a message on each line, a table with a column of texts, or anything that
    `textkin.read` takes, whose options these are. A table's senders are read only with `senders`,
    since a row that names nobody is still a question. Dates need not be clear.
    """
    options.setdefault("summary", Summary())
    options["date_order"] = options.get("date_order") or "dmy"
    options["columns"] = {"time": "none", **options.get("columns", {})}
    senders = senders or bool(options.get("names")) or "sender" in options["columns"]
    messages: list[Message] = []
    exports: list[Path] = []
    for path in map(Path, paths):
        if str(path) == "-":
            with scratch_folder() as folder:
                stream = sys.stdin.buffer
                messages += _from_stream(stream, "Standard input", folder, senders, options)
        elif path.is_fifo():
            with path.open("rb") as stream, scratch_folder() as folder:
                messages += _from_stream(stream, str(path), folder, senders, options)
        elif (found := _without_senders(path, options)) is not None:
            messages += found
        else:
            exports.append(path)
    # Exports are read at once, since one may come in several files.
    return messages + (_exports(exports, senders, options) if exports else [])


def pasted(text: str) -> list[Message]:
    r"""Return a message for each line, or for each of several copied from a chat app.

    >>> [m.text for m in pasted("[14/03, 21:05] Dev: on my way\n[14/03, 21:06] Dev: 5 mins")]
    ['on my way', '5 mins']
    """
    stream, options = io.BytesIO(text.encode(errors="replace")), Options()
    with TemporaryDirectory() as folder:  # `scratch_folder` takes locks, which a browser lacks.
        return _from_stream(stream, "The text", Path(folder), False, options)


def _from_stream(
    stream: BinaryIO, name: str, folder: Path, senders: bool, options: Options
) -> list[Message]:
    path = folder / "messages"
    with path.open("wb") as copy:
        shutil.copyfileobj(stream, copy)
    try:
        return read_questions(path, senders=senders, **options)
    except UnreadableInput as error:
        error.cause = error.cause.replace(str(path), name)
        raise


def _exports(paths: list[Path], senders: bool, options: Options) -> list[Message]:
    if not senders:
        options = options | {"columns": {"sender": "none", **options["columns"]}}
    return read(paths, **options)


def _without_senders(path: Path, options: Options) -> list[Message] | None:
    """Read lines or a column, or return None for what `read` must read or refuse."""
    if path.is_dir():
        return None
    source, columns = single_file(path), options["columns"]
    head, suffix = source.head(), path.suffix.lower()
    if _NOT_TEXT.search(head):
        return None
    first = re.split("[\r\n]", source.opening().lstrip(), maxsplit=1)[0]
    named = suffix != ".txt" and _is_header(first, columns)
    found = formats.recognise(path.name, head, {"sender": "none", **columns})
    if found is formats.CSV:
        # In prose, any line with a comma and the word "message" would pass for a header.
        known = not named and bool(suffix in _TABLES or message_layout(first, columns))
        known |= suffix not in _PROSE
    else:
        known = not isinstance(found, Unread)
    if known:
        has_senders = formats.recognise(path.name, head, columns) is found
        return None if has_senders else _exports([path], False, options)
    if suffix not in _PROSE or _DATA.match(source.opening()):
        return None
    # Editors and web pages add these, and they would count as the writer's habits.
    text = "".join(source.blocks(held=True)).replace("\xa0", " ").replace("\0", "")
    typed = _column(source, text, columns) if suffix in _TABLES or named else _lines(text)
    summary = options["summary"]
    messages = Context(summary).typed(list(typed), path)
    if not messages:
        raise UnreadableInput(f"{path} holds no messages", "put one on each line")
    summary.read["lines"] += len(messages)
    summary.senders.update(message.sender for message in messages)
    return messages


def _lines(text: str) -> Iterator[Message]:
    text = text.lstrip("\n")
    for header in _COPIED:
        if header.match(text):
            parts = map(str.strip, header.split(text)[1:])
            return map(Message, parts, parts)
    return (Message(NOBODY, line) for line in map(str.strip, text.split("\n")) if line)


def _column(source: Source, text: str, columns: Mapping[str, str]) -> Iterator[Message]:
    """Read a table of one column, in which a comma needs no quotes."""
    cells = _cells(text)
    header = next((i for i, c in enumerate(cells[:_TITLE_ROWS]) if _is_header(c, columns)), -1)
    if header < 0 and ("text" in columns or _has_several_columns(text)):
        raise UnreadableInput(
            f"{source.path} has no {columns.get('text', 'text')} column",
            Remedy("name the column of messages", column_setting("text")),
            "save them as a .txt file with one on each line",
        )
    repeated = cells[header] if header >= 0 else None
    return (Message(NOBODY, cell) for cell in cells[header + 1 :] if cell != repeated)


def _cells(text: str) -> list[str]:
    whole = re.finditer(r'"((?:[^"]|"")*+)"[ \t]*$|.+', text, re.MULTILINE)
    cells = (cell[0] if cell[1] is None else cell[1].replace('""', '"') for cell in whole)
    return [cell.strip() for cell in cells if cell.strip(f"{_SEPARATORS} `")]


def _is_header(cell: str, columns: Mapping[str, str]) -> bool:
    return not set(cell) & set(f"{_SEPARATORS}.!?") and "text" in find_columns([cell], columns)


def _has_several_columns(text: str) -> bool:
    for separator in _SEPARATORS:
        rows = csv.reader(io.StringIO(text[:20_000]), delimiter=separator)
        widths = [len(row) for row in rows if row]
        if len(widths) > 1 and sum(width > 1 for width in widths) >= 0.8 * len(widths):
            return True
    return False
