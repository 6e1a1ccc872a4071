"""One WhatsApp file, read in a few passes that each run in C.

A block of text is split at its headers into columns, and becomes messages while it is still in
the processor's cache. Only a body that might not be typed is looked at closely.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress, count, repeat
from operator import contains
from typing import Any

from textkin.messages import limits, summary
from textkin.messages.context import Context
from textkin.messages.memo import Memo
from textkin.messages.message import Message, from_columns
from textkin.messages.source import Source
from textkin.messages.summary import Summary
from textkin.messages.times import DateOrder
from textkin.messages.whatsapp import bodies, wording
from textkin.messages.whatsapp.headers import MARKS, first_header, shape_of
from textkin.messages.whatsapp.stamps import Stamps

_DIRECTIONS = f"{MARKS}\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_NAME_SPELLING = str.maketrans("\xa0\u202f", "  ", _DIRECTIONS)
_QUOTED = re.compile(r'"[^"]*"|[“„][^“”]*[“”]|”[^”]*”|«[^»]*»|»[^«]*«|「[^」]*」')
_CUT_HEADER = re.compile(
    rf"\r?\n[{MARKS}]?(\[\d[^\]\n]{{0,30}}|\d+[-/.]\d+[-/.]\d+,? [\d:. ]{{0,9}})$"
)
_RARE_SIGNS = (*MARKS, "\u2068", "\u202a", "//maps.google.com/", "//foursquare.com/")
_STRIPPED_STARTS = {start[:3] for start in wording.NOTICE_STARTS + wording.CALL_STARTS}
_STRIPPED_ENDS = {phrase[-4:] for phrase in wording.IPHONE_MEDIA}
_BLOCKS_TO_WAIT = 256

Columns = list[list[Any]]
"""The groups of `Shape.splitter`, and then the bodies."""


@dataclass
class Chat:
    """One file's messages, with its own summary and the texts that are marked as edited.

    `undated` is one of its dates, if day and month cannot be told apart. The times then put the day
    first, to serve in finding overlaps, and are not to be shown.
    """

    source: Source
    name: str
    messages: list[Message] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)
    edited: set[str] = field(default_factory=set)
    undated: str = ""


def read_chat(source: Source, name: str, given: DateOrder | None) -> Chat:
    """Read one file, as the conversation `name`."""
    opening = source.opening()
    parser = _Parser(Chat(source, name), opening, given)
    assumed = parser.read(None)
    if parser.mixed_line_ends:
        opening = opening.replace("\r\n", "\n")
        parser = _Parser(Chat(source, name), opening, given)
        assumed = parser.read(None)
    order = parser.stamps.order()
    if order and order != assumed:  # The first dates were misleading, as pasted ones can be.
        parser = _Parser(Chat(source, name), opening, given)
        parser.read(order)
    parser.chat.undated = "" if order else parser.stamps.doubtful()
    return parser.chat


def _sender(raw: str | None) -> str | None:
    """Return the name before the colon, or None where the colon is in a notice's quotation."""
    if not raw or re.search('["“”„«»「]', _QUOTED.sub("", raw[:1000])):
        return None
    return raw.translate(_NAME_SPELLING).strip() or None


class _Parser:
    def __init__(self, chat: Chat, opening: str, given: DateOrder | None) -> None:
        self.chat, self.context = chat, Context(chat.summary)
        self.shape = shape_of(opening)
        # Elsewhere than in a right-to-left export, U+200F comes from a sender's keyboard.
        leftward = "\u200f[" in opening or "\u200f/" in opening or ": \u200e" not in opening
        self.marks = MARKS if leftward else MARKS[0]
        self.marked = self.mixed_line_ends = False
        self.stamps, self.senders = Stamps(given), Memo(_sender)
        self.timeless = self.pasted = 0

    def read(self, order: DateOrder | None) -> DateOrder:
        """Fill in the chat. Records wait until their dates show an order, which is returned."""
        waiting: list[Columns] = []
        for block, columns in self._records():
            self._classify(block, columns)
            waiting.append(columns)
            # Notices have dates too, and may be the only ones to show which field is the day.
            if self.stamps.see(columns[self.shape.date_group]) and not order:
                order = self.stamps.order() if len(waiting) < _BLOCKS_TO_WAIT else "dmy"
            while order and waiting:
                self._add(waiting.pop(0), order)
        for columns in waiting:
            self._add(columns, "dmy")
        if self.timeless:
            remark = f"has no readable time on {self.timeless:,} of its messages"
            self.context.note(self.chat.source, remark)
        if self.pasted:
            self.context.note(
                self.chat.source,
                f"has {self.pasted:,} headers after a bare LF, which were taken as pasted text",
                "if an editor mixed the line ends, make them all LF",
            )
        return order or "dmy"

    def _records(self) -> Iterator[tuple[str, Columns]]:
        """Yield a text, and the whole records in it. A block's last may go on in the next."""
        end, width = self.shape.line_end, self.shape.splitter.groups + 1
        last: list[Any] = []
        ending = end
        for block in self.chat.source.blocks(newline="" if end == "\r\n" else None, held=True):
            parts = self.shape.splitter.split(ending + block)
            ending = end if parts[-1].endswith(end) else ""
            parts[-1] = parts[-1].removesuffix(ending)
            if last:
                last[-1] += parts[0]
            elif parts[0].strip():
                self.context.leave_out(summary.NO_SENDER)
            parts[:1] = last
            last = parts[-width:]
            if last and len(last[-1]) > 2 * limits.MESSAGE_CHARACTERS:
                raise self.context.too_long(self.chat.source.path)
            yield block, [parts[group:-width:width] for group in range(width)]
        if last and not ending and not last[-1].endswith("\n"):
            self.context.note(self.chat.source, "stops in mid-line, and may be cut off")
            last[-1] = _CUT_HEADER.sub("", last[-1]).removesuffix("\r")
        if last:
            yield f": {last[-1]}", [[part] for part in last]

    def _classify(self, block: str, columns: Columns) -> None:
        """Leave only typed text in the bodies, and no sender on a record that has none."""
        if not self.shape.android and not self.marked:
            self.marked = " \u200e" in block or f": {self.marks[-1]}" in block
        senders = columns[-2] = self.senders.of(columns[-2])
        stamps, texts, left_out = columns[0], columns[-1], self.chat.summary.left_out
        self.context.leave_out(summary.NOTICE, senders.count(None))
        for place in self._doubtful(block, texts):
            if sender := senders[place]:
                body = texts[place]
                texts[place], kind = self._judge(body, sender, stamps[place])
                if not texts[place]:
                    senders[place] = None
                    left_out[kind] += 1
                elif body[-1] == ">" and bodies.without_edit(body) != body:
                    self.chat.edited.add(texts[place])

    def _doubtful(self, block: str, texts: list[str]) -> set[int]:
        """Return the places of the bodies that a rule could apply to: a quick, wide net."""
        if not texts:
            return set()
        # The first began in an earlier block.
        places = {0, *compress(count(), map(contains, texts, repeat("\n")))}
        for sign in _RARE_SIGNS:
            if sign in block:
                places.update(compress(count(), map(contains, texts, repeat(sign))))
        if self.marked:
            return places
        known = wording.PLACEHOLDERS
        places.update([i for i, text in enumerate(texts) if text in known or text[-1] in ">) "])
        if not self.shape.android:
            starts = _STRIPPED_STARTS | {f"{name}  "[:3] for name in self.senders.values()}
            places.update(
                [i for i, t in enumerate(texts) if t[:3] in starts or t[-4:] in _STRIPPED_ENDS]
            )
        return places

    def _judge(self, body: str, sender: str, stamp: str) -> bodies.Verdict:
        if "\n" in body:
            body = body.replace("\r\n", "\n")
            if body[-1].isspace():
                content = body.rstrip()
                body = content + body[len(content) :].partition("\n")[0]
            if (
                "[" in body
                and self.shape.line_end != "\n"
                and first_header(body.partition("\n")[2])
            ):
                self.pasted += 1
                # Nobody pastes into a notice, so an editor has changed some line ends.
                self.mixed_line_ends |= body[0] == self.marks[0]
        if self.marked:
            return bodies.from_marked(body, self.marks, media=stamp[0] in MARKS)
        if not self.shape.android and bodies.is_stripped_notice(body, sender):
            return "", summary.NOTICE
        return bodies.from_wording(body, android=self.shape.android)

    def _add(self, columns: Columns, order: DateOrder) -> None:
        *clock, senders, texts = columns
        dates = clock.pop(self.shape.date_group)
        times = self.stamps.times(order, dates, clock[0], clock[1] if len(clock) > 1 else None)
        if not all(times):
            self.timeless += list(compress(times, senders)).count(None)
        rows = from_columns(senders, texts, times, repeat(self.chat.name), *[repeat(None)] * 2)
        messages = list(compress(rows, senders))
        self.chat.messages += self.context.typed(messages, self.chat.source.path)
