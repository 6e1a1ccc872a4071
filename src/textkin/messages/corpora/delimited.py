"""CSV and its kin, with commas, semicolons, tabs or bars."""

from collections.abc import Iterator, Sequence
from itertools import islice

from textkin.messages.context import Context
from textkin.messages.corpora.records import Cells, Table
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.tables import Layout, message_layout

_ROWS_AT_ONCE = 1000


def read(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield a table's messages in the order of its rows."""
    layout = message_layout(source.opening(), context.columns)
    assert layout, "the file was recognised by its header"
    table = Table(source.path, layout.header, context, lambda: _runs(source, layout))
    for cells in _runs(source, layout, verbatim=table.columns["text"]):
        yield table.messages(cells)


def _runs(source: Source, layout: Layout, verbatim: str | None = None) -> Iterator[Cells]:
    """Yield runs of rows, less empty rows and repeats of the header.

    Cells lose the spaces around them, except in the column `verbatim`.
    """
    rows = (row for row in layout.rows(source) if any(row) and row != layout.header)
    while run := list(islice(rows, _ROWS_AT_ONCE)):

        def cells(column: str, run: list[list[str]] = run) -> Sequence[str]:
            place = layout.header.index(column)
            return [row[place] if column == verbatim else row[place].strip() for row in run]

        yield cells
