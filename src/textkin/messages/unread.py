"""Saying what a file is that no reader takes, and what to give instead."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from textkin.errors import Remedy
from textkin.messages.errors import UnreadableInput, column_setting
from textkin.messages.opening import ZIP_STARTS, Opening
from textkin.messages.source import CUT_OFF, HEAD_BYTES, NOT_UTF8, TOO_DEEP
from textkin.messages.tables import find_columns, find_layout, likely_header, listed, needed
from textkin.messages.whatsapp.headers import is_irc


@dataclass(frozen=True)
class Unread:
    """A file that cannot be read. `telling` marks a wrong kind of export, as against a stray."""

    cause: str
    remedy: str | None = None
    telling: bool = False
    binary: bool = False
    settings: tuple[Remedy, ...] = ()
    choices: Mapping[str, list[str]] = field(default_factory=dict)

    def error(self, name: object) -> UnreadableInput:
        """Make the error for the file `name`."""
        remedies: list[str | Remedy] = [self.remedy] if self.remedy else []
        return UnreadableInput(
            f"{name} {self.cause}", *remedies, *self.settings, choices=self.choices
        )


_THE_EXPORT = "give the zip or text file that the chat app exports"


def _stray(what: str, remedy: str = _THE_EXPORT) -> Unread:
    return Unread(f"is {what}, not a chat export", remedy, binary=True)


EMPTY = Unread("is empty", "export or copy it again")
ZIP = Unread("is a zip", binary=True)
BINARY = _stray("a binary file")
HTML = Unread(
    "is a web page, or an HTML export other than Telegram's", "export it again as JSON", True
)
DOCUMENT = _stray("an office document")
_SPREADSHEET = Unread(
    "is a spreadsheet or document of a kind that textkin does not read",
    "save a table of messages as .xlsx with no password, or as CSV UTF-8",
    binary=True,
)
_FIRST_BYTES = {
    rb"%PDF-": _stray("a PDF document", f"{_THE_EXPORT}, since a printout loses who wrote what"),
    rb"\{\\rtf": _stray("a rich text document", f"{_THE_EXPORT}, or save it as plain text"),
    rb"\xff\xd8\xff|\x89PNG|GIF8[79]a|RIFF....WEBP|....ftyp(hei|mif1|avif)": _stray(
        "a picture", f"{_THE_EXPORT}, since screenshots cannot be read"
    ),
    rb"\0...ftyp|OggS\0|ID3[\2-\4]|RIFF....(WAVE|AVI )|\x1aE\xdf\xa3": _stray("a recording"),
    rb"\xff\xfe|\xfe\xff": Unread(*NOT_UTF8, telling=True),
    rb"\xd0\xcf\x11\xe0|PK.{28}mimetype.{0,60}spreadsheet": _SPREADSHEET,
    rb"PK.{28}mimetype": DOCUMENT,
    rb"7z\xbc|Rar!\x1a|BZh\d1AY|\xfd7zXZ|.{257}ustar[\0 ][ 0]": Unread(
        "is an archive other than zip or gzip", "unpack it, and give the folder"
    ),
}
_WORD = _stray("a Word document", f"{_THE_EXPORT}, or save a chat pasted in it as plain text")
_ENCRYPTED = {
    r".*\.crypt\d*": ("an encrypted WhatsApp backup", "open the chat and choose Export chat"),
    r"signal.*\.backup|db\.sqlite": (
        "an encrypted Signal backup or database",
        "use the plain export of chat history in Signal Desktop",
    ),
    r"manifest\.db|3d0d7e5fb2ce288813306e4d4636395e047a3d28": (
        "part of an encrypted iPhone backup",
        "back up again without “Encrypt local backup”",
    ),
}


def why_unread(opening: Opening) -> Unread:
    """Say what a file is that fits no format."""
    for start, why in _FIRST_BYTES.items():
        if re.match(start, opening.head, re.DOTALL):
            return why
    if opening.head.startswith(ZIP_STARTS):
        return _WORD if opening.is_office("word") else ZIP
    if not opening.text:
        return EMPTY
    if opening.is_binary:
        for name, (what, remedy) in _ENCRYPTED.items():
            if re.fullmatch(name, opening.name):
                return Unread(f"is {what}", remedy, telling=True, binary=True)
        return BINARY
    if opening.has_tag("calls"):
        return Unread("is a call log", "give the backup whose name starts with sms-", True)
    if opening.has_tag("(?i:!doctype html|html|head|body)"):
        return HTML
    if opening.starts(r"<(\?xml|!)"):
        return Unread("is XML, but no SMS backup or NUS corpus", "give one of those, or a CSV file")
    if opening.starts(r'(?:\[\s*|\{\s*"[^"]*"\s*:\s*){200}'):
        return Unread(*TOO_DEEP)
    if opening.starts(r'(?:```|//|/\*).*[\r\n]+\s*(\[\s*)?\{\s*"'):
        return Unread("has a comment or a code fence around its JSON", "remove those lines")
    if is_irc(opening.text):
        return Unread("is an IRC log", "convert it to a table with sender and text columns")
    return _other_json(opening) if opening.is_json else _other_text(opening)


def missing_columns(header: Iterable[str], named: Mapping[str, str]) -> Unread:
    """Ask for the columns that a table lacks.

    A row in which no column is known may be a message, so it is offered and never quoted.
    """
    header = [column for column in header if column]
    found = find_columns(header, named)
    missing = [field for field in needed(named) if field not in found]
    which = " or ".join(named.get(field, field) for field in missing)
    among = f" among {listed(header)}" if found else ""
    return Unread(
        f"has no {which} column{among}",
        settings=tuple(Remedy(f"name the {f} column", column_setting(f)) for f in missing),
        choices={column_setting(field): header for field in missing},
    )


def _with_columns(cause: str, remedy: str, header: list[str], named: Mapping[str, str]) -> Unread:
    asked = missing_columns(header, named)
    return Unread(cause, remedy, settings=asked.settings, choices=asked.choices if header else {})


def _other_json(opening: Opening) -> Unread:
    if len(opening.head) < HEAD_BYTES and not opening.name.endswith(".txt"):
        try:
            json.JSONDecoder(strict=False).raw_decode(opening.text)
        except (ValueError, RecursionError):  # It may break off before the keys that would tell.
            return Unread(*CUT_OFF, telling=True)
    cause = "is JSON with no sender and text in it"
    return _with_columns(cause, "give the app's whole export", [*opening.keys], opening.columns)


def _other_text(opening: Opening) -> Unread:
    named, first = opening.columns, opening.text.partition("\n")[0]
    if layout := find_layout(
        first, lambda row: bool({"sender", "text"} & {*find_columns(row, named)})
    ):
        return missing_columns(layout.header, named)
    cause = "is not a chat export, nor a table with sender and text columns"
    if header := likely_header(opening.text):
        return _with_columns(cause, _THE_EXPORT, header, named)
    return Unread(cause, _THE_EXPORT)
