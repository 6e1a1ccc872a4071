"""Google Chat, as Google Takeout exports it."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import chain
from typing import Any

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.documents import parse_json
from textkin.messages.json_stream import JsonStream
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.times import take_apart

_PAST_THE_HOUR = re.compile(r":(\d\d):(\d\d)")


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield one group's typed messages. People are told apart by their e-mail addresses."""
    users = context.companions.nearest(source, "google user")
    owner = context.once(parse_json, users[0])["user"] if users else {}
    if owner_email := owner.get("email"):
        context.owner(owner_email, owner.get("name"))
    folder = source.path.parent.name
    titles = (
        parse_json(file).get("name")
        for file in context.companions.beside(source, "group_info.json")
    )
    conversation = context.chats(folder, next(titles, None) or folder) or None
    undated = 0
    for row in _rows(source):
        creator = row.get("creator", {})
        email, name = creator.get("email"), creator.get("name")
        if creator.get("user_type") == "Bot":
            context.leave_out(summary.AUTOMATIC)
        elif not row.get("text"):
            context.leave_out(summary.DELETED if "deleted_date" in row else summary.MEDIA)
        elif not (email or name):
            context.leave_out(summary.NO_SENDER)
        else:
            time = _time(row.get("created_date") or row.get("updated_date", ""))
            undated += time is None
            own = email == owner_email if owner_email else None
            sender = context.people(email or name, name or email)
            yield Message(sender, row["text"], time, conversation, own)
    if undated:
        context.note(source, f"has no readable time on {undated:,} of its messages")


def _rows(source: Source) -> Iterator[dict[str, Any]]:
    stream = JsonStream(source)
    for key in stream.members():
        if key == "messages":
            yield from chain.from_iterable(stream.runs())
        else:
            stream.value()
    stream.end()


def _time(prose: str) -> datetime | None:
    """Read a date in words. Only the hour needs the words, and many messages share an hour."""
    if not (found := _PAST_THE_HOUR.search(prose)):
        return _on_the_hour(prose)
    hour = _on_the_hour(f"{prose[: found.start()]}:00:00{prose[found.end() :]}")
    return hour and hour + timedelta(0, int(found[1]) * 60 + int(found[2]))


@lru_cache(maxsize=64)
def _on_the_hour(prose: str) -> datetime | None:
    written = take_apart(prose)
    # A date in words has three numbers only where the month is called by one, after the day.
    time = written and written.time("dmy")
    return time and time.replace(tzinfo=UTC)
