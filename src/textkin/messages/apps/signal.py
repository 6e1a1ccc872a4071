"""The ``main.jsonl`` of Signal's plain export. Of the account's line, only the name is kept."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from textkin.messages import summary
from textkin.messages.context import Context
from textkin.messages.documents import json_lines
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.times import from_count

_KINDS = {
    "updateMessage": summary.NOTICE,
    "remoteDeletedMessage": summary.DELETED,
    "poll": summary.POLL,
}


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages. The format defines each recipient and chat before its use."""
    owner_name = None
    recipients: dict[str, Any] = {}
    chats: dict[str, str] = {}
    for frame in chain.from_iterable(json_lines(source)):
        if item := frame.get("chatItem"):
            author = recipients.get(str(item.get("authorId")), {"id": item.get("authorId")})
            own, text = "outgoing" in item or "self" in author, _text(item)
            if "releaseNotes" in author:
                context.leave_out(summary.AUTOMATIC)
            elif not text:
                context.leave_out(next((_KINDS[k] for k in item if k in _KINDS), summary.MEDIA))
            else:
                owner = context.owner(("owner", owner_name), owner_name)
                sender = owner if own else context.people(*_identity(author))
                time = from_count(int(item["dateSent"]))
                yield Message(sender, text, time, chats.get(str(item.get("chatId"))), own)
        elif recipient := frame.get("recipient"):
            recipients[str(recipient["id"])] = recipient
        elif chat := frame.get("chat"):
            partner = recipients.get(str(chat["recipientId"]), {"id": chat["recipientId"]})
            chats[str(chat["id"])] = context.chats(*_identity(partner))
        elif account := frame.get("account"):
            owner_name = _full_name(account, "givenName", "familyName")


def _text(item: dict[str, Any]) -> str:
    """Return the final text, less the U+FFFC that stands for each mention."""
    holder = item.get("standardMessage") or item.get("directStoryReplyMessage", {}).get("textReply")
    body: str = ((holder or {}).get("text") or {}).get("body", "")
    return body.replace("\ufffc", "")


def _full_name(record: dict[str, Any], given: str, family: str) -> str:
    return " ".join(filter(None, (record.get(given), record.get(family))))


def _identity(recipient: dict[str, Any]) -> tuple[object, str]:
    """Return a key that holds from one export to the next where there is one, and a name."""
    contact, group = recipient.get("contact", {}), recipient.get("group", {})
    name = (
        _full_name(contact.get("nickname") or {}, "given", "family")
        or _full_name(contact, "systemGivenName", "systemFamilyName")
        or _full_name(contact, "profileGivenName", "profileFamilyName")
        or contact.get("username")
        or (contact.get("e164") and f"+{contact['e164']}")
        or group.get("snapshot", {}).get("title", {}).get("title")
        or ("Note to Self" if "self" in recipient else str(recipient["id"]))
    )
    return contact.get("aci") or contact.get("e164") or (recipient["id"], name), name
