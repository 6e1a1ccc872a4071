"""The XML of SMS Backup & Restore, with its SMS and MMS."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from textkin.messages import summary
from textkin.messages.apps.reactions import is_reaction
from textkin.messages.apps.sms_xml import undisguised, well_formed
from textkin.messages.context import Context
from textkin.messages.documents import parse_xml
from textkin.messages.memo import Memo
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.times import from_count

_RECEIVED, _DRAFT, _SENT = "1", "3", ("2", "4", "5", "6")
_FROM = "137"
_ABSENT = ("", "null", "(Unknown)")


@dataclass(slots=True)
class _Row:
    is_mms: bool
    box: str
    date: str
    address: str
    contact: str
    text: str
    author: str = ""


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the texts. The owner is not named, and someone with no contact name is a number."""
    rows = _rows(source)
    _undo_relabelling(rows, source, context)
    owner, party_of = context.owner(), context.once(_parties)
    contacts = {party_of[r.address]: r.contact for r in rows if r.contact and "~" not in r.address}

    @cache
    def parties(own: bool, thread: str, author: str, contact: str) -> tuple[str, str, str]:
        """Return the sender, the conversation and the other party's address."""
        address = author if "~" in thread and not own else thread
        party, chat = party_of[address] or contact, party_of[thread]
        name = contacts.get(party) or address or contact
        sender = owner if own else name and context.people(party, name)
        return sender, context.chats(chat, contacts.get(chat) or contact or thread), address

    for row in rows:
        if kind := _not_typed(row):
            context.leave_out(kind)
            continue
        own = row.box in _SENT
        sender, chat, address = parties(own, row.address, row.author, row.contact)
        if sender:
            time = from_count(int(row.date)) if row.date.isdecimal() else None
            yield Message(sender, undisguised(row.text), time, chat or None, own, address or None)
        else:
            context.leave_out(summary.NO_SENDER)


def _rows(source: Source) -> list[_Row]:
    rows: list[_Row] = []
    shared: dict[str, str] = dict.fromkeys(_ABSENT, "")

    def start(tag: str, values: dict[str, str]) -> None:
        if tag in ("sms", "mms"):
            address, contact = values.get("address", ""), values.get("contact_name", "")
            body = values.get("body", "")
            rows.append(
                _Row(
                    tag == "mms",
                    values.get("msg_box" if tag == "mms" else "type", ""),
                    values.get("date", ""),
                    shared.setdefault(address, address),
                    shared.setdefault(contact, contact),
                    "" if body == "null" else body,
                )
            )
        elif tag == "part" and values.get("ct", "").lower().startswith("text/plain"):
            if (text := values.get("text", "null")) != "null":
                rows[-1].text += f"\n{text}" if rows[-1].text else text
        elif tag == "addr" and values.get("type") == _FROM:
            rows[-1].author = shared.setdefault(values["address"], values["address"])

    with source.open(attachments=True) as stream:
        parse_xml(source, well_formed(stream), start)
    return rows


def _undo_relabelling(rows: list[_Row], source: Source, context: Context) -> None:
    """Follow the fingerprints paper's codes in a file that has them: the app never writes 0."""
    texts = [row for row in rows if not row.is_mms]
    if {row.box for row in texts} in ({"0"}, {"0", "1"}):
        context.note(source, "has the types 0 and 1, which were read as received and sent")
        for row in texts:
            row.box = _RECEIVED if row.box == "0" else _SENT[0]


def _not_typed(row: _Row) -> str | None:
    if row.box == _DRAFT:
        return summary.DRAFT
    if row.box != _RECEIVED and row.box not in _SENT:
        return summary.UNSUPPORTED
    if not row.text:
        return summary.MEDIA if row.is_mms else summary.EMPTY
    return summary.REACTION if is_reaction(row.text) else None


def _parties() -> Memo:
    """Map addresses to one spelling for each number, with or without its country code, or group."""
    by_ending: dict[str, list[str]] = {}

    def party(address: str) -> str:
        if "~" in address:
            return "~".join(sorted(map(party, address.split("~"))))
        digits = re.sub(r"[\s()+.-]", "", address)
        if not digits.isdigit():
            return address
        # Ten digits hold an area code, and leave out a trunk prefix such as Russia's 8.
        number = digits.lstrip("0")[-10:] or digits
        known = by_ending.setdefault(number[-7:], [])
        known.append(number)
        return next(other for other in known if other.endswith(number) or number.endswith(other))

    return Memo(party)
