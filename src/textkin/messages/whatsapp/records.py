"""One WhatsApp file, read in a few passes that each run in C.

A block of text is split at its headers into columns. Dates, clocks and senders are each worked
out once for every distinct spelling, and only a body that might not be typed is looked at closely.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import compress, repeat
from operator import add
from typing import Any

from textkin.messages import limits, summary, times
from textkin.messages.context import Context
from textkin.messages.message import Message, from_columns
from textkin.messages.source import Source
from textkin.messages.whatsapp import bodies, wording
from textkin.messages.whatsapp.headers import MARKS, shape_of

_DIRECTIONS = dict.fromkeys(
    map(ord, f"{MARKS}\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
)
_NAME_SPELLING = _DIRECTIONS | {0xA0: " ", 0x202F: " ", 0x2011: "-"}
_QUOTED = re.compile(r'"[^"]*"|[“„][^“”]*[“”]|”[^”]*”|«[^»]*»|»[^«]*«|「[^」]*」')
_CUT_HEADER = re.compile(
    rf"\n[{MARKS}]?(\[\d[^\]\n]{{0,30}}|\d+[-/.]\d+[-/.]\d+,? [\d:. ]{{0,9}})$"
)
_STRIPPED_STARTS = wording.NOTICE_STARTS + wording.CALL_STARTS
_STRIPPED_ENDS = tuple({phrase[-4:] for phrase in wording.IPHONE_MEDIA if phrase[-1] != "."})


@dataclass
class Chat:
    """One file's messages.

    `undated` says that day and month cannot be told apart. The times then put the day first, to
    serve in finding overlaps, and are not to be shown.
    """

    source: Source
    name: str
    messages: list[Message]
    undated: bool
    attachments: set[str]


class _Senders(dict[str | None, str | None]):
    """Maps what stands before the colon to a name, or to None where it is part of a notice."""

    def __missing__(self, raw: str | None) -> str | None:
        unclosed = raw is None or re.search('["“„«「]', _QUOTED.sub("", raw[:1000]))
        self[raw] = None if unclosed or not raw else raw.translate(_NAME_SPELLING).strip() or None
        return self[raw]


@dataclass
class _Columns:
    dates: list[str] = field(default_factory=list)
    clocks: list[Any] = field(default_factory=list)
    senders: list[str | None] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)


class _Clocks(dict[str, Any]):
    def __missing__(self, clock: str) -> Any:
        self[clock] = found = times.time_of_day(clock.strip(f"[\ufeff{MARKS}"))
        return found


class _Parser:
    def __init__(self, source: Source, context: Context) -> None:
        self.source, self.context = source, context
        opening = source.opening()
        self.shape = shape_of(opening)
        # Elsewhere than in a right-to-left export, U+200F comes from a sender's keyboard.
        leftward = "\u200f[" in opening or "\u200f/" in opening or ": \u200e" not in opening
        self.marks = MARKS if leftward else MARKS[0]
        self.marked = False
        self.kept = _Columns()
        self.dates: dict[str, str] = {}
        self.clocks, self.senders = _Clocks(), _Senders()
        self.attachments: set[str] = set()

    def runs(self) -> Iterator[list[Any]]:
        """Yield lists of two stamp parts, a sender and a body for each record, end to end."""
        end = self.shape.line_end
        last: list[Any] = [None, None, None, ""]
        ending = end
        for block in self.source.blocks(newline="" if end == "\r\n" else None, held=True):
            if not self.shape.android and not self.marked:
                self.marked = any(f" {mark}" in block for mark in self.marks)
            parts = self.shape.splitter.split(ending + block)
            ending = end if parts[-1].endswith(end) else ""
            parts[-1] = parts[-1].removesuffix(ending)
            last[3] += parts[0]
            if len(last[3]) > 2 * limits.MESSAGE_CHARACTERS:
                break  # The record is refused for its length once it is a message.
            if last[0] is None and len(parts) > 1:
                self.context.leave_out(summary.NO_SENDER, bool(last[3].strip()))
                del parts[0]
            else:
                parts[:1] = last
            last = parts[-4:]
            del parts[-4:]
            yield parts
        else:
            if not ending:
                self.context.note(self.source, "stops in mid-line, and may be cut off")
                last[3] = _CUT_HEADER.sub("", last[3]).removesuffix("\r")
        if last[0] is not None:
            yield last

    def take(self, parts: list[Any]) -> None:
        """Add the typed messages among a run of records to the columns."""
        stamps, texts = parts[0::4], parts[3::4]
        dates, clocks = (parts[1::4], stamps) if self.shape.clock_first else (stamps, parts[1::4])
        senders = list(map(self.senders.__getitem__, parts[2::4]))
        left_out = self.context.summary.left_out
        self.context.leave_out(summary.NOTICE, senders.count(None))
        for place in self._doubtful(texts):
            if sender := senders[place]:
                texts[place], kind = self._judge(texts[place], sender, stamps[place])
                if not texts[place]:
                    senders[place] = None
                    left_out[kind] += 1
        # Notices have dates too, and may be the only ones to show which field is the day.
        self.kept.dates += compress(map(self.dates.setdefault, dates, dates), senders)
        self.kept.clocks += map(self.clocks.__getitem__, compress(clocks, senders))
        self.kept.texts += compress(texts, senders)
        self.kept.senders += filter(None, senders)

    def _doubtful(self, texts: list[str]) -> list[int]:
        """Return the places of the bodies that a rule could apply to: a quick, wide net."""
        placeholders = wording.PLACEHOLDERS
        places = [
            place
            for place, text in enumerate(texts)
            if "\u200e" in text
            or "<" in text
            or "\n" in text
            or "(" in text
            or (":" in text and "//" in text)
            or "@" in text
            or "\u200f" in text
            or text in placeholders
        ]
        if self.shape.android or self.marked:
            return places
        starts = _STRIPPED_STARTS + tuple(filter(None, self.senders.values()))[:1000]
        initials = {start[:3] for start in starts}
        more = (
            place
            for place, text in enumerate(texts)
            if text[:3] in initials or text[-4:] in _STRIPPED_ENDS
        )
        return sorted({*places, *more})

    def _judge(self, body: str, sender: str, stamp: str) -> bodies.Verdict:
        if "\n" in body:
            body = body.replace("\r\n", "\n").rstrip("\n")
        if ".txt" in body:
            self.attachments.add(body)
        if self.marked:
            return bodies.from_marked(body, self.marks, media=stamp[0] in MARKS)
        if not self.shape.android and bodies.is_stripped_notice(body, sender):
            return "", summary.NOTICE
        return bodies.from_wording(body, android=self.shape.android)

    def times(self) -> tuple[list[datetime | None], bool]:
        """Return the time of each message, and whether the order of day and month is unknown."""
        fields: dict[str, Any] = {d: tuple(re.findall(r"[HR]?\d+", d)) for d in self.dates}
        order = times.date_order(set(fields.values()), self.context.date_order)
        days = {date: times.midnight(fields[date], order or "dmy") for date in fields}
        starts = map(days.__getitem__, self.kept.dates)
        if None not in days.values() and None not in self.clocks.values():
            return list(map(add, starts, self.kept.clocks)), order is None
        pairs = zip(starts, self.kept.clocks, strict=True)
        found = [None if day is None or clock is None else day + clock for day, clock in pairs]
        if unknown := found.count(None):
            self.context.note(self.source, f"has no readable time on {unknown:,} of its messages")
        return found, order is None


def read_chat(source: Source, name: str, context: Context) -> Chat:
    """Read one file, as the conversation `name`."""
    parser = _Parser(source, context)
    for parts in parser.runs():
        parser.take(parts)
    stamps, undated = parser.times()
    kept, unknown = parser.kept, repeat(None)
    messages = from_columns(kept.senders, kept.texts, stamps, repeat(name), unknown, unknown)
    return Chat(source, name, messages, undated, parser.attachments)
