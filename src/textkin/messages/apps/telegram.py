"""Telegram Desktop's ``result.json``, of one chat or of a whole account."""

import re
from collections.abc import Iterator
from datetime import datetime
from sys import intern
from typing import Any, NamedTuple

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.errors import UnreadableInput
from textkin.messages.json_stream import JsonStream
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.times import from_unix

_HEX_ESCAPE = re.compile(r"\\(?:\\|x([0-9a-fA-F]{2}))")
_BARE_DOCUMENT = re.compile(r'("document_id": *)(?![ "]|(?:-?\d+|null)\s*[,}])([^\r\n]*?)(,?\r?\n)')
_WITHOUT_PEOPLE = ("private_channel", "public_channel", "verification_codes")
_LISTS = ("chats", "left_chats", "list")
_RICH_PARTS = ("title", "blocks", "block", "items", "rows", "cells", "text", "formula", "caption")


class _Row(NamedTuple):
    """A record. `kind` says what it is if it was not typed, and only then may it lack a time."""

    user: str
    name: str | None
    text: str
    time: datetime | None
    kind: str | None


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages of every chat. People are told apart by their ids."""
    try:
        export = JsonStream(source).document(_row, under=_LISTS)
    except UnreadableInput:
        export = JsonStream(source, [_valid_json(source.text())]).document(_row, under=_LISTS)
    if "messages" in export:
        chats = [export]
    else:
        lists = (export.get(key, {}).get("list", []) for key in ("chats", "left_chats"))
        chats = [chat for chats in lists for chat in chats]
    owner = _owner(export, chats)
    if owner:
        rows = (row for chat in chats for row in chat.get("messages", []))
        names = (row.name for row in rows if row.user == owner)
        context.owner(owner, next(filter(None, names), None))
    for chat in chats:
        yield from _chat(chat, owner, context)


def _valid_json(text: str) -> str:
    """Mend the two faults that some versions write."""
    if "\\x" in text:
        text = _HEX_ESCAPE.sub(lambda found: f"\\u00{found[1]}" if found[1] else found[0], text)
    return _BARE_DOCUMENT.sub(r"\1null\3", text)


def _user(identifier: object) -> str:
    """Spell an id one way: exports before 2021 have bare numbers."""
    return (
        ""
        if identifier is None
        else intern(str(identifier).removeprefix("user").removesuffix(".0"))
    )


def _owner(export: dict[str, Any], chats: list[Any]) -> str | None:
    if known := export.get("personal_information", {}).get("user_id"):
        return _user(known)
    for chat in chats:
        if chat.get("type") == "saved_messages":
            return _user(chat.get("id"))
        if chat.get("type") in ("personal_chat", "bot_chat"):
            people = {row.user for row in chat.get("messages", [])}
            if len(others := people - {_user(chat.get("id")), ""}) == 1 and "id" in chat:
                return str(others.pop())
    return None


def _chat(chat: dict[str, Any], owner: str | None, context: Context) -> Iterator[Message]:
    kind, partner = chat.get("type"), _user(chat.get("id"))
    title = chat.get("name") or ("Saved Messages" if kind == "saved_messages" else partner)
    conversation = context.chats(partner or title, title) or None
    bot = partner if kind == "bot_chat" else None
    for user, name, text, time, why in chat.get("messages", []):
        if why not in (summary.NOTICE, summary.UNSUPPORTED, summary.FORWARD) and (
            kind in _WITHOUT_PEOPLE or user == bot or user.startswith(("channel", "chat"))
        ):
            why = summary.AUTOMATIC
        if why:
            context.leave_out(why)
        else:
            own = user == owner if owner else None
            yield Message(context.people(user or name, name), text, time, conversation, own)


def _row(row: dict[str, Any]) -> _Row:
    user, text, name = _user(row.get("from_id")), row.get("text"), row.get("from")
    if not isinstance(text, str):
        pieces = text or row.get("text_entities", [])
        text = "".join(piece if isinstance(piece, str) else piece["text"] for piece in pieces)
    if not text and "rich_message" in row:
        text = _rich_blocks(row["rich_message"])
    if kind := _not_typed(row, text):
        return _Row(user, name and intern(name), "", None, kind)
    unix = row.get("date_unixtime")
    time = from_unix(int(unix)) if unix else datetime.fromisoformat(row["date"])
    return _Row(user, intern(name or str(row["from_id"])), text, time, None)


def _rich_blocks(node: Any) -> str:
    """Return the words of the rich text editor's blocks, each on a line of its own."""
    if isinstance(node, list):
        return "\n".join(filter(None, map(_rich_blocks, node)))
    if not isinstance(node, dict):
        return node or ""
    lines = (
        _rich_text(node[key]) if key == "text" else _rich_blocks(node[key])
        for key in _RICH_PARTS
        if key in node and not (key == "title" and isinstance(node[key], str))  # A song's.
    )
    return "\n".join(filter(None, lines))


def _rich_text(node: Any) -> str:
    """Join the words of nested styles."""
    if isinstance(node, dict):
        return _rich_text(node.get("text", node.get("source", "")))
    return node if isinstance(node, str) else "".join(map(_rich_text, node))


def _not_typed(row: dict[str, Any], text: str) -> str | None:
    if row.get("type") != "message":
        return summary.NOTICE if row.get("type") == "service" else summary.UNSUPPORTED
    if "forwarded_from" in row:
        return summary.FORWARD
    if "via_bot" in row:
        return summary.AUTOMATIC
    if text:
        return None if row.get("from") or row.get("from_id") else summary.NO_SENDER
    if "poll" in row:
        return summary.POLL
    return summary.LOCATION if "location_information" in row else summary.MEDIA
