"""JSON Lines, and JSON files that hold a list of records or a data frame's columns."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, repeat
from typing import Any

from textkin.messages.context import Context
from textkin.messages.corpora.records import Cells, Table
from textkin.messages.documents import json_lines, parse_json
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.tables import find_columns, plain


def read_lines(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the messages of a JSON Lines file in order."""
    yield from _read(source, context, lambda: json_lines(source))


def read_document(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the messages of a JSON file in order."""
    records = _records(parse_json(source), context)
    yield from _read(source, context, lambda: [records])


def _records(document: Any, context: Context) -> list[Any]:
    if not isinstance(document, dict):
        return list(document)
    if "columns" in document and "data" in document:
        return [dict(zip(document["columns"], row, strict=True)) for row in document["data"]]
    text = document.get(find_columns(document, context.columns).get("text"))
    if isinstance(text, list | dict):
        columns = [dict(enumerate(c)) if isinstance(c, list) else c for c in document.values()]
        rows = dict(enumerate(text)) if isinstance(text, list) else text
        return [dict(zip(document, [c.get(row) for c in columns], strict=True)) for row in rows]
    lists = [v for v in document.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if lists and text is None:
        return max(lists, key=len)
    values = list(document.values())
    return values if values and all(isinstance(value, dict) for value in values) else [document]


def _cells(records: list[Any], spellings: dict[str, list[str]]) -> Cells:
    def cells(column: str) -> list[Any]:
        first, *others = spellings[plain(column)]
        values = list(map(dict.get, records, repeat(first)))
        for key in others:
            values = list(map(dict.get, records, repeat(key), values))
        return values

    return cells


def _read(
    source: Source, context: Context, runs: Callable[[], Iterable[list[Any]]]
) -> Iterator[list[Message]]:
    table: Table | None = None
    known: set[str] = set()
    spellings: dict[str, list[str]] = {}
    for records in filter(None, runs()):
        if set(map(type, records)) != {dict}:
            raise source.refusal(
                "has a record that is no JSON object", 'write each as {"sender": …, "text": …}'
            )
        new = []
        if not known.issuperset(chain.from_iterable(records)):
            new = [key for key in dict.fromkeys(chain.from_iterable(records)) if key not in known]
            known.update(new)
            for key in new:
                spellings.setdefault(plain(key), []).append(key)
        if table is None:
            table = Table(source.path, new, context, lambda: (_cells(r, spellings) for r in runs()))
        elif new:
            table.widen(new)
        yield table.messages(_cells(records, spellings))
