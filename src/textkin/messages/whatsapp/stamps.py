"""From the columns of a file's headers to times, working out each distinct spelling once."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta
from functools import partial
from operator import add, getitem
from typing import Any

from textkin.messages import times
from textkin.messages.memo import Memo
from textkin.messages.months import month_in
from textkin.messages.whatsapp.headers import MARKS


def _minutes(period: str) -> Memo:
    return Memo(lambda clock: times.time_of_day(clock.strip(f"[\ufeff{MARKS}") + period))


def _fields(date: str) -> tuple[str, ...]:
    """Return a date's three numbers, or none if it has no year."""
    numbers = re.findall(r"[HR]?\d+", date)
    if len(numbers) == 2 and (month := month_in(date.replace("[", " "))):
        day, year = sorted(numbers, key=len)
        return year, str(month), day
    return tuple(numbers) if len(numbers) == 3 else ()


def _seconds(tail: str) -> timedelta | None:
    return timedelta(0, int(tail[1:3])) if int(tail[1:3]) < 60 else None


class Stamps:
    """One file's dates and clocks.

    A clock with seconds comes in two parts, such as ``, 9:05`` and ``:31 PM``, because a long chat
    has most of the 86,400 whole spellings and few of each part.
    """

    def __init__(self, given: times.DateOrder | None) -> None:
        self._given = given
        self._fields = Memo(_fields)
        self._days = Memo(lambda order: Memo(partial(self._day, order)))
        self._periods = Memo(_minutes)
        self._tables = Memo(lambda tail: self._periods[tail[3:]].known)
        self._seconds = Memo(_seconds)

    def _day(self, order: times.DateOrder, date: str) -> datetime | None:
        return times.midnight(fields, order) if (fields := self._fields[date]) else None

    def see(self, dates: list[str]) -> bool:
        """Take note of dates, and tell whether any is new."""
        new = [date for date in set(dates) if date not in self._fields.known]
        self._fields.column(new)
        return bool(new)

    def order(self) -> times.DateOrder | None:
        """Return the order of the dates seen so far, if they show it."""
        return times.date_order(set(self._fields.known.values()) - {()}, self._given)

    def doubtful(self) -> str:
        """Return a date whose day and month differ."""
        return "/".join(max(self._fields.known.values(), key=lambda date: len(set(date[:2]))))

    def _minutes(self, clocks: list[str], tails: list[str]) -> list[timedelta | None]:
        try:
            return list(map(getitem, self._tables.column(tails), clocks))
        except KeyError:
            return [self._periods[t[3:]][clock] for t, clock in zip(tails, clocks, strict=True)]

    def times(
        self, order: times.DateOrder, dates: list[str], clocks: list[str], tails: list[str] | None
    ) -> list[datetime | None]:
        """Return each time, or None where it is impossible or in unknown words."""
        parts = [self._days[order].runs(dates)]
        if tails is None:
            parts.append(self._periods[""].column(clocks))
        else:
            parts += self._minutes(clocks, tails), self._seconds.column(tails)
        sums: Iterable[Any] = parts[0]
        for part in parts[1:]:
            sums = map(add, sums, part)
        try:
            return list(sums)
        except TypeError:
            rows = zip(*parts, strict=True)
            return [None if None in row else sum(row[1:], row[0]) for row in rows]
