"""The XML of the NUS SMS Corpus (Chen and Kan, 2013). Its masks, such as ``<#>``, stay."""

import re
from collections.abc import Iterator
from datetime import datetime

from textkin.messages import summary, times
from textkin.messages.context import Context
from textkin.messages.documents import parse_xml
from textkin.messages.message import Message
from textkin.messages.source import Source

_WANTED = ("text", "srcNumber", "userID", "destNumber")
_YEAR_FIRST = re.compile(r"(\d{4})\D(\d\d?)\D(\d\d?) *(\d\d?):(\d\d)(?::(\d\d))? *")


def read(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the messages in the corpus's order. A conversation is a pair of numbers."""
    messages: list[Message] = []
    fields: dict[str, str] = {}
    pieces: list[str] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        pieces.clear()
        if tag == "messageProfile":
            fields["time"] = attributes.get("time", "")

    def end(tag: str) -> None:
        if tag in _WANTED:
            fields[tag] = "".join(pieces)
        elif tag == "message":
            if message := _message(fields):
                messages.append(message)
            else:
                context.leave_out(summary.NO_SENDER)
            fields.clear()

    with source.open(held=True) as stream:
        parse_xml(source, iter(lambda: stream.read(1 << 20), b""), start, end, pieces.append)
    yield messages


def _message(fields: dict[str, str]) -> Message | None:
    sender = (fields.get("userID") or fields.get("srcNumber", "")).strip()
    recipient = fields.get("destNumber", "").strip()
    conversation = None if recipient in ("", "unknown") else f"{sender} to {recipient}"
    time = _time(fields.get("time", ""))
    return Message(sender, fields.get("text", ""), time, conversation) if sender else None


def _time(text: str) -> datetime | None:
    """Read a contributor's clock. Those who put the year last put the month first."""
    if found := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, minute, second = map(int, found.groups("0"))
        try:
            return datetime(year, month, day, hour, minute, second)
        except ValueError:
            return None
    written = None if text == "unknown" else times.take_apart(text)
    return written.time("mdy") if written else None
