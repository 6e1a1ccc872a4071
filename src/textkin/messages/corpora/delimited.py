"""CSV and its kin, with commas, semicolons, tabs or bars."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from textkin.messages.context import Context
from textkin.messages.corpora.records import Cells, Table
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.tables import Layout, find_columns, message_layout
from textkin.messages.times import take_apart

_ROWS_AT_ONCE = 1000


def read(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield a table's messages in the order of its rows."""
    layout = message_layout(source.opening(), context.columns)
    assert layout, "the file was recognised by its header"
    return from_rows(source, layout.header, lambda: _whole_rows(source, layout, context), context)


def from_rows(
    source: Source, header: list[str], rows: Callable[[], Iterable[list[str]]], context: Context
) -> Iterator[list[Message]]:
    """Yield the messages in rows as wide as their header. `rows` may be called twice."""
    table = Table(source.path, header, context, lambda: _runs(header, rows()))
    for cells in _runs(header, rows(), verbatim=table.columns["text"]):
        yield table.messages(cells)


def _runs(
    header: list[str], rows: Iterable[list[str]], verbatim: str | None = None
) -> Iterator[Cells]:
    """Yield runs of rows, less empty rows and repeats of the header.

    Cells lose the spaces around them, except in the column `verbatim`.
    """
    filled = (row for row in rows if any(row) and row != header)
    while run := list(islice(filled, _ROWS_AT_ONCE)):

        def cells(column: str, run: list[list[str]] = run) -> Sequence[str]:
            place = header.index(column)
            return [row[place] if column == verbatim else row[place].strip() for row in run]

        yield cells


def _whole_rows(source: Source, layout: Layout, context: Context) -> Iterator[list[str]]:
    """Yield the rows, and refuse one that is more likely the next line of an unquoted text.

    Such a line names a sender whom no proper row has. It is too short to reach the text column,
    or has a date there, or it has a comma of prose: one with a space after it.
    """
    columns = find_columns(layout.header, context.columns)
    text, width = layout.header.index(columns["text"]), len(layout.header)
    sender = layout.header.index(columns.get("sender", columns["text"]))
    known: set[str] = set()
    doubts: dict[str, int] = {}
    spaces_are_usual = layout.padded or width > 2
    for line, row in layout.numbered_rows(source):
        if len(row) == width:
            whole = spaces_are_usual or not row[1].startswith(" ")
            if not whole and (not known or row[sender] in known or row[sender] in doubts):
                whole = spaces_are_usual = True
                known.update(doubts)
        else:
            whole = len(row) > max(sender, text) and not take_apart(row[text])
            row = row + [""] * (width - len(row))
        if whole:
            known.add(row[sender] if sender != text else "")
        elif any(map(str.strip, row)):
            doubts.setdefault(row[sender], line)
        yield row
    if strays := [line for name, line in doubts.items() if name not in known]:
        raise source.refusal(
            f"has a line {min(strays):,} that is no whole row, and may go on from the text above",
            "put quotes around any text of several lines",
            "if that line is a row, around its text",
        )
