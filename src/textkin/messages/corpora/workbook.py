"""Excel's ``.xlsx``. Each visible sheet that has a sender and a text column is a table."""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from datetime import datetime, timedelta
from functools import lru_cache, partial
from itertools import islice
from posixpath import normpath

from textkin.messages.archives import zip_files
from textkin.messages.context import Context
from textkin.messages.corpora.delimited import from_rows
from textkin.messages.documents import parse_xml
from textkin.messages.message import Message
from textkin.messages.source import CUT_OFF, Source
from textkin.messages.tables import TITLE_ROWS, find_columns, has_messages
from textkin.messages.unread import missing_columns

Row = dict[int, str]
"""The cells that are not empty, by column. A sheet has 16,384 columns, and uses few."""

_DATE_FORMATS = {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59), *range(71, 82)}
_NOT_A_CODE = re.compile(r'"[^"]*"|\[(?![hms]+\])[^\]]*\]|[\\_*].|general')
_ESCAPE = re.compile(r"_x(?![Dd][89A-Fa-f])([0-9A-Fa-f]{4})_")


def read(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the messages of each sheet in the order of its rows."""
    offered: list[str] = []
    with ExitStack() as stack:
        book = _Book(source, zip_files(source, stack))
        tables = 0
        for sheet in book.sheets():
            rows = book.rows(sheet)
            for place, row in enumerate(islice(rows, TITLE_ROWS), 1):
                header = [cell.strip() for cell in row.values()]
                if has_messages(find_columns(header, context.columns), context.columns):
                    tables += 1
                    table = partial(_under, row, rows[place:])
                    yield from from_rows(source, header, table, context)
                    break
                offered = header if len(offered) < 2 <= len(header) else offered
    if not tables:
        raise missing_columns(offered, context.columns).error(source.path)


def _under(header: Row, rows: list[Row]) -> Iterator[list[str]]:
    return ([row.get(column, "") for column in header] for row in rows)


def _parse(
    part: Source,
    start: Callable[[str, dict[str, str]], None],
    end: Callable[[str], None] | None = None,
    characters: Callable[[str], None] | None = None,
) -> None:
    with part.open(held=True) as stream:
        parse_xml(part, iter(lambda: stream.read(1 << 16), b""), start, end, characters)


@lru_cache(maxsize=256)
def _local(name: str) -> str:
    """Drop the prefix that some programs give each tag."""
    return name.rpartition(":")[2]


@lru_cache(maxsize=1024)
def _column(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1][:3]))


class _Book:
    def __init__(self, source: Source, members: list[Source]) -> None:
        self._parts = {"/".join(m.path.parts[len(source.path.parts) :]): m for m in members}
        if "xl/workbook.xml" not in self._parts:
            raise source.refusal(*CUT_OFF)
        self._tags = self._attributes("xl/workbook.xml")
        since_1904 = any(a.get("date1904") in ("1", "true") for _, a in self._tags)
        self._epoch = datetime(1904, 1, 1) if since_1904 else datetime(1899, 12, 30)
        links = [a for _, a in self._attributes("xl/_rels/workbook.xml.rels") if "Id" in a]
        self._links = {
            key: link["Target"]
            for link in links
            for key in (link["Id"], link["Type"].split("/")[-1])
        }
        self._dates = self._date_styles(self._linked("styles"))
        self._strings: list[str] = []
        if strings := self._linked("sharedStrings"):
            self._walk(strings, "si", lambda _, text, __: self._strings.append(text))

    def _attributes(self, path: str) -> list[tuple[str, dict[str, str]]]:
        tags: list[tuple[str, dict[str, str]]] = []
        if path in self._parts:
            _parse(self._parts[path], lambda tag, values: tags.append((_local(tag), values)))
        return tags

    def _linked(self, key: str) -> str:
        target = self._links.get(key, "")
        return target and normpath(target if target[0] == "/" else f"/xl/{target}").lstrip("/")

    def _date_styles(self, path: str) -> set[str]:
        """Return the numbers of the styles that show a count of days as a date or a clock."""
        tags, formats = self._attributes(path), set(map(str, _DATE_FORMATS))
        for tag, values in tags:
            if tag == "numFmt":
                dated = re.search("[dmyhs]", _NOT_A_CODE.sub("", values["formatCode"].lower()))
                (formats.add if dated else formats.discard)(values["numFmtId"])
        first = next((i for i, (tag, _) in enumerate(tags) if tag == "cellXfs"), len(tags))
        styles = (values for tag, values in tags[first:] if tag == "xf")
        return {str(i) for i, values in enumerate(styles) if values.get("numFmtId") in formats}

    def sheets(self) -> list[str]:
        """Return the paths of the visible sheets, in the order of their tabs."""
        shown = (
            a for tag, a in self._tags if tag == "sheet" and a.get("state", "visible") == "visible"
        )
        ids = (value for values in shown for key, value in values.items() if _local(key) == "id")
        return list(dict.fromkeys(self._linked(identifier) for identifier in ids))

    def rows(self, sheet: str) -> list[Row]:
        """Return a sheet's rows that are not empty."""
        rows: list[Row] = []
        number, column = "", 0

        def cell(values: dict[str, str], text: str, formula: str) -> None:
            nonlocal number, column
            letters = values.get("r", "").rstrip("0123456789")
            if values["row"] != number:
                number, column = values["row"], 0
                rows.append({})
            column = _column(letters) if letters else column + 1
            if shown := self._shown(values, text, formula):
                rows[-1][column] = shown

        self._walk(sheet, "c", cell)
        return list(filter(None, rows))

    def _walk(self, path: str, unit: str, take: Callable[[dict[str, str], str, str], None]) -> None:
        """Call `take` with the attributes, text and formula of each cell or shared string."""
        pieces: list[str] = []
        texts: list[str] = []
        attributes: dict[str, str] = {}
        formula, rows = "", 0

        def start(tag: str, values: dict[str, str]) -> None:
            nonlocal attributes, formula, rows
            pieces.clear()
            if (tag := _local(tag)) == unit:
                attributes, formula, values["row"] = values, "", str(rows)
                texts.clear()
            elif tag == "row":
                rows += 1

        def end(tag: str) -> None:
            nonlocal formula
            if (tag := _local(tag)) in ("t", "v"):
                texts.append("".join(pieces))
            elif tag == unit:
                text = "".join(texts)
                if "_x" in text:
                    text = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
                take(attributes, text.replace("\r\n", "\n"), formula)
            elif tag == "f":
                formula = "".join(pieces)
            elif tag == "rPh":  # How to pronounce Japanese, which nobody typed.
                del texts[-1:]

        _parse(self._parts[path], start, end, pieces.append)

    def _shown(self, values: dict[str, str], text: str, formula: str) -> str:
        """Spell a cell. A typed ``=)`` that a converter took for a formula has no true value."""
        kind = values.get("t", "n")
        if formula and (not text or kind == "e" or (text, kind) == ("0", "n")):
            return f"={formula}"
        if not text or kind not in ("s", "b", "n"):
            return text
        if kind != "n":
            return self._strings[int(text)] if kind == "s" else ("FALSE", "TRUE")[text != "0"]
        number = float(text)
        if values.get("s", "0") not in self._dates or not 0 <= number < 2_900_000:
            return text if text.isdigit() else f"{number:.15g}"
        time = self._epoch + timedelta(seconds=round(number * 86_400))
        return f"{time:%H:%M:%S}" if number < 1 else str(time).removesuffix(" 00:00:00")
