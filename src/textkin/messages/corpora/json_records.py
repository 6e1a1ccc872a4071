"""JSON Lines, and JSON files that hold a list of records or a data frame's columns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from textkin.messages.context import Context
from textkin.messages.corpora.records import Cells, Table
from textkin.messages.documents import json_lines
from textkin.messages.json_stream import JsonStream
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.tables import find_columns, plain

_RECORDS_AT_ONCE = 1000


def read_lines(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the messages of a JSON Lines file in order."""
    yield from _read(source, context, lambda: json_lines(source))


def read_document(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the messages of a JSON file in order."""
    yield from _read(source, context, lambda: _runs(source, context))


def _runs(source: Source, context: Context) -> Iterator[list[Any]]:
    stream = JsonStream(source)
    if stream.peek() == "[":
        records = chain.from_iterable(stream.runs())
    else:
        records = chain(_records(stream.value(), context))
    while run := list(islice(records, _RECORDS_AT_ONCE)):
        yield run
    stream.end()


def _records(document: Any, context: Context) -> list[Any]:
    if "columns" in document and "data" in document:
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    text = document.get(find_columns(document, context.columns).get("text"))
    if isinstance(text, list | dict):
        rows: dict[Any, dict[str, Any]] = {row: {} for row in _by_row(text)}
        for column, values in document.items():
            for row, value in _by_row(values).items():
                rows.get(row, {})[column] = value
        return list(rows.values())
    lists = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if lists and text is None:
        return max(lists, key=len)
    values = list(document.values())
    return values if values and all(isinstance(value, dict) for value in values) else [document]


def _by_row(column: Any) -> Any:
    return dict(enumerate(column)) if isinstance(column, list) else column


def _cells(records: list[Any], keys: Iterable[str] | None = None) -> Cells:
    """Give the columns of some records, whose keys may be spelled in several ways."""
    spellings = defaultdict(list)
    for key in keys or _keys(records):
        spellings[plain(key)].append(key)

    def cells(column: str) -> list[Any]:
        values = [None] * len(records)
        for key in reversed(spellings[plain(column)]):
            values = list(map(dict.get, records, repeat(key), values))
        return values

    return cells


def _keys(records: list[Any]) -> list[str]:
    """Return the keys in the order of their first use."""
    keys = set(chain.from_iterable(records))
    return list(records[0] if len(records[0]) == len(keys) else dict.fromkeys(chain(*records)))


def _read(
    source: Source, context: Context, runs: Callable[[], Iterable[list[Any]]]
) -> Iterator[list[Message]]:
    def objects() -> Iterator[list[Any]]:
        for records in filter(None, runs()):
            if set(map(type, records)) != {dict}:
                raise source.refusal(
                    "has a record that is no JSON object", 'write each as {"sender": …, "text": …}'
                )
            yield records

    table: Table | None = None
    before: list[str] = []
    for records in objects():
        keys = _keys(records)
        if table is None:
            table = Table(source.path, keys, context, lambda: map(_cells, objects()))
        elif keys != before:
            table.widen(keys)
        before = keys
        yield table.messages(_cells(records, keys))
