"""The bodies of WhatsApp Web and Desktop's own export, which are worded unlike the phones'."""

import re

from textkin.messages import summary
from textkin.messages.message import UNNAMED_OWNER, Message
from textkin.messages.whatsapp import bodies, wording

_TAG = re.compile(r"\[([^\[\]\n]{2,60})\] ")
_MEDIA = re.compile(r"(<[^<>\n]+>|[^\n]{1,255}? \([^()\n]{3,30}\))(?: (.*))?", re.DOTALL)
_OTHERS = {
    summary.POLL: r"[^\s:]{2,20}(?: ?: [^\n]*)?(?:\n    - [^\n]*){2,}",
    summary.LOCATION: r"(?s).*: (-?[\d.]+), (-?[\d.]+) - https://maps\.google\.com/\?q=\1,\2",
    summary.DELETED: r"This message was deleted by (?:an )?admin\b[^\n]*",
    summary.MEDIA: r"(?s)[^\n:]{2,30}: BEGIN:VCARD.*|Contact:(?: [^\sa-z]\S*){1,4}"
    r"|\d+ contacts? shared|GIF attached",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _OTHERS.items()}


def judge(body: str) -> bodies.Verdict:
    """Return what was typed. A caption follows its placeholder on the same line."""
    if kind := wording.PLACEHOLDERS.get(body):
        return "", kind
    if (tag := _TAG.match(body)) and (
        re.search(wording.FORWARDED, tag[1].casefold()) or bodies.is_omitted(body[tag.end() :])
    ):
        return "", summary.FORWARD
    media = _MEDIA.fullmatch(body)
    if media and (bodies.is_omitted(media[1]) or bodies.attached_name(media[1])):
        caption = media[2] or ""
        named = bodies.is_file_name(caption) and (" " not in caption or "ument" in media[1])
        return "" if named or media[1].startswith(f"{caption} (") else caption, summary.MEDIA
    for kind, pattern in _PATTERNS.items():
        if pattern.fullmatch(body):
            return "", kind
    return bodies.typed(body), summary.EMPTY


def with_owner(messages: list[Message], opening: str) -> list[Message]:
    """Mark the owner, whom the export calls by its language's word for you."""
    english = opening.lstrip().startswith("Messages and calls")
    senders = {message.sender for message in messages}
    owner = "You" if english else next((you for you in wording.OWNERS if you in senders), None)
    if owner is None:
        return messages
    name = owner if UNNAMED_OWNER in senders else UNNAMED_OWNER
    return [
        Message(name if sender == owner else sender, text, time, chat, sender == owner)
        for sender, text, time, chat, _, _ in messages
    ]
