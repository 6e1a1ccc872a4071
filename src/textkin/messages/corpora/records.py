"""Turning the columns of any table into messages: CSV, JSON, JSON Lines or a data frame."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime, timedelta
from functools import cached_property
from itertools import compress, repeat
from operator import attrgetter
from typing import Any

from textkin.errors import Remedy
from textkin.messages import summary, times
from textkin.messages.context import Context
from textkin.messages.errors import (
    ReadingProblem,
    UnreadableInput,
    column_setting,
    unknown_date_order,
)
from textkin.messages.memo import Memo
from textkin.messages.message import Message, from_columns
from textkin.messages.tables import (
    CLOCK_NAMES,
    DATE_NAMES,
    USUAL_NAMES,
    find_columns,
    needed,
    plain,
)
from textkin.messages.unread import missing_columns
from textkin.messages.vocabulary import as_written

Cells = Callable[[str], Sequence[Any]]
"""Gives the values of a named column in the rows at hand."""

_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown", "-", "\\n"}
_TRUTH = dict.fromkeys(("true", "1", "1.0", "yes", "y", "t", "wahr", "vrai"), True)
_TRUTH |= dict.fromkeys(("false", "0", "0.0", "no", "n", "f", "falsch", "faux"), False)
_NOBODY = "Unknown"  # The sender of every row, where the sender column is given as none.
_NAMES_REMEMBERED = 500_000
_YEAR_MONTH = re.compile(r"\d{4}-\d\d")
_BARE_CLOCK = re.compile(r"\D{0,3}\d\d?(?::|\.\d\d$)|0[.,]\d{3}")
_DAY_FRACTION = re.compile(r"0[.,]\d{3,}")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_DATE_START = re.compile(r"\d{4}[-/.]\d|\d\d?[-/.]\d\d?[-/.](?:\d{4}\b|\d\d\W+\d\d?:)")
_COMPACT_TIME = re.compile(r"^(20\d{6})(\d{6}|\d{4})$")
_YEARS, _UNIX_FROM = range(1900, 2101), 10**8
_OFFERED = 100
_SPREADSHEET_DAYS, _SPREADSHEET_START = range(25_569, 73_050), datetime(1899, 12, 30)


def _word(value: Any) -> str | None:
    """Spell a cell that should hold text; a spreadsheet may have made it a number."""
    if isinstance(value, str) or value is None:
        return value or None
    if isinstance(value, float):
        return None if value != value else str(int(value) if value.is_integer() else value)
    if isinstance(value, dict):
        names = find_columns(value, {})
        return _word(value[names["sender"]] if "sender" in names else value.get("id"))
    return None if isinstance(value, list) else str(value)


def _words(values: Sequence[Any]) -> Sequence[str | None]:
    return values if set(map(type, values)) == {str} else list(map(_word, values))


def _from_number(number: float) -> datetime | None:
    """Read a year, a spreadsheet's count of days, or Unix time in any unit from seconds down."""
    if number.is_integer() and int(number) in _YEARS:
        return datetime(int(number), 1, 1)
    if int(number) in _SPREADSHEET_DAYS:
        return _SPREADSHEET_START + timedelta(0, round(number * 86_400))
    if 0 < number < _UNIX_FROM:
        raise ValueError("a count of something else")
    return times.from_count(number) if number else None


def _joined(day: Any, clock: Any) -> Any:
    """Put a date before a bare clock. A spreadsheet may have made either a number."""
    if not day or isinstance(day, dict | list) or (clock and not _BARE_CLOCK.match(str(clock))):
        return clock
    if _NUMBER.fullmatch(text := str(day)) and len(re.split("[.,]", text)[0]) == 5:
        text = f"{_SPREADSHEET_START + timedelta(int(float(text.replace(',', '.')))):%Y-%m-%d}"
    if clock and _DAY_FRACTION.fullmatch(str(clock)):
        clock = timedelta(0, round(float(str(clock).replace(",", ".")) * 86_400))
    return f"{text} {clock or ''}".strip()


def _looks_like_date(text: str) -> bool:
    written = times.take_apart(text) if _DATE_START.match(text) else None
    return written is not None and bool(written.time("dmy") or written.time("mdy"))


class Table:
    """One table's columns, and the state that lasts from one run of rows to the next.

    `reread` goes over the whole table again. It is called at most once, when a date such as
    04/05/21 needs the others to settle its order.
    """

    def __init__(
        self,
        name: object,
        header: Iterable[str],
        context: Context,
        reread: Callable[[], Iterable[Cells]],
    ) -> None:
        self._name, self._context, self._reread = name, context, reread
        self._rows = 0
        self._spellings: dict[str, str] = {}
        self._shared = Memo(self._first_spelling)
        self._header: dict[str, None] = {}
        self._telling = {"numberedsender", *DATE_NAMES, *map(plain, context.columns.values())}
        self._telling.update(*USUAL_NAMES.values())
        self._dates: str | None = None
        self.widen(header)
        if not self.columns.keys() >= set(needed(context.columns)):
            raise missing_columns(self._header, context.columns).error(name)

    def widen(self, header: Iterable[str]) -> None:
        """Take in columns that earlier rows lacked, as rows of JSON may."""
        for column in header:
            # Rows of JSON may each have a key of their own, so only some are remembered.
            if len(self._header) < _OFFERED or plain(column) in self._telling:
                self._header[column] = None
                self._telling.discard(plain(column))
        self.columns = find_columns(self._header, self._context.columns)
        if self._dates:
            self.columns.setdefault("time", self._dates)
        days = (column for column in self._header if plain(column) in DATE_NAMES)
        split = plain(self.columns.get("time", "")) in CLOCK_NAMES
        self._date_column = next(days, None) if split else None

    def _find_dates(self, cells: Cells, senders: list[str | None]) -> None:
        """Take for the time the only other column that holds dates, whatever it is called."""
        found = []
        for column in self._header.keys() - self.columns.values():
            pairs = [(s, str(v)) for s, v in zip(senders[:50], cells(column), strict=False) if v]
            # A date that each sender has only one of is a birthday, or the like.
            personal = len(set(pairs)) == len(dict(pairs)) < len(pairs)
            if pairs and not personal and all(_looks_like_date(value) for _, value in pairs):
                found.append(column)
        if len(found) == 1:
            self._dates = self.columns["time"] = found[0]
            remedy = Remedy("if that is wrong, name another or none", column_setting("time"))
            cause = f"{self._name} was given the times in its {found[0]} column"
            self._context.summary.remarks.append(ReadingProblem(cause, remedy))

    def messages(self, cells: Cells) -> list[Message]:
        """Convert the rows at hand. Those with no sender are counted and left out."""
        texts = _words(cells(self.columns["text"]))
        senders = self._senders(cells)
        if not self._rows and "time" not in self.columns | dict(self._context.columns):
            self._find_dates(cells, senders)
        owns = map(self._own, cells(self.columns["own"])) if "own" in self.columns else repeat(None)
        rows = from_columns(
            senders,
            texts,
            self._times(cells, senders) if "time" in self.columns else repeat(None),
            self._names(cells, "conversation") or repeat(None),
            owns,
            self._names(cells, "address") or repeat(None),
        )
        self._rows += len(texts)
        messages = list(compress(rows, senders))
        self._context.leave_out(summary.NO_SENDER, len(texts) - len(messages))
        return messages

    def _senders(self, cells: Cells) -> list[str | None]:
        """Return the senders, with the owner's namesake numbered as `textkin read` recorded it."""
        if "sender" not in self.columns:
            return [_NOBODY] * len(cells(self.columns["text"]))
        senders = self._names(cells, "sender")
        if not (self._context.owner_apart and "numbered_sender" in self._header):
            return senders
        pairs = list(zip(_words(cells("numbered_sender")), senders, strict=True))
        self._context.summary.namesakes.update({new: old for new, old in pairs if new and old})
        return [new or old for new, old in pairs]

    def _names(self, cells: Cells, field: str) -> list[str | None]:
        """Return a column of few distinct values, with one string in memory for each."""
        if field not in self.columns:
            return []
        if len(self._shared.known) > _NAMES_REMEMBERED:
            self._shared.known.clear()
            self._spellings.clear()
        return list(self._shared.column(_words(cells(self.columns[field]))))

    def _first_spelling(self, name: str | None) -> str | None:
        """Join names that look the same, and differ only in spaces or in how accents are stored."""
        look = as_written(" ".join((name or "").split()))
        return self._spellings.setdefault(look, name) if name and look else None

    def _own(self, value: Any) -> bool | None:
        if value is None or isinstance(value, bool):
            return value
        word = str(value).strip().casefold()
        if word not in _TRUTH and word not in _MISSING:
            raise UnreadableInput(
                f"{self._name} has a value in its {self.columns['own']} column that is neither "
                "true nor false",
                "correct it, or rename the column",
            )
        return _TRUTH.get(word)

    def _stamps(self, cells: Cells) -> Sequence[Any]:
        """Return the time column, with the date column before it where it holds a bare clock."""
        values = cells(self.columns["time"])
        if self._date_column is None:
            return values
        return [
            _joined(day, clock) for day, clock in zip(cells(self._date_column), values, strict=True)
        ]

    def _times(self, cells: Cells, senders: list[str | None]) -> list[datetime | None]:
        values = self._stamps(cells)
        try:
            # Digits alone may be Unix time, which `fromisoformat` would take for a date.
            if not any(map(str.isdigit, values)):
                parsed: list[Any] = list(map(datetime.fromisoformat, values))
                if set(map(attrgetter("tzinfo"), parsed)) <= {None, UTC}:
                    return parsed
        except (TypeError, ValueError):
            pass
        rows = enumerate(zip(values, senders, strict=True), self._rows + 1)
        return [self._time(value, row) if sender else None for row, (value, sender) in rows]

    def _time(self, value: Any, row: int) -> datetime | None:
        if value is None or str(value).strip().casefold() in _MISSING:
            return None
        text = value.isoformat() if isinstance(value, date) else str(value).strip()
        text = _COMPACT_TIME.sub(r"\1T\2", f"{text}-01" if _YEAR_MONTH.fullmatch(text) else text)
        try:
            if _NUMBER.fullmatch(text) and not re.fullmatch(r"(19|20)\d{6}", text):
                return _from_number(float(text.replace(",", ".")))
            return times.in_utc(datetime.fromisoformat(text))
        except (ValueError, OverflowError):
            written = times.take_apart(text)
        if written and not written.order and not self._order:
            raise unknown_date_order(
                f"{self._name} has dates such as {'/'.join(written.fields)} in row {row:,} that "
                "may put the day or the month first"
            )
        if written and (time := written.time(written.order or self._order)):
            return time
        raise UnreadableInput(
            f"{self._name} has something in row {row:,} of its {self.columns['time']} column that "
            "is no date",
            "write it as 2024-03-14 21:05",
            Remedy("name another time column, or none", column_setting("time")),
            choices={column_setting("time"): ["none", *filter(None, self._header)]},
        )

    @cached_property
    def _order(self) -> times.DateOrder | None:
        stamps = (str(value) for cells in self._reread() for value in self._stamps(cells))
        return times.order_of(map(times.take_apart, stamps), self._context.date_order)
