"""Several WhatsApp files: which are exports of the same chat, and what each adds.

Nothing in a file says which chat it is, and two exports of one chat can differ in file name,
language and contact names. So they are compared by what was written in each minute.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from unicodedata import normalize

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.errors import unknown_date_order
from textkin.messages.message import Message
from textkin.messages.repeats import Moments, by_moment, edits
from textkin.messages.source import Source
from textkin.messages.whatsapp.records import Chat, read_chat

Key = tuple[tuple[int, ...], str]

_HOLDERS = 8  # How many exports a message is traced to. A greeting may have gone to thousands.
_TITLE = re.compile(
    r"(?:\w+ ){0,2}WhatsApp(?: Chat|-\w+)? (?:with|mit|con|avec|com|met|с контактом|с|-) (.+)",
    re.IGNORECASE,
)


def read(sources: Sequence[Source], context: Context) -> Iterator[list[Message]]:
    """Yield each file's messages, less those that an earlier export of the same chat had."""
    chats = []
    for source in sources:
        with context.skipping():
            chats.append(read_chat(source, _title(source), context.date_order))
    if len(chats) > 1:
        _merge(chats, context)
    for chat in chats:
        context.summary.left_out += chat.summary.left_out
        context.summary.remarks += chat.summary.remarks
        if chat.undated and chat.messages:
            cause = f"has no times, as dates such as {chat.undated} may put the day or month first"
            context.summary.remarks.append(unknown_date_order(f"{chat.source.path} {cause}"))
            chat.messages = [message._replace(time=None) for message in chat.messages]
        yield chat.messages


def _title(source: Source) -> str:
    """Name a chat after its file, or after the zip or folder around a ``_chat.txt``."""
    name = source.stem
    if name == "_chat" or (name == "chat" and source.path.parent.suffix == ".zip"):
        name = source.path.parent.name.removesuffix(".zip") or name
    name = normalize("NFC", name).encode(errors="replace").decode()
    titled = _TITLE.fullmatch(re.sub("[_\xa0]", " ", name))
    return re.sub(r" ?\(\d+\)$", "", titled[1]) or name if titled else name


def _minute(time: datetime | None, *, loose: bool) -> tuple[int, ...]:
    """Return a time without the seconds that Android omits; `loose` forgets which is the day."""
    if time is None:
        return ()
    month, day = time.month, time.day
    return (
        time.year,
        *((day, month) if loose and day < month else (month, day)),
        time.hour,
        time.minute,
    )


class _Export:
    """A chat with its messages indexed for comparison."""

    def __init__(self, chat: Chat, *, loose: bool) -> None:
        self.chat = chat
        self.keys = [
            (_minute(message.time, loose=loose), message.text) for message in chat.messages
        ]
        self.sender_of = dict(zip(self.keys, (m.sender for m in chat.messages), strict=True))
        self.senders = set(self.sender_of.values())

    def moments(self) -> list[tuple[tuple[int, ...], str]]:
        """Return the minute and the sender of each message."""
        return [(key[0], m.sender) for key, m in zip(self.keys, self.chat.messages, strict=True)]

    def texts(self) -> Moments:
        """Group the texts by minute and sender."""
        return by_moment(self.moments(), self.chat.messages)

    def adopt_edits(self, other: "_Export") -> None:
        """Take the texts that the other export of this chat has marked as edited since."""
        if not (since := other.chat.edited - self.chat.edited):
            return
        changes = edits(self.texts(), other.texts())
        final = {(moment, old): new for moment, old, new in changes if new in since}
        for place, moment in enumerate(self.moments()):
            message = self.chat.messages[place]
            if text := final.get((moment, message.text)):
                self.chat.messages[place] = message._replace(text=text)
                self.keys[place] = moment[0], text
                self.chat.edited.add(text)

    def continues(self, other: "_Export", shared: list[Key]) -> bool:
        """Tell an overlap from a coincidence, such as one greeting sent to two people at once."""
        speakers = {self.sender_of[key] for key in shared}
        strangers = self.senders - other.senders and other.senders - self.senders
        if self.chat.name == other.chat.name and self.chat.name != self.chat.source.stem:
            return True  # WhatsApp gave both files the same title.
        if len(speakers) == 1 and strangers:
            return False
        start = max(min(export.keys)[0] for export in (self, other))
        stop = min(max(export.keys)[0] for export in (self, other))
        during = [sum(start <= key[0] <= stop for key in e.sender_of) for e in (self, other)]
        return 2 * len(shared) > min(during)


def _reconcile(exports: list[_Export]) -> dict[_Export, _Export]:
    """Give each export one that stands for its chat, and make their names and edits agree."""
    holders: dict[Key, list[_Export]] = {}
    parent = {export: export for export in exports}

    def root(export: _Export) -> _Export:
        while parent[export] is not export:
            parent[export] = export = parent[parent[export]]
        return export

    for export in exports:
        shared = defaultdict(list)
        for key in export.sender_of:
            for other in holders.setdefault(key, []):
                shared[other].append(key)
            if len(holders[key]) < _HOLDERS:
                holders[key].append(export)
        for other in [other for other, keys in shared.items() if export.continues(other, keys)]:
            parent[root(export)] = root(other)
            _adopt_names(export, other, shared[other])
            export.adopt_edits(other)
            other.adopt_edits(export)
    return {export: root(export) for export in exports}


def _merge(chats: list[Chat], context: Context) -> None:
    """Give the exports of one chat one name, and leave each message in only one of them."""
    loose = any(chat.undated for chat in chats)
    exports = [_Export(chat, loose=loose) for chat in sorted(chats, key=lambda c: bool(c.undated))]
    group_of = _reconcile(exports)
    counts: dict[_Export, Counter[tuple[Key, str]]] = defaultdict(Counter)
    for export in exports:
        chat, earlier = export.chat, counts[group_of[export]]
        name, here = context.chats(group_of[export], chat.name), Counter[tuple[Key, str]]()
        new = []
        for key, message in zip(export.keys, chat.messages, strict=True):
            said = key, message.sender
            here[said] += 1
            if here[said] > earlier[said]:
                earlier[said] += 1
                new.append(message if name == chat.name else message._replace(conversation=name))
        context.leave_out(summary.REPEAT, len(chat.messages) - len(new))
        chat.messages = new


def _adopt_names(export: _Export, earlier: _Export, shared: list[Key]) -> None:
    """Use the earlier export's name for a sender whose contact was saved or renamed since."""
    pairs = Counter((export.sender_of[key], earlier.sender_of[key]) for key in shared)
    names = {
        new: old
        for (new, old), _ in reversed(pairs.most_common())
        if new not in earlier.senders and old not in export.senders
    }
    if names:
        export.chat.messages = [
            m._replace(sender=names.get(m.sender, m.sender)) for m in export.chat.messages
        ]
        export.sender_of = {key: names.get(name, name) for key, name in export.sender_of.items()}
        export.senders = set(export.sender_of.values())
