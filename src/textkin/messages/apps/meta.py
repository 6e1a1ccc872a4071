"""Messenger and Instagram threads, and Messenger's separate download of encrypted chats."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import timedelta
from difflib import SequenceMatcher
from typing import Any

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.documents import loads, parse_json
from textkin.messages.message import Message, in_time_order
from textkin.messages.source import Source
from textkin.messages.times import from_count

_EDITED = " (edited)"
_EDIT_WINDOW, _EDIT_CANDIDATES = timedelta(days=1), 8
_REACTION = re.compile(
    r"(?:[^\n]{1,60} r|R)eacted [^\sa-zA-Z]{1,16} to your message ?|Liked a message"
)
_DEED = re.compile(
    r"(?P<actor>[^\n]{1,80}?) (?:"
    r"(?:sent|shared) (?:an? (?:attachment|photo|video|link|sticker|GIF|voice message|location"
    r"|live location|story|post|reel)|\d+ (?:photos|videos|attachments))"
    r"|created a poll: .+|(?:voted for|removed (?:\w+ )?vote|changed \w+ vote|added) .+ the poll"
    r"|named the group .+|(?:changed|removed) the group (?:photo|name)|created the group"
    r"|changed the (?:chat )?theme(?: to .+)?|set the (?:emoji|quick reaction) to .+"
    r"|(?:set|cleared) (?:the|your|(?:his|her|their) own) nickname(?: .+)?"
    r"|(?:left|joined) the (?:group|call|video chat)|added .+ to the group"
    r"|removed .+ from the group|(?:un)?pinned a message|(?:liked|unsent) a message"
    r"|started (?:a|an audio|a video) (?:call|chat)|missed (?:a|your) (?:video )?(?:call|chat)"
    r"(?: (?:from|with) .+)?)\.?"
)
_DEED_WORDS = re.compile(
    r"(?:ed|nt|et|ft) (?:an?|the|your|for|his|her|their|\d+) | the group| poll"
)
_NOTICES = (
    "This poll is no longer available.",
    "You are now connected on Messenger",
    "You are now connected on Messenger.",
    "The video chat ended.",
    "The video call ended.",
    "The call ended.",
)


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield a thread's typed messages, oldest first."""
    thread = parse_json(source)
    encrypted = "threadName" in thread or any("senderName" in row for row in thread["messages"][:1])
    repair = str.__str__ if encrypted else _repaired
    title = repair(thread.get("title") or re.sub(r"_\d+$", "", thread.get("threadName") or ""))
    owner = _owner(source, context, _participants(thread.get("participants", [])), title)
    name_key, text_key, time_key = (
        ("senderName", "text", "timestamp")
        if encrypted
        else ("sender_name", "content", "timestamp_ms")
    )
    names: dict[str, str] = {}
    messages = []
    for row in thread["messages"] if encrypted else reversed(thread["messages"]):
        name, text = row.get(name_key) or "", repair(row.get(text_key) or "")
        sender = names.get(name) or names.setdefault(name, repair(name))
        if kind := _not_typed(row, sender, text):
            context.leave_out(kind)
        else:
            own = sender == owner if owner else None
            messages.append(Message(sender, text, from_count(row[time_key]), title or None, own))
    yield from _with_edits(in_time_order(messages), context)


def _repaired(text: str) -> str:
    """Undo the export's writing of each UTF-8 byte as a character of its own."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeError:
        return text


def _participants(people: Iterable[Any]) -> frozenset[str]:
    return frozenset(p if isinstance(p, str) else _repaired(p["name"]) for p in people)


def _owner(source: Source, context: Context, people: frozenset[str], title: str) -> str | None:
    for profile in context.companions.nearest(source, "meta profile"):
        name = context.once(_profile_name, profile)
        if name and (name in people or profile.path.parts[:-3] == source.path.parts[:-5]):
            return name
    if len(people) == 2 and title in people:
        return min(people - {title})
    return context.once(_in_every_thread, context)


def _profile_name(profile: Source) -> str | None:
    document = parse_json(profile)
    if "profile_v2" in document:
        return _repaired(document["profile_v2"].get("name", {}).get("full_name", ""))
    name = document["profile_user"][0].get("string_map_data", {}).get("Name", "")
    return _repaired(name["value"] if isinstance(name, dict) else name)


def _in_every_thread(context: Context) -> str | None:
    """Return the one name that all threads share, if there are several and there is one."""
    pattern = re.compile(r'"participants"\s*:\s*(\[(?:[^\]"]|"(?:[^"\\]|\\.)*")*\])')
    found = (pattern.search(source.opening()) for source in context.sources)
    groups = {
        group for match in found if match and len(group := _participants(loads(match[1]))) > 1
    }
    common = frozenset.intersection(*groups) if len(groups) > 1 else ()
    return min(common) if len(common) == 1 else None


def _not_typed(row: dict[str, Any], sender: str, text: str) -> str | None:
    if row.get("is_unsent") or row.get("isUnsent"):
        return summary.DELETED
    if "call_duration" in row or row.get("type") == "Call":
        return summary.CALL
    if row.get("type") in ("Subscribe", "Unsubscribe") or text in _NOTICES:
        return summary.NOTICE
    if not text:
        return summary.MEDIA
    if " message" in text and _REACTION.fullmatch(text):
        return summary.REACTION
    if len(text) < 500 and _DEED_WORDS.search(text) and (deed := _DEED.fullmatch(text)):
        if "share" in row or text.endswith(" sent an attachment."):
            return summary.MEDIA
        # A notice is about its own sender. Said of someone else, the sentence was typed.
        about_sender = f"{sender} ".startswith(f"{deed['actor']} ")
        if about_sender or (deed["actor"] in ("You", "A contact") and text.endswith(".")):
            return summary.NOTICE
    return None if sender else summary.NO_SENDER


def _with_edits(messages: list[Message], context: Context) -> list[Message]:
    """Put each edit, which is a row of its own, in place of the recent text most like it."""
    kept: list[Message] = []
    recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_EDIT_CANDIDATES))
    for message in messages:
        if message.text.endswith(_EDITED):
            message = message._replace(text=message.text.removesuffix(_EDITED))
            likeness = {
                place: SequenceMatcher(None, kept[place].text[:200], message.text[:200]).ratio()
                for place in reversed(recent[message.sender])
                if (then := kept[place].time)
                and message.time
                and message.time - then < _EDIT_WINDOW
            }
            if likeness:
                place = max(likeness, key=likeness.__getitem__)
                kept[place] = kept[place]._replace(text=message.text)
                context.leave_out(summary.REVISION)
                continue
        recent[message.sender].append(len(kept))
        kept.append(message)
    return kept
