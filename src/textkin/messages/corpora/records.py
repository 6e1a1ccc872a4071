"""Turning the columns of any table into messages: CSV, JSON, JSON Lines or a data frame."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime
from functools import cached_property
from itertools import compress, repeat
from operator import attrgetter
from typing import Any
from unicodedata import normalize

from textkin.errors import Remedy
from textkin.messages import summary, times
from textkin.messages.context import Context
from textkin.messages.errors import UnreadableInput, column_setting, unknown_date_order
from textkin.messages.memo import Memo
from textkin.messages.message import Message, from_columns
from textkin.messages.tables import find_columns, needed, plain
from textkin.messages.unread import missing_columns

Cells = Callable[[str], Sequence[Any]]
"""Gives the values of a named column in the rows at hand."""

_MISSING = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown", "-", "\\n"}
_TRUTH = dict.fromkeys(("true", "1", "1.0", "yes", "y", "t", "wahr", "vrai"), True)
_TRUTH |= dict.fromkeys(("false", "0", "0.0", "no", "n", "f", "falsch", "faux"), False)
_NOBODY = "Unknown"  # The sender of every row, where the sender column is given as none.
_NAMES_REMEMBERED = 500_000
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT_TIME = re.compile(r"^(20\d{6})(\d{6}|\d{4})$")
_SPREADSHEET_DAYS, _SPREADSHEET_1970 = range(25_569, 73_050), 25_569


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
    """Read a spreadsheet's count of days, or Unix time in any unit from seconds down."""
    if int(number) in _SPREADSHEET_DAYS:
        return times.from_unix(round((number - _SPREADSHEET_1970) * 86_400)).replace(tzinfo=None)
    return times.from_count(number)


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
        self.widen(header)
        if not self.columns.keys() >= set(needed(context.columns)):
            raise missing_columns(self._header, context.columns).error(name)

    def widen(self, header: Iterable[str]) -> None:
        """Take in columns that earlier rows lacked, as rows of JSON may."""
        self._header.update(dict.fromkeys(header))
        self.columns = find_columns(self._header, self._context.columns)
        by_plain = {plain(column): column for column in self._header}
        split = plain(self.columns.get("time", "")) == "time"
        self._date_column = by_plain.get("date") if split else None

    def messages(self, cells: Cells) -> list[Message]:
        """Convert the rows at hand. Those with no sender are counted and left out."""
        texts = _words(cells(self.columns["text"]))
        senders = self._senders(cells)
        owns = map(self._own, cells(self.columns["own"])) if "own" in self.columns else repeat(None)
        messages = from_columns(
            senders,
            texts,
            self._times(cells, senders) if "time" in self.columns else repeat(None),
            self._names(cells, "conversation") or repeat(None),
            owns,
            self._names(cells, "address") or repeat(None),
        )
        self._rows += len(texts)
        if not all(senders):
            messages = list(compress(messages, senders))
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
        if len(self._shared) > _NAMES_REMEMBERED:
            self._shared.clear()
            self._spellings.clear()
        return self._shared.of(_words(cells(self.columns[field])))

    def _first_spelling(self, name: str | None) -> str | None:
        """Join names that look the same, and differ only in spaces or in how accents are stored."""
        look = normalize("NFC", " ".join((name or "").split()))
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
            f"{day} {clock or ''}".strip()
            if day and (not clock or ":" in str(clock)[:3])
            else clock
            for day, clock in zip(cells(self._date_column), values, strict=True)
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
        text = _COMPACT_TIME.sub(r"\1T\2", text)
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
