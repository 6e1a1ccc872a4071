"""The Messages database of a Mac or of an iPhone backup. It is never written to."""

import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path
from typing import Any

from textkin.files import scratch_folder
from textkin.messages import summary
from textkin.messages.apps.reactions import is_reaction
from textkin.messages.archives import single_file
from textkin.messages.context import Context
from textkin.messages.message import Message
from textkin.messages.source import CUT_OFF, Source
from textkin.messages.times import from_unix

_START_OF_2001 = 978_307_200
_LINK = "com.apple.messages.URLBalloonProvider"
_STRING = b"\x84\x01\x2b"
_LENGTH_BYTES = {0x81: 2, 0x82: 4}
_COLUMNS = (
    "text",
    "attributedBody",
    "date",
    "is_from_me",
    "handle_id",
    "service",
    "associated_message_type",
    "item_type",
    "group_action_type",
    "group_title",
    "balloon_bundle_id",
    "date_edited",
)


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages. The database has no names, so a sender is a number or address."""
    with ExitStack() as stack:
        try:
            database = stack.enter_context(closing(_connect(source, context, stack)))
            database.text_factory = lambda data: data.decode(errors="replace")
            # SQLite would read the missing end of a last page as zeros.
            if (source.size or 0) % database.execute("PRAGMA page_size").fetchone()[0]:
                raise source.refusal(*CUT_OFF)
            yield from _messages(source, database, context)
        except sqlite3.Error:
            raise source.refusal(*CUT_OFF) from None


def _connect(source: Source, context: Context, stack: ExitStack) -> sqlite3.Connection:
    """Open the database together with its write-ahead log, where the latest messages are."""
    name = f"{source.path.name}-wal"
    logs = [log for log in context.companions.beside(source, "wal") if log.path.name == name]
    if source.on_disk:
        path = Path(source.path).resolve()
        log = path.with_name(f"{path.name}-wal")
        if not log.exists():
            return sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
        if path.with_name(f"{path.name}-shm").exists():
            return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)
        logs = [single_file(log)]
    for cut in filter(_ends_in_mid_frame, logs):
        context.note(cut, "is cut off, so the latest messages may be missing", "copy it again")
    # SQLite needs real files, and would otherwise add an index of the log to the user's folder.
    # A browser has no locks, and its files end with the page.
    if sys.platform == "emscripten":
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    else:
        folder = stack.enter_context(scratch_folder())
    for file, copy in zip([source, *logs], ["chat.db", "chat.db-wal"], strict=False):
        with file.open() as stream, (folder / copy).open("wb") as target:
            shutil.copyfileobj(stream, target)
    database = sqlite3.connect(folder / "chat.db")
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def _ends_in_mid_frame(log: Source) -> bool:
    """Check a log's length: a 32-byte header, then frames of 24 bytes and a page."""
    page = int.from_bytes(log.head()[8:12])
    return bool(log.size and (log.size - 32) % (24 + page))


def _messages(source: Source, database: sqlite3.Connection, context: Context) -> Iterator[Message]:
    tables = {n for (n,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}

    def select(table: str, *columns: str) -> Iterator[Any]:
        """Go through a table, with None for the columns that this version lacks."""
        if table not in tables:
            return iter(())
        present = {row[1] for row in database.execute(f"PRAGMA table_info({table})")} | {"ROWID"}
        chosen = ", ".join(column if column in present else "NULL" for column in columns)
        return database.execute(f"SELECT {chosen} FROM {table}")

    if not {"message", "handle"} <= tables:
        raise source.refusal(
            "is a database, but not that of Messages", "give chat.db, or a CSV file"
        )
    handles = dict(select("handle", "ROWID", "id"))
    chats = {
        number: context.chats(identifier or number, title or identifier or str(number))
        for number, identifier, title in select("chat", "ROWID", "chat_identifier", "display_name")
    }
    chat_of = dict(select("chat_message_join", "message_id", "chat_id"))
    owner = context.owner()
    for number, text, body, date, own, handle, service, *flags in select(
        "message", "ROWID", *_COLUMNS
    ):
        whole = text or _archived_text(body or b"")
        typed, address = whole.replace("\ufffc", "").replace("\ufffd", ""), handles.get(handle)
        if kind := _not_typed(typed, service, *flags):
            context.leave_out(kind)
        elif not own and not address:
            context.leave_out(summary.NO_SENDER)
        else:
            chat = chats.get(chat_of.get(number), address)
            yield Message(
                owner if own else str(address), typed, _time(date), chat, bool(own), address
            )


def _not_typed(text: str, service: str | None, *flags: Any) -> str | None:
    associated, item, action, title, balloon, edited = flags
    if (associated or 0) >= 1000 or (service != "iMessage" and is_reaction(text)):
        return summary.REACTION
    if item or action or title:
        return summary.NOTICE
    if balloon and balloon != _LINK:
        return summary.AUTOMATIC
    if not text.strip():
        return summary.DELETED if edited else summary.MEDIA
    return None


def _archived_text(body: bytes) -> str:
    """Take the string out of an ``attributedBody``, which states its length in bytes."""
    _, _, rest = body.partition(b"NSString")[2].partition(_STRING)
    if not rest:
        return ""
    width = _LENGTH_BYTES.get(rest[0], 0)
    length = int.from_bytes(rest[1 : 1 + width], "little") if width else rest[0]
    return rest[1 + width : 1 + width + length].decode(errors="replace")


def _time(date: int | None) -> datetime | None:
    """Read seconds since 2001, or nanoseconds since High Sierra."""
    return from_unix(_START_OF_2001 + (date / 1e9 if date > 1e12 else date)) if date else None
