"""Messages to and from pandas and Polars, neither of which is imported."""

from collections.abc import Iterable, Mapping
from datetime import UTC
from typing import Any

from textkin.messages.context import Context
from textkin.messages.corpora.records import Table
from textkin.messages.message import Message
from textkin.messages.summary import Summary
from textkin.messages.times import DateOrder


def to_columns(messages: Iterable[Message]) -> dict[str, list[Any]]:
    """Return a list for each field, to pass to ``pandas.DataFrame`` or ``polars.DataFrame``.

    A column has one type, so if some times are in UTC, those with no zone are marked as UTC too.
    """
    rows = list(messages)
    columns: dict[str, list[Any]] = {
        field: [row[place] for row in rows] for place, field in enumerate(Message._fields)
    }
    if any(time and time.tzinfo for time in columns["time"]):
        columns["time"] = [t and t.replace(tzinfo=t.tzinfo or UTC) for t in columns["time"]]
    return columns


def from_frame(
    frame: Any,
    *,
    columns: Mapping[str, str] | None = None,
    date_order: DateOrder | None = None,
    summary: Summary | None = None,
) -> list[Message]:
    """Return the messages in a pandas or Polars frame. Columns and options are as for `read`."""

    def cells(column: str) -> list[Any]:
        series = frame[column]
        if not hasattr(series, "isna"):
            return list(series.to_list())
        # pandas has several values for a gap, where Polars has None.
        pairs = zip(series.to_list(), series.isna().to_list(), strict=True)
        return [None if missing else value for value, missing in pairs]

    context = Context(summary or Summary(), columns=columns or {}, date_order=date_order)
    table = Table("The frame", frame.columns, context, lambda: [cells])
    messages = context.typed(table.messages(cells), "The frame")
    context.summary.read["data frame"] += len(messages)
    context.summary.senders.update(message.sender for message in messages)
    return messages
