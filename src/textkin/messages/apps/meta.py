"""Messenger and Instagram threads, and Messenger's separate download of encrypted chats."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from datetime import timedelta
from difflib import SequenceMatcher
from typing import Any
from unicodedata import normalize

from textkin.messages import summary
from textkin.messages.apps.meta_notices import not_typed
from textkin.messages.context import Context
from textkin.messages.documents import loads, parse_json
from textkin.messages.limits import NAME_CHARACTERS
from textkin.messages.message import Message, in_time_order
from textkin.messages.source import Source
from textkin.messages.times import from_count
from textkin.messages.vocabulary import as_written, phrases

_EDIT_MARKS = phrases(
    """edited | modifié | bearbeitet | editado | editada | modificato | bewerkt | redigerad
    redigerat | redigeret | redigert | muokattu | edytowano | upraveno | szerkesztve
    editat | düzenlendi | diedit | đã chỉnh sửa | отредактировано | ред. | відредаговано
    編集済み | 수정됨 | 已编辑 | 已編輯"""
)
_EDITED = tuple(f" ({mark})" for mark in _EDIT_MARKS)
_EDIT_WINDOW, _EDIT_CANDIDATES = timedelta(days=1), 8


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
        if kind := not_typed(row, sender, text):
            context.leave_out(kind)
        else:
            own = sender == owner if owner else None
            messages.append(Message(sender, text, from_count(row[time_key]), title or None, own))
    yield from _with_edits(in_time_order(messages), context)


def _repaired(text: str) -> str:
    """Undo the export's writing of each UTF-8 byte as a character of its own."""
    try:
        return text.encode("latin-1").decode()
    except UnicodeEncodeError:  # An editor may have split those characters from their accents.
        composed = normalize("NFC", text) if len(text) < NAME_CHARACTERS else text
        return _repaired(composed) if composed != text and max(composed) <= "\xff" else text
    except UnicodeDecodeError:
        return text


def _participants(people: Iterable[Any]) -> frozenset[str]:
    return frozenset(p if isinstance(p, str) else _repaired(p["name"]) for p in people)


def _owner(source: Source, context: Context, people: frozenset[str], title: str) -> str | None:
    for profile in context.companions.nearest(source, "meta profile"):
        name = context.once(_profile_name, profile)
        if name and (name in people or profile.path.parts[:-3] == source.path.parts[:-5]):
            return name
    others = [name for name in people if as_written(name) != as_written(title)]
    if len(people) == 2 and len(others) == 1:
        return others[0]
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


def _with_edits(messages: list[Message], context: Context) -> list[Message]:
    """Put each edit, which is a row of its own, in place of the recent text most like it."""
    kept: list[Message] = []
    recent: dict[str, deque[int]] = defaultdict(lambda: deque(maxlen=_EDIT_CANDIDATES))
    for message in messages:
        if message.text.endswith(_EDITED):
            message = message._replace(text=message.text.rpartition(" (")[0])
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
