"""A Slack workspace's export, which has a file for each channel and day."""

import re
from collections.abc import Iterator
from typing import Any

from textkin.messages import summary
from textkin.messages.apps.entities import unescaped
from textkin.messages.context import Context
from textkin.messages.documents import parse_json
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.times import from_unix

_MARKUP = re.compile(r"<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>")
_TYPED = (None, "thread_broadcast", "me_message")


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield one day's typed messages, with mentions and links as they were shown."""
    users, channels = (
        context.once(_by_id, *context.companions.nearest(source, kind))
        for kind in ("slack users", "slack channels")
    )

    def shown(markup: re.Match[str]) -> str:
        sign, target, label = markup.groups()
        if sign == "@":
            return f"@{_name(users.get(target, {})) or label or target}"
        if sign == "#":
            return f"#{label or channels.get(target, {}).get('name') or target}"
        return label or (f"@{target}" if sign else target.removeprefix("mailto:"))

    conversation = source.path.parent.name or None
    for row in parse_json(source):
        user = users.get(row.get("user")) or row.get("user_profile", {})
        if kind := _not_typed(row, user):
            context.leave_out(kind)
        else:
            sender = context.people(row["user"], _name(user) or row["user"])
            text = unescaped(_MARKUP.sub(shown, row["text"]))
            yield Message(sender, text, from_unix(float(row["ts"])), conversation)


def _by_id(*files: Source) -> dict[Any, dict[str, Any]]:
    return {entry.get("id"): entry for file in files for entry in parse_json(file)}


def _name(user: dict[str, Any]) -> str | None:
    return user.get("real_name") or user.get("profile", {}).get("real_name") or user.get("name")


def _not_typed(row: dict[str, Any], user: dict[str, Any]) -> str | None:
    subtype = row.get("subtype")
    bot = row.get("bot_id") or user.get("is_bot") or row.get("user") == "USLACKBOT"
    if bot or subtype == "bot_message":
        return summary.AUTOMATIC
    if row.get("type") != "message" or subtype not in _TYPED:
        return summary.MEDIA if subtype == "file_share" else summary.NOTICE
    if not row.get("text"):
        return summary.MEDIA
    return None if row.get("user") else summary.NO_SENDER
