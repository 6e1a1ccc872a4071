"""One WhatsApp file, read in a few passes that each run in C.

A block of text is split at its headers into columns, and becomes messages while it is still in
the processor's cache. Only a body that might not be typed is looked at closely.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import compress, repeat
from operator import contains, gt
from typing import Any

from textkin.messages import limits, summary
from textkin.messages.context import Context
from textkin.messages.message import Message, from_columns
from textkin.messages.source import Source
from textkin.messages.summary import Summary
from textkin.messages.times import DateOrder
from textkin.messages.whatsapp import bodies, web, wording
from textkin.messages.whatsapp.headers import HEADER_MARKS, MARKS, SPACES, first_header, shape_of
from textkin.messages.whatsapp.names import Senders
from textkin.messages.whatsapp.stamps import Stamps

# A name runs to the first colon that has a space after it.
_SENDER = re.compile(f"([^\n]*?):[{SPACES}]")
_CUT_HEADER = re.compile(
    rf"\r?\n[{MARKS}]?(\[\d[^\]\n]{{0,30}}|\d+[-/.]\d+[-/.]\d+,? [\d:. ]{{0,9}})$"
)
_RARE_SIGNS, _PLACES = (*MARKS, "\u200c", "@"), ("//maps.google.com/", "//foursquare.com/")
_PLACEHOLDERS = frozenset(wording.PLACEHOLDERS) - {""}
# Further lines of a body, with nothing in them that the app could have added.
_PLAIN_LINES = re.compile(rf"[^:\r@{MARKS}]*+(?<![>)\s])")
_STRIPPED_STARTS = {start[:3] for start in wording.NOTICE_STARTS + wording.CALL_STARTS}
_STRIPPED_ENDS = {phrase[-4:] for phrase in wording.IPHONE_MEDIA}
_BLOCKS_TO_WAIT = 256
_VERDICTS_KEPT = 10_000

Columns = list[list[Any]]
"""The groups of `Shape.splitter`, and then the rest of each record."""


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
    if parser.pasted:
        # What is pasted is older than its message. If time runs on, an editor mixed the line ends.
        loose = _Parser(Chat(source, name), opening.replace("\r\n", "\n"), given)
        guess = loose.read(None)
        if parser.mixed_line_ends or _steps_back(loose.chat) <= _steps_back(parser.chat):
            parser, assumed, opening = loose, guess, opening.replace("\r\n", "\n")
    order = parser.stamps.order()
    if order and order != assumed:  # The first dates were misleading, as pasted ones can be.
        parser = _Parser(Chat(source, name), opening, given)
        parser.read(order)
    parser.chat.undated = "" if order else parser.stamps.doubtful()
    if parser.shape.device == "web":
        parser.chat.messages = web.with_owner(parser.chat.messages, opening)
    return parser.chat


def _steps_back(chat: Chat) -> int:
    times = [message.time for message in chat.messages if message.time]
    return sum(map(gt, times, times[1:]))


class _Parser:
    def __init__(self, chat: Chat, opening: str, given: DateOrder | None) -> None:
        self.chat, self.context = chat, Context(chat.summary)
        self.shape = shape_of(opening)
        # Elsewhere than in a right-to-left export, U+200F comes from a sender's keyboard.
        leftward = "\u200f[" in opening or "\u200f/" in opening or ": \u200e" not in opening
        self.marks = MARKS if leftward else MARKS[0]
        self.marked = self.mixed_line_ends = False
        self.stamps = Stamps("mdy" if self.shape.device == "web" else given)
        self.senders = Senders()
        self.verdicts: dict[str, str] = {}
        self.timeless = self.pasted = 0

    def read(self, order: DateOrder | None) -> DateOrder:
        """Fill in the chat. Records wait until their dates show an order, which is returned."""
        waiting: list[Columns] = []
        for block, columns in self._records():
            self._classify(block, columns)
            waiting.append(columns)
            # Notices have dates too, and may be the only ones to show which field is the day.
            if not order and self.stamps.see(columns[self.shape.date_group]):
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
        for block in self.chat.source.transcript(keep_ends=end != "\n"):
            marks = any(map(contains, repeat(block), HEADER_MARKS))
            splitter = self.shape.splitter if marks else self.shape.unmarked_splitter
            parts = splitter.split(ending + block)
            ending = end if parts[-1].endswith(end) else ""
            parts[-1] = parts[-1].removesuffix(ending)
            if last:
                last[-1] += parts[0]
            elif parts[0].strip():
                self.context.leave_out(summary.NOTICE)
            parts[:1] = last
            last = parts[-width:]
            if last and len(last[-1]) > 2 * limits.MESSAGE_CHARACTERS:
                raise self.context.too_long(self.chat.source.path)
            yield block, [parts[group:-width:width] for group in range(width)]
        if last and not ending and not last[-1].endswith("\n"):
            self.context.note(self.chat.source, "stops in mid-line, and may be cut off")
            last[-1] = _CUT_HEADER.sub("", last[-1]).removesuffix("\r")
        if last:
            yield f": {last[-2] or ''}{last[-1]}", [[part] for part in last]

    def _classify(self, block: str, columns: Columns) -> None:
        """Join each body with its rest, keep only typed text, and give the others no sender."""
        rests = columns.pop()
        stamps, raw, texts = columns[0], columns[-2], columns[-1]
        if self.shape.device == "iphone" and not self.marked:
            self.marked = any(
                sign in block
                for sign in (" \u200e", "\xa0\u200e", "<\u200e", f": {self.marks[-1]}")
            )
        senders = columns[-2] = list(self.senders.names.column(raw))
        left_out, verdicts, judged = self.chat.summary.left_out, self.verdicts, set()

        def judge(place: int, record: str) -> None:
            judged.add(place)
            senders[place], (texts[place], kind) = self._judge(record, stamps[place][0] in MARKS)
            if not texts[place].strip():
                senders[place] = None
                left_out[kind] += 1
                if len(verdicts) < _VERDICTS_KEPT and len(record) < 200:
                    verdicts[f" {record}"] = kind

        for place in compress(range(len(rests)), rests):
            rest, text = rests[place], texts[place]
            if text and _PLAIN_LINES.fullmatch(rest):
                texts[place] = text + rest
            elif text:
                judge(place, f"{raw[place]}: {text}{rest}")
            elif kind := verdicts.get(rest):
                senders[place], texts[place] = None, ""
                left_out[kind] += 1
            else:
                judge(place, rest[1:])
        for place in self._doubtful(raw, texts) - judged:
            if texts[place]:
                judge(place, f"{raw[place]}: {texts[place]}")
        # Only the first record can be longer than its block.
        long = texts if len(block) > limits.MESSAGE_CHARACTERS else texts[:1]
        if max(map(len, long), default=0) > limits.MESSAGE_CHARACTERS:
            raise self.context.too_long(self.chat.source.path)

    def _doubtful(self, raw: list[str | None], texts: list[str]) -> set[int]:
        """Return the places of the other records that a rule could apply to: a quick, wide net."""
        everywhere = range(len(texts))
        if self.shape.device == "web":
            return set(everywhere)
        places: set[int] = set()
        if self.senders.uncertain:
            places.update(compress(everywhere, map(self.senders.uncertain.__contains__, raw)))
        joined = "".join(texts)
        signs = _RARE_SIGNS + _PLACES * ("/" in joined)
        if self.shape.line_end != "\n":
            signs += ("[" if self.marked else "\n",)
        for sign in signs:
            if sign in joined:
                places.update(compress(everywhere, map(contains, texts, repeat(sign))))
        if self.marked:
            return places
        if not _PLACEHOLDERS.isdisjoint(texts):
            places.update(compress(everywhere, map(_PLACEHOLDERS.__contains__, texts)))
        if self.shape.device == "iphone":
            names = self.senders.names.known.values()
            starts = _STRIPPED_STARTS | {f"{name}  "[:3] for name in names}
            places.update(
                [i for i, t in enumerate(texts) if t[:3] in starts or t[-4:] in _STRIPPED_ENDS]
            )
        return places

    def _judge(self, record: str, media: bool) -> tuple[str | None, bodies.Verdict]:
        """Return the sender and the verdict on what follows a header, marked as `media` or not."""
        if " " not in (first := record.partition("\n")[0]) and ":\xa0" in first:
            record = first.replace("\xa0", " ") + record[len(first) :]  # Copied from a web page.
        notice = self.shape.device == "web" and record.startswith(("- ", "-\xa0"))
        named = None if notice else _SENDER.match(record)
        body = self._trimmed(record[named.end() :]) if named else ""
        if not named or not (sender := self.senders.sender(named[1], body)):
            return None, ("", summary.NOTICE)
        if sender in wording.BOTS:
            return sender, ("", summary.AUTOMATIC)
        if self.shape.device == "web":
            return sender, web.judge(body)
        if self.marked:
            verdict = bodies.from_marked(body, self.marks, media=media)
        elif self.shape.device == "iphone" and bodies.is_stripped_notice(body, sender):
            verdict = "", summary.NOTICE
        else:
            verdict = bodies.from_wording(body, android=self.shape.device == "android")
        if verdict[0] and body[-1] == ">" and verdict[0] != body:
            self.chat.edited.add(verdict[0])
        return sender, verdict

    def _trimmed(self, body: str) -> str:
        """Return a body with plain line ends and no blank last lines, and note pasted headers."""
        if "\n" not in body:
            return body
        body = body.replace("\r\n", "\n")
        if body[-1].isspace():
            content = body.rstrip()
            body = content + body[len(content) :].partition("\n")[0]
        if "[" in body and self.shape.line_end != "\n" and first_header(body.partition("\n")[2]):
            self.pasted += 1
            # Nobody pastes into a notice, so an editor has changed some line ends.
            self.mixed_line_ends |= body[0] == self.marks[0]
        return body

    def _add(self, columns: Columns, order: DateOrder) -> None:
        *clock, senders, texts = columns
        dates = clock.pop(self.shape.date_group)
        times = self.stamps.times(order, dates, clock[0], clock[1] if len(clock) > 1 else None)
        if not all(times):
            self.timeless += list(compress(times, senders)).count(None)
        rows = from_columns(senders, texts, times, repeat(self.chat.name), *[repeat(None)] * 2)
        self.chat.messages += compress(rows, senders)
