"""Snapchat's ``chat_history.json``: a list for each conversation, or before 2024 for each way."""

from collections.abc import Iterator
from datetime import UTC, datetime
from html import unescape
from typing import Any

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.documents import parse_json
from textkin.messages.json_stream import JsonStream
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.times import from_count

_BOTS = ("myai", "teamsnapchat")


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages. People go by their user names, which are unique."""
    accounts = context.companions.nearest(source, "snapchat account")
    account = context.once(parse_json, accounts[0])["Basic Information"] if accounts else {}
    owner = context.owner("owner", account.get("Username"))
    stream = JsonStream(source)
    for key in stream.members():
        if stream.peek() != "[":
            stream.value()
            continue
        rows = (row for run in stream.runs() for row in run)
        messages = [message for row in rows if (message := _message(row, key, owner, context))]
        yield from reversed(messages)
    stream.end()


def _message(row: dict[str, Any], key: str, owner: str, context: Context) -> Message | None:
    by_way = key.endswith(" Chat History")
    own = row.get("IsSender", key.startswith("Sent ") if by_way else None)
    sender = row.get("From") or (owner if own else None)
    text = row.get("Content") or unescape(row.get("Text") or "")
    if (kind := row["Media Type"]) != "TEXT":
        context.leave_out(summary.NOTICE if kind.startswith("STATUS") else summary.MEDIA)
    elif not text:
        context.leave_out(summary.UNSAVED)
    elif not sender or sender in _BOTS:
        context.leave_out(summary.AUTOMATIC if sender else summary.NO_SENDER)
    else:
        partner = (row.get("To") or sender) if by_way else key
        title = row.get("Conversation Title")
        chat = context.chats(title if by_way and title else partner, title or partner)
        return Message(sender, text, _time(row), chat, own)
    return None


def _time(row: dict[str, Any]) -> datetime:
    if count := row.get("Created(microseconds)"):
        return from_count(int(count))
    return datetime.fromisoformat(row["Created"][:19]).replace(tzinfo=UTC)
