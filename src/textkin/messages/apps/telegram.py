"""Telegram Desktop's ``result.json``, of one chat or of a whole account."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.documents import parse_json
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.times import from_unix

_HEX_ESCAPE = re.compile(r"\\(?:\\|x([0-9a-fA-F]{2}))")
_BARE_DOCUMENT = re.compile(r'("document_id": *)(?![ "]|(?:-?\d+|null)\s*[,}])([^\r\n]*?)(,?\r?\n)')
_WITHOUT_PEOPLE = ("private_channel", "public_channel", "verification_codes")


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages of every chat. People are told apart by their ids."""
    export = parse_json(source, _valid_json(source.text()))
    if "messages" in export:
        chats = [export]
    else:
        lists = (export.get(key, {}).get("list", []) for key in ("chats", "left_chats"))
        chats = [chat for chats in lists for chat in chats]
    owner = _owner(export, chats)
    if owner:
        rows = (row for chat in chats for row in chat.get("messages", []))
        names = (row.get("from") for row in rows if _user(row.get("from_id")) == owner)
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
    return "" if identifier is None else str(identifier).removeprefix("user")


def _owner(export: dict[str, Any], chats: list[Any]) -> str | None:
    if known := export.get("personal_information", {}).get("user_id"):
        return _user(known)
    for chat in chats:
        if chat.get("type") == "saved_messages":
            return _user(chat.get("id"))
        if chat.get("type") in ("personal_chat", "bot_chat"):
            people = {_user(row.get("from_id")) for row in chat.get("messages", [])}
            if len(others := people - {_user(chat.get("id")), ""}) == 1 and "id" in chat:
                return others.pop()
    return None


def _chat(chat: dict[str, Any], owner: str | None, context: Context) -> Iterator[Message]:
    kind, partner = chat.get("type"), _user(chat.get("id"))
    title = chat.get("name") or ("Saved Messages" if kind == "saved_messages" else partner)
    conversation = context.chats(partner or title, title) or None
    bot = partner if kind == "bot_chat" else None
    for row in chat.get("messages", []):
        user, text = _user(row.get("from_id")), row.get("text")
        if not isinstance(text, str):
            pieces = text or row.get("text_entities", [])
            text = "".join(piece if isinstance(piece, str) else piece["text"] for piece in pieces)
        automatic = kind in _WITHOUT_PEOPLE or user == bot or user.startswith(("channel", "chat"))
        if why := _not_typed(row, text, automatic=automatic):
            context.leave_out(why)
            continue
        name = row.get("from") or str(row["from_id"])
        unix = row.get("date_unixtime")
        time = from_unix(int(unix)) if unix else datetime.fromisoformat(row["date"])
        own = user == owner if owner else None
        yield Message(context.people(user or name, name), text, time, conversation, own)


def _not_typed(row: dict[str, Any], text: str, *, automatic: bool) -> str | None:
    if row.get("type") != "message":
        return summary.NOTICE if row.get("type") == "service" else summary.UNSUPPORTED
    if "forwarded_from" in row:
        return summary.FORWARD
    if automatic or "via_bot" in row:
        return summary.AUTOMATIC
    if text:
        return None if row.get("from") or row.get("from_id") else summary.NO_SENDER
    if "rich_message" in row:
        return summary.UNSUPPORTED
    if "poll" in row:
        return summary.POLL
    return summary.LOCATION if "location_information" in row else summary.MEDIA
