"""Telegram Desktop's default export: ``messages.html``, ``messages2.html`` and so on.

The app escapes every ``<`` that was typed, so a tag is always its own, and patterns find the few
that matter many times faster than a parser would visit them all.
"""

import re
from collections.abc import Iterator
from datetime import datetime
from html import unescape

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.message import Message
from textkin.messages.source import CUT_OFF, Source

_RECORD = re.compile(r'<div\s+class="message\s')
_TITLE = re.compile(r'<div\s+class="text\sbold"\s*>(.*?)</div>', re.DOTALL)
_NAME = re.compile(r'<div\s+class="from_name"\s*>')
_TEXT = re.compile(r'<div\s+class="text"\s*>(?:\r?\n)?')
_DATE = re.compile(r'title="(\d\d)\.(\d\d)\.(\d{4})\s(\d\d:\d\d:\d\d)')
_FORWARD = re.compile(r'<div\s+class="forwarded\sbody"')
_VIA_BOT = re.compile(r"\svia\s@\w+$")
_BREAK = re.compile(r"<br\s*/?>")
_TAG = re.compile(r"<[^<>]*>")


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield one page's typed messages. It has no ids and no owner, and its times no true zone."""
    records = _records(source)
    title = _TITLE.search(next(records))
    conversation = (title and _plain(title[1]).strip()) or None
    sender = ""
    for record in records:
        classes = record.partition('"')[0].split()
        if "default" not in classes:
            # Days are service records too, under negative numbers.
            context.leave_out(summary.NOTICE, 'id="message-' not in record)
            continue
        if "joined" not in classes:
            sender = _content(_NAME, record).strip()
        if _FORWARD.search(record):
            context.leave_out(summary.FORWARD)
        elif _VIA_BOT.search(sender):
            context.leave_out(summary.AUTOMATIC)
        elif not (text := _content(_TEXT, record)):
            context.leave_out(summary.POLL if "media_poll" in record else summary.MEDIA)
        elif not sender:
            context.leave_out(summary.NO_SENDER)
        else:
            date = _DATE.search(record)
            time = date and datetime.fromisoformat(f"{date[3]}-{date[2]}-{date[1]}T{date[4]}")
            yield Message(sender, text, time, conversation)


def _records(source: Source) -> Iterator[str]:
    """Yield the page's head, and then each record from its classes on."""
    waiting: list[str] = []
    for block in source.blocks(held=True):
        first, *others = _RECORD.split(block)
        waiting.append(first)
        for record in others:
            yield "".join(waiting)
            waiting = [record]
    if "</html>" not in (last := "".join(waiting)):
        raise source.refusal(*CUT_OFF)
    yield last


def _content(start: re.Pattern[str], record: str) -> str:
    """Return the words of a division, less the line break and indent before its end."""
    if not (found := start.search(record)):
        return ""
    markup = record[found.end() :].partition("</div>")[0]
    inside, newline, indent = markup.rpartition("\n")
    return _plain(inside if newline and not indent.strip() else markup)


def _plain(markup: str) -> str:
    return unescape(_TAG.sub("", _BREAK.sub("\n", markup)) if "<" in markup else markup)
