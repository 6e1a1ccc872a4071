"""Chats saved as text, in which a day's date and a record's clock stand apart."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from textkin.messages import times
from textkin.messages.context import Context
from textkin.messages.errors import unknown_date_order
from textkin.messages.memo import Memo
from textkin.messages.source import Source

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(rf"\b({'|'.join(_WEEKDAYS)})(?:\w*day)?\b")
_ORDERS: tuple[times.DateOrder, ...] = ("dmy", "mdy")


@dataclass(slots=True)
class Entry:
    """A record, with its day and clock as they are written. A notice has no sender."""

    day: str
    clock: str
    sender: str
    lines: list[str]

    def text(self) -> str:
        """Join the lines, less the blank ones that set off the next day."""
        while len(self.lines) > 1 and not self.lines[-1].strip():
            self.lines.pop()
        return "\n".join(self.lines)


def timed(
    entries: list[Entry], source: Source, context: Context
) -> Iterator[tuple[Entry, datetime | None]]:
    """Pair each entry with its time, and note it if some have none."""
    days = {day: times.day_of(day) for day in dict.fromkeys(entry.day for entry in entries)}
    order = times.order_of(days.values(), _by_weekdays(days.items()) or context.date_order)
    starts = {day: date.time(order) if date and order else None for day, date in days.items()}
    clocks, timeless = Memo(times.time_of_day), 0
    for entry in entries:
        start, clock = starts[entry.day], clocks[entry.clock]
        time = None if start is None or clock is None else start + clock
        timeless += time is None
        yield entry, time
    if not order:
        example = next("/".join(date.fields) for date in days.values() if date)
        cause = f"has no times, as dates such as {example} may put the day or month first"
        context.summary.remarks.append(unknown_date_order(f"{source.path} {cause}"))
    elif timeless:
        context.note(source, f"has no readable time on {timeless:,} of its records")


def _by_weekdays(days: Iterable[tuple[str, times.Written | None]]) -> times.DateOrder | None:
    """Return the one order, if any, in which the dates fall on the weekdays written beside them."""
    fitting = set(_ORDERS)
    for day, date in days:
        if date and not date.order and (weekday := _WEEKDAY.search(day.lower())):
            starts = {order: date.time(order) for order in fitting}
            fitting = {o for o, t in starts.items() if t and _WEEKDAYS[t.weekday()] == weekday[1]}
    return fitting.pop() if len(fitting) == 1 else None
