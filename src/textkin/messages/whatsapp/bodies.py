"""Telling what a person typed from what WhatsApp wrote under their name.

Each rule returns the typed text, which may be empty, and the kind of record to count if it is.
"""

import re

from textkin.messages import summary
from textkin.messages.whatsapp import wording
from textkin.messages.whatsapp.headers import MARKS

Verdict = tuple[str, str]

_EDITED = re.compile(rf"[{MARKS}]?<[^<>\n]{{0,20}}(?:{wording.EDITED})\.?> ?", re.IGNORECASE)
_MENTION = re.compile("@[\u2068\u202a]([^\u2068\u2069\u202a\u202c\n]*)[\u2069\u202c]")
_POLL = re.compile(
    rf"([^\n:]{{2,20}}) ?:\n.*\n[{MARKS}]?([^\n:]{{2,20}}):[^\n]*\(\d[^()\n]*\)", re.S
)
_OMITTED = re.compile(r"<(?![a-zA-Z]+>)[^\W\d_][^<>=/!?\"\n]{2,60}>")
_ATTACHED = re.compile(rf"([{MARKS}]?)([^\n]+) \(([^()\n]{{3,30}})\)")
_ATTACHMENT_TAG = re.compile(r"<[^<>:\n]{2,20}: ?\d{8}-[^<>\n]*>|<\d{8}-[^<>\n]*>")
_FILE_NAME = re.compile(r"[^\n]*[^\s./]\.[a-zA-Z][a-zA-Z0-9]{1,4}|[^\n]*\.(?:3gp|7z)")
_WEB_ADDRESS = re.compile(r"://|www\.|\.(?:com|org|net|edu|gov|io|uk|de|fr|es|it|nl|ru|br|in)$")
_CAPTIONED = re.compile(r"\.(?:jpe?g|png|gif|webp|heic|mp4|3gp|mov|opus)$", re.IGNORECASE)
_OWN_FILE_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d{4}")
_PLACE = re.compile(
    r"[^\s:]{2,20} ?: https?://maps\.google\.com/(?:maps)?\?q=-?[\d.]+,-?[\d.]+"
    r"|(?:[^\n]*\n[^\n]*\n(?:[^\s:]{2,20}: )?|[^\n]*\): )https?://foursquare\.com/v/\S+"
)
_PAGES = re.compile(rf" • [{MARKS}]?\d+\s\w+$")
_DEED = re.compile(wording.DEEDS)


def from_marked(body: str, marks: str, *, media: bool) -> Verdict:
    """Judge a body in an iPhone's file, where one of `marks` precedes all that the app wrote.

    `media` says that the header has a mark as well.
    """
    if not body or body[0] in marks:
        if body[1:] in wording.IPHONE_MEDIA:
            return "", summary.MEDIA
        first, _, caption = body[1:].partition("\n")
        if _ATTACHMENT_TAG.fullmatch(first):
            return _typed(caption), summary.MEDIA
        return "", summary.MEDIA if media else _kind_of_notice(body[1:])
    body = without_edit(body)
    place = max(body.rfind(marks[0]), body.rfind(marks[-1]))
    if place > 0:
        before, after = body[:place].removesuffix(" "), body[place + 1 :]
        if media or after in wording.IPHONE_MEDIA or _ATTACHMENT_TAG.fullmatch(after):
            return _caption_before(before, after), summary.MEDIA
        if after[:1] == "<" and after[-1] == ">":  # The edit suffix, in some other language.
            body = before
    return ("", summary.LOCATION) if _is_place(body) else (_typed(body), summary.EMPTY)


def from_wording(body: str, *, android: bool) -> Verdict:
    """Judge a body by its words: Android has no mark, and copying can strip an iPhone's."""
    if kind := wording.PLACEHOLDERS.get(body.lstrip(MARKS).rstrip(" ")):
        return "", kind
    body = without_edit(body)
    first, _, rest = body.partition("\n")
    first = first.rstrip(" ")
    if first[-1:] == ">" and _OMITTED.fullmatch(first.lstrip(MARKS)):
        return _caption_after(rest, document=_is_file_name(rest.partition("\n")[0])), summary.MEDIA
    if first[-1:] == ")" and (name := _attached_name(first)):
        return _caption_after(
            rest, document=not _CAPTIONED.search(name) or rest == name
        ), summary.MEDIA
    if first[-1:] in (":", "") and _is_poll(body.lstrip("\n")):
        return "", summary.POLL
    if _is_place(body):
        return "", summary.LOCATION
    return (_typed(body), summary.EMPTY) if android else _from_stripped(body)


def is_stripped_notice(body: str, sender: str) -> bool:
    """Recognise an iPhone's notice about its own author, in a file with no marks."""
    return body.startswith(f"{sender} ") and bool(_DEED.fullmatch(body, len(sender) + 1))


def _from_stripped(body: str) -> Verdict:
    if body.startswith(wording.NOTICE_STARTS):
        return "", summary.NOTICE
    if body.startswith(wording.CALL_STARTS) and re.search(r", (\d+ \w+|No answer|Tap .*)$", body):
        return "", summary.CALL
    if body in wording.IPHONE_MEDIA:
        return "", summary.MEDIA
    before, bracket, tag = body.rpartition("<")
    if _ATTACHMENT_TAG.fullmatch(bracket + tag):
        return _caption_before(before.removesuffix(" "), bracket + tag), summary.MEDIA
    before, *words = body.rsplit(" ", 2)
    if " ".join(words) in wording.IPHONE_MEDIA and not _caption_before(before, ""):
        return "", summary.MEDIA
    return _typed(body), summary.EMPTY


def _typed(text: str) -> str:
    return _MENTION.sub(r"@\1", text) if "@" in text else text


def without_edit(body: str) -> str:
    """Cut off the suffix that says that a message was edited."""
    if not body.endswith((">", "> ")):
        return body
    place = body.rfind("<")
    place -= body[place - 1 : place] in tuple(MARKS)
    return body[:place].removesuffix(" ") if _EDITED.fullmatch(body, max(place, 0)) else body


def _is_file_name(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text)) and not _WEB_ADDRESS.search(text)


def _is_place(body: str) -> bool:
    known = "//maps.google.com/" in body or "//foursquare.com/" in body
    return known and len(body) < 1000 and bool(_PLACE.fullmatch(body))


def _is_poll(body: str) -> bool:
    poll = _POLL.fullmatch(body.lstrip(MARKS)) if body.endswith(")") else None
    return poll is not None and poll[1].isupper() and poll[2].isupper() and "(" in body[-24:]


def _attached_name(line: str) -> str | None:
    """Return the file's name in a line such as ``IMG-20240517-WA0004.jpg (file attached)``."""
    if found := _ATTACHED.fullmatch(line):
        mark, name, phrase = found.groups()
        known = phrase.lower() in wording.ATTACHED or _OWN_FILE_NAME.match(name)
        if known or (mark and _is_file_name(name)):
            return name
    return None


def _caption_after(lines: str, *, document: bool) -> str:
    """Return the typed part of what follows a placeholder; a document's title comes first."""
    return _typed(lines.partition("\n")[2] if document else lines)


def _caption_before(text: str, placeholder: str) -> str:
    """Return what precedes a placeholder, unless it is a document's name."""
    named = f"-{text}." in placeholder or f"-{text}>" in placeholder
    document = named or placeholder.lower().startswith(("document", "dokument"))
    return "" if document or _is_file_name(text) or _PAGES.search(text) else _typed(text)


def _kind_of_notice(text: str) -> str:
    if kind := wording.PLACEHOLDERS.get(text):
        return kind
    if text.startswith(wording.CALL_STARTS):
        return summary.CALL
    if _is_place(text):
        return summary.LOCATION
    return summary.POLL if _is_poll(text) else summary.NOTICE
