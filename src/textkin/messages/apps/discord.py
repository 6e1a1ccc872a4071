"""Discord's data package, with only its owner's messages, and DiscordChatExporter's files."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.corpora import delimited
from textkin.messages.documents import parse_json
from textkin.messages.json_stream import JsonStream
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.tables import find_layout
from textkin.messages.times import in_utc
from textkin.messages.vocabulary import as_written

# The exporter writes these in English, whatever the language of the account.
_NOTICE = re.compile(
    r"Joined the server\.|Pinned a message\.|Started a thread\.|Left the group\."
    r"|(?:Added|Removed) a recipient\.|Added .{1,80} to the group\."
    r"|Removed .{1,80} from the group\."
    r"|Changed the channel (?:icon\.|name\.|name: .+)|(Started a call that lasted [\d,]+ minutes\.)"
)


def read_table(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the messages of the exporter's CSV, in which only its words betray a notice."""

    def not_typed(message: Message) -> str | None:
        notice = _NOTICE.fullmatch(as_written(message.text or ""))
        return notice and (summary.CALL if notice[1] else summary.NOTICE)

    return (context.without(not_typed, run) for run in delimited.read(source, context))


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages of one channel."""
    opening = source.opening()
    is_json = opening.lstrip().startswith(("[", "{"))
    if not is_json and (layout := find_layout(opening, lambda row: "Contents" in row)):
        rows = [dict(zip(layout.header, r, strict=True)) for r in layout.rows(source) if any(r)]
        yield from _package(list(map(_packaged, rows)), source, context)
    elif opening.lstrip().startswith("["):
        yield from _package(JsonStream(source).document(_packaged), source, context)
    else:
        yield from _exporter(source, context)


def _packaged(row: dict[str, Any]) -> tuple[str, datetime] | None:
    if not row["Contents"]:
        return None
    time = datetime.fromisoformat(row["Timestamp"])
    return str(row["Contents"]), in_utc(time.replace(tzinfo=time.tzinfo or UTC))


def _package(rows: list[Any], source: Source, context: Context) -> Iterator[Message]:
    def nearby(name: str) -> Any:
        found = context.companions.nearest(source, name)
        document = context.once(parse_json, found[0]) if found else {}
        return document if isinstance(document, dict) else {}

    user, channel = nearby("user.json"), source.path.parent.name.removeprefix("c")
    owner = context.owner(str(user.get("id")), user.get("username"))
    conversation = context.chats(channel, nearby("index.json").get(channel) or channel) or None
    for row in reversed(rows):
        if row:
            yield Message(owner, row[0], row[1], conversation, True)
        else:
            context.leave_out(summary.MEDIA)


def _exporter(source: Source, context: Context) -> Iterator[Message]:
    def typed(row: dict[str, Any]) -> tuple[str, str, datetime] | None:
        author = row["author"]
        if row["type"] not in ("Default", "Reply"):
            context.leave_out(summary.CALL if row["type"] == "Call" else summary.NOTICE)
        elif author.get("isBot"):
            context.leave_out(summary.AUTOMATIC)
        elif not row["content"]:
            context.leave_out(summary.FORWARD if row.get("forwardedMessage") else summary.MEDIA)
        else:
            sender = context.people(author["id"], author["name"] or author["id"])
            return sender, row["content"], in_utc(datetime.fromisoformat(row["timestamp"]))
        return None

    document = JsonStream(source).document(typed)
    channel = document["channel"]
    conversation = context.chats(channel.get("id") or channel["name"], channel["name"]) or None
    for row in filter(None, document["messages"]):
        yield Message(row[0], row[1], row[2], conversation)
