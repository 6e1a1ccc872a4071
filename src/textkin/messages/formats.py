"""The formats, and how each is recognised from a file's first bytes."""

import json
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any, Literal

from textkin.messages.source import CUT_OFF, HEAD_BYTES, NOT_UTF8, TOO_DEEP, Source
from textkin.messages.tables import Layout, find_columns, find_layout, listed
from textkin.messages.whatsapp.headers import first_header


@dataclass(frozen=True)
class Format:
    """A format, and where its reader is.

    A ``corpus`` reader yields runs of messages from one file, in the file's order. An ``app``
    reader yields single messages from one file, and all of that app's are then sorted by time.
    The ``chats`` reader takes all its files at once, and yields each chat whole.
    """

    name: str
    home: str
    style: Literal["corpus", "app", "chats"] = "app"

    def reader(self) -> Callable[..., Any]:
        """Import the reader, which start-up does not wait for."""
        module, _, function = self.home.partition(":")
        found: Callable[..., Any] = getattr(
            import_module(f"textkin.messages.{module}"), function or "read"
        )
        return found


@dataclass(frozen=True)
class Companion:
    """A file that holds no messages, and that a reader looks up by this kind."""

    kind: str


@dataclass(frozen=True)
class Unread:
    """A file that cannot be read. `telling` marks a wrong kind of export, as against a stray."""

    cause: str
    telling: bool = False


WHATSAPP = Format("WhatsApp", "whatsapp.chats", "chats")
SMS = Format("SMS backup", "apps.sms")
META = Format("Messenger or Instagram", "apps.meta")
TELEGRAM = Format("Telegram", "apps.telegram")
IMESSAGE = Format("iMessage", "apps.imessage")
X = Format("X", "apps.x")
DISCORD = Format("Discord", "apps.discord")
SLACK = Format("Slack", "apps.slack")
SIGNAL = Format("Signal", "apps.signal")
GOOGLE_CHAT = Format("Google Chat", "apps.google_chat")
CSV = Format("CSV", "corpora.delimited", "corpus")
JSON = Format("JSON", "corpora.json_records:read_document", "corpus")
JSON_LINES = Format("JSON Lines", "corpora.json_records:read_lines", "corpus")
NUS = Format("NUS corpus", "corpora.nus", "corpus")
TEXT_FILES = Format("text files", "corpora.text_files", "corpus")

EMPTY = Unread("is empty: export or copy it again")
BINARY = Unread("is a binary file, not a chat export: give the zip or text file that the app made")
_PLAIN_TEXT = Unread(
    "is not a chat export, nor a table with sender and text columns: give the file that the app "
    "exported, or name the columns with --sender-column and --text-column"
)
_OTHER_JSON = Unread(
    "is JSON with no sender and text in it: give the app's whole export, or name the keys with "
    "--sender-column and --text-column"
)
_CUT_JSON = Unread(CUT_OFF, True)
_OTHER_XML = Unread("is XML, but no SMS backup or NUS corpus: give one of those, or a CSV file")
_CALL_LOG = Unread("is a call log: give the backup whose name starts with sms-", True)
HTML = Unread(
    "is an HTML export: export again with the format set to JSON (in Telegram, "
    "“Machine-readable JSON”)",
    True,
)
SPREADSHEET = Unread("is a spreadsheet or office document: save it as CSV UTF-8", True)
_ARCHIVE = Unread("is an archive other than zip or gzip: unpack it, and give the folder")
_ENCRYPTED = {
    r".*\.crypt\d*": "is an encrypted WhatsApp backup: open the chat in WhatsApp and choose "
    "Export chat",
    r"signal.*\.backup|db\.sqlite": "is an encrypted Signal backup or database: use the plain "
    "export of chat history in Signal Desktop",
    r"manifest\.db|3d0d7e5fb2ce288813306e4d4636395e047a3d28": "is part of an encrypted iPhone "
    "backup: back up again without “Encrypt local backup”",
}
_COMPANION_NAMES = ("index.json", "user.json", "group_info.json")
_CHAT_TYPE = re.compile(r'"type"\s*:\s*"(personal_chat|saved_messages|p\w+_(\w*group|channel))"')

_LIKE_CORPORA = [Companion(kind) for kind in ("slack users", "slack channels", "google user")]

Finding = Format | Companion | Unread
Found = list[tuple[Format, Source]]

_FIRST_BYTES: dict[bytes | tuple[bytes, ...], Finding] = {
    b"SQLite format 3\0": IMESSAGE,
    b"\x37\x7f\x06": Companion("wal"),
    (b"\xff\xfe", b"\xfe\xff"): Unread(NOT_UTF8, True),
}


def recognise(name: str, head: bytes, columns: Mapping[str, str]) -> Finding:
    """Say what a file is. Its name counts only where its first bytes cannot tell."""
    for start, finding in _FIRST_BYTES.items():
        if head.startswith(start):
            return finding
    text = head.decode("utf-8-sig", "replace").lstrip()
    if not text:
        return EMPTY
    if first_header(text) and not _starts_with_columns(text, columns):
        return WHATSAPP
    if text.count("\0") + text.count("\ufffd") > len(text) / 5 or "\0" in text[:16]:
        return _binary(name.lower(), head)
    if script := re.match(r"window\.YTD\.(\w+)\.part\d+\s*=", text):
        if script[1] in ("tweet", "tweets", "direct_messages", "direct_messages_group"):
            return X
        return Companion(f"x {script[1]}")
    if re.match(r"<[?!a-zA-Z]", text) and (markup := _markup(text)):
        return markup
    if re.match(r'(?:\[\s*|\{\s*"[^"]*"\s*:\s*){200}', text):
        return Unread(TOO_DEEP)
    if re.match(r'(\[\s*)?\{\s*["}]|\[\s*\]', text):
        found = _json(name.lower(), text, columns)
        whole = len(head) < HEAD_BYTES and not name.lower().endswith(".txt")
        return _CUT_JSON if found is _OTHER_JSON and whole and _is_cut(text) else found
    if re.match(r'"?ID\W+Timestamp\W+Contents\W+Attachments\b', text):
        return DISCORD
    return CSV if corpus_layout(text, columns) else _not_a_corpus(text, columns)


def _starts_with_columns(text: str, columns: Mapping[str, str]) -> bool:
    return corpus_layout(text.partition("\n")[0], columns) is not None


def _not_a_corpus(text: str, columns: Mapping[str, str]) -> Unread:
    """Name the missing column of a table that has the other one."""
    for present, missing in (("text", "sender"), ("sender", "text")):
        if layout := find_layout(text.partition("\n")[0], partial(_has, {present}, columns)):
            return Unread(
                f"has no {columns.get(missing, missing)} column: name one of "
                f"{listed(layout.header)} with --{missing}-column"
            )
    return _PLAIN_TEXT


def _has(fields: set[str], columns: Mapping[str, str], header: Iterable[str]) -> bool:
    needed = fields - {"sender"} if columns.get("sender") == "none" else fields
    return bool(needed) and needed <= find_columns(header, columns).keys()


def corpus_layout(opening: str, columns: Mapping[str, str]) -> Layout | None:
    """Find the header of a table of messages."""
    return find_layout(opening, partial(_has, {"sender", "text"}, columns))


def _binary(name: str, head: bytes) -> Unread:
    for pattern, cause in _ENCRYPTED.items():
        if re.fullmatch(pattern, name):
            return Unread(cause, True)
    if head.startswith((b"7z\xbc", b"Rar!", b"BZh", b"\xfd7zXZ")) or head[257:262] == b"ustar":
        return _ARCHIVE
    return SPREADSHEET if head.startswith(b"\xd0\xcf\x11\xe0") else BINARY


def _markup(text: str) -> Finding | None:
    if re.search(r"<(smses|allsms)[\s>/]", text):
        return SMS
    if re.search(r"<smsCorpus[\s>]", text):
        return NUS
    if re.search(r"<calls[\s>]", text):
        return _CALL_LOG
    if re.search(r"<(!doctype html|html|head|body)[\s>]", text, re.IGNORECASE):
        return HTML
    return _OTHER_XML if text.startswith(("<?xml", "<!")) else None


def _json(name: str, text: str, columns: Mapping[str, str]) -> Finding:
    # A quote inside a string is escaped, so only real keys match.
    keys = set(re.findall(r'"([^"\\\n]{1,80})"\s*:', text))
    is_corpus = _has({"sender", "text"}, columns, keys)
    if "backupTimeMs" in keys or {"chatItem", "authorId"} <= keys:
        return SIGNAL
    if re.match(r"\{[^\r\n]*\}[ \t]*+[\r\n]\s*+\{", text):
        return JSON_LINES if is_corpus else _OTHER_JSON
    if name in _COMPANION_NAMES:
        return Companion(name)
    found = _app_list(keys) if text[0] == "[" else _app_object(keys, text)
    if found and not (is_corpus and found in _LIKE_CORPORA):
        return found
    if is_corpus and text[0] == "{" and name.endswith((".jsonl", ".ndjson", ".jsonl.gz")):
        return JSON_LINES  # Its first line is longer than the head, or is its only one.
    return JSON if is_corpus or {"columns", "data"} <= keys or _by_column(keys) else _OTHER_JSON


def _is_cut(text: str) -> bool:
    """Tell whether JSON breaks off, perhaps before the keys that would have shown its format."""
    try:
        json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError):
        return True
    return False


def _by_column(keys: set[str]) -> bool:
    """Tell whether this may be pandas' default layout, whose later columns are out of sight."""
    return {"0", "1", "2"} <= keys


def _app_list(keys: set[str]) -> Finding | None:
    if {"ID", "Timestamp", "Contents"} <= keys:
        return DISCORD
    if {"ts", "type", "text"} <= keys and "sender" not in keys:
        return SLACK
    if {"id", "name"} <= keys and keys & {"real_name", "is_bot", "profile"}:
        return Companion("slack users")
    if {"id", "name"} <= keys:
        return Companion("slack channels")
    return None


def _app_object(keys: set[str], text: str) -> Finding | None:
    if keys & {"profile_v2", "profile_user"}:
        return Companion("meta profile")
    if {"user", "email"} <= keys and "messages" not in keys:
        return Companion("google user")
    if {"personal_information", "user_id"} <= keys or {"about", "list"} <= keys:
        return TELEGRAM
    if "messages" not in keys:
        return None
    if keys & {"from_id", "actor_id"} or _CHAT_TYPE.search(text):
        return TELEGRAM
    if {"sender_name", "timestamp_ms"} <= keys or keys & {"thread_path", "threadName"}:
        return META
    if {"participants", "senderName"} <= keys:
        return META
    if {"guild", "channel"} <= keys:
        return DISCORD
    return GOOGLE_CHAT if {"creator", "created_date"} <= keys else None
