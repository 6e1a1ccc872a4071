"""Discord's data package, which has only its owner's messages, and DiscordChatExporter's JSON."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.documents import parse_json
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.tables import find_layout
from textkin.messages.times import in_utc


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages of one channel."""
    opening = source.opening()
    is_json = opening.lstrip().startswith(("[", "{"))
    if not is_json and (layout := find_layout(opening, lambda row: "Contents" in row)):
        rows = [dict(zip(layout.header, r, strict=True)) for r in layout.rows(source) if any(r)]
        yield from _package(rows, source, context)
    elif isinstance(document := parse_json(source), list):
        yield from _package(document, source, context)
    else:
        yield from _exporter(document, context)


def _package(rows: list[Any], source: Source, context: Context) -> Iterator[Message]:
    def nearby(name: str) -> Any:
        found = context.companions.nearest(source, name)
        document = context.once(parse_json, found[0]) if found else {}
        return document if isinstance(document, dict) else {}

    user, channel = nearby("user.json"), source.path.parent.name.removeprefix("c")
    owner = context.owner(str(user.get("id")), user.get("username"))
    conversation = context.chats(channel, nearby("index.json").get(channel) or channel) or None
    for row in reversed(rows):
        if row["Contents"]:
            time = datetime.fromisoformat(row["Timestamp"])
            instant = in_utc(time.replace(tzinfo=time.tzinfo or UTC))
            yield Message(owner, str(row["Contents"]), instant, conversation, True)
        else:
            context.leave_out(summary.MEDIA)


def _exporter(document: dict[str, Any], context: Context) -> Iterator[Message]:
    channel = document["channel"]
    conversation = context.chats(channel.get("id") or channel["name"], channel["name"]) or None
    for row in document["messages"]:
        author = row["author"]
        if row["type"] not in ("Default", "Reply"):
            context.leave_out(summary.CALL if row["type"] == "Call" else summary.NOTICE)
        elif author.get("isBot"):
            context.leave_out(summary.AUTOMATIC)
        elif not row["content"]:
            context.leave_out(summary.FORWARD if row.get("forwardedMessage") else summary.MEDIA)
        else:
            sender = context.people(author["id"], author["name"] or author["id"])
            time = in_utc(datetime.fromisoformat(row["timestamp"]))
            yield Message(sender, row["content"], time, conversation)
