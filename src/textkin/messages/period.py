"""Keeping the messages of a period, whose ends are dates as people type them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from textkin.errors import InvalidValue, Remedy
from textkin.messages import times
from textkin.messages.errors import unknown_date_order
from textkin.messages.message import Message
from textkin.messages.months import month_in

When = str | int | date | None
"""A year, month, day or moment: ``2024``, ``"March 2024"``, ``"14/03/2024 21:05"`` or a date."""

_Span = tuple[datetime, datetime]
_DAY, _TICK = timedelta(days=1), timedelta(microseconds=1)
_AGO = re.compile(r"(\d{1,4}|an?) *(day|week|month|year)s?(?: ago)?")
_NAMED_DAYS = {"today": "0 days", "yesterday": "1 day"}


@dataclass(frozen=True)
class Period:
    """The moments from `start` up to but not including `stop`.

    Times are compared as `read` gives them: in UTC if they have a zone, and else by the clock.
    """

    start: datetime = datetime.min
    stop: datetime = datetime.max

    @classmethod
    def between(
        cls, since: When = None, until: When = None, date_order: times.DateOrder | None = None
    ) -> "Period":
        """Run from the start of `since` to the end of `until`, either of which may be open.

        >>> Period.between("March 2024", 2024).stop
        datetime.datetime(2025, 1, 1, 0, 0)
        """
        start = datetime.min if since is None else _span(since, "since", date_order)[0]
        stop = datetime.max if until is None else _span(until, "until", date_order)[1]
        if start >= stop:
            raise InvalidValue(f"The period from {since} to {until} is empty", "swap its ends")
        return cls(start, stop)

    def select(self, messages: Iterable[Message]) -> list[Message]:
        """Return the messages sent in the period. One with no time is in no period."""
        start, stop = self.start, self.stop
        return [
            message
            for message in messages
            if (time := message.time) and start <= (_bare(time) if time.tzinfo else time) < stop
        ]


def _bare(time: datetime) -> datetime:
    return times.in_utc(time).replace(tzinfo=None)


def _month(year: int, month: int) -> datetime:
    """Return the start of a month, counting on into other years."""
    return datetime(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)


def _span(when: When, setting: str, order: times.DateOrder | None) -> _Span:
    """Return the start and end of the year, month, day, minute or moment that is meant."""
    if isinstance(when, datetime):
        return _bare(when), _bare(when) + _TICK
    text = str(when).strip().casefold()
    if written := times.take_apart(re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)):
        if not (order := written.order or times.date_order([written.fields], order)):
            raise unknown_date_order(f"The date {when} may put the day or the month first")
        if time := written.time(order):
            colons = re.search(r"\d:\d\d(:\d\d)?|\s\d\d?\.\d\d$", text)
            length = timedelta(seconds=1 if colons[1] else 60) if colons else _DAY
            return _bare(time), _bare(time) + length
    elif span := _days_ago(_NAMED_DAYS.get(text, text)) or _year_or_month(text):
        return span
    raise InvalidValue(
        f"“{when}” is no date that textkin knows",
        Remedy("write it as 2024, March 2024, 2024-03-14 or 6 months ago", setting),
    )


def _days_ago(text: str) -> _Span | None:
    if not (found := _AGO.fullmatch(text)):
        return None
    count, today = int(found[1]) if found[1].isdigit() else 1, date.today()
    months = count * {"month": 1, "year": 12}.get(found[2], 0)
    days = count * {"day": 1, "week": 7}.get(found[2], 0)
    if months >= 12 * (today.year - 100):
        return None
    first, following = (_month(today.year, today.month - months + step) for step in (0, 1))
    day = min(first + (today.day - 1) * _DAY, following - _DAY) - days * _DAY
    return day, day + _DAY


def _year_or_month(text: str) -> _Span | None:
    year, *others = sorted(re.findall(r"\d+", text), key=len, reverse=True) or [""]
    if len(year) != 4 or not 1 < int(year) < 9999 or len(others) > 1:
        return None
    if re.fullmatch(r"\d+[年년]?", text):
        return _month(int(year), 1), _month(int(year), 13)
    named = month_in(text)
    month = int(others[0]) if others else named
    if not month or month > 12 or (others and named):
        return None
    return _month(int(year), month), _month(int(year), month + 1)
