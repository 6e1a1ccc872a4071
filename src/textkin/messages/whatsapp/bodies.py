"""Telling what a person typed from what WhatsApp wrote under their name.

Each rule returns the typed text, which may be empty, and the kind of record to count if it is.
"""

import re
from functools import lru_cache

from textkin.messages import summary
from textkin.messages.vocabulary import MESSAGE
from textkin.messages.whatsapp import wording
from textkin.messages.whatsapp.headers import MARKS

Verdict = tuple[str, str]

_INVISIBLE = f"{MARKS}\u2066\u2067\u2068\u2069\u202a\u202b\u202c"
_UNSEEN = re.compile(f"[{MARKS}\u200c]")
_SUFFIX = re.compile(rf"[{MARKS}]?<([^<>\n\d=/]{{2,60}})> ?")
_MENTION = re.compile("@[\u2068\u202a]([^\u2068\u2069\u202a\u202c\n]*)[\u2069\u202c]")
_POLL = re.compile(
    rf"([^\n:]{{2,20}}) ?:\n.*\n[{MARKS}]?([^\n:]{{2,20}}):[^\n]*\([^()\n]*\d[^()\n]*\)", re.S
)
_EVENT_FIELD = re.compile(r"^[^\n:]{2,40}: ?(?:1\d{9}000|true|false)$", re.MULTILINE)
_OMITTED = re.compile(rf"<(?![a-zA-Z]+>)[ {MARKS}]*[^\W\d_][^<>=/!?\"\n]{{2,60}}>")
_ATTACHED = re.compile(rf"([{MARKS}]?)([^\n]+) \(([^()\n]{{3,30}})\)")
_ATTACHMENT_TAG = re.compile(r"<[^<>:\n]{2,20}: ?\d{8}-[^<>\n]*>|<\d{8}-[^<>\n]*>")
_FILE_NAME = re.compile(r"[^\n]*[^\s./]\.[a-zA-Z][a-zA-Z0-9]{1,4}|[^\n]*\.(?:3gp|7z)")
_WEB_ADDRESS = re.compile(r"://|www\.|\.(?:com|org|net|edu|gov|io|uk|de|fr|es|it|nl|ru|br|in)$")
_CAPTIONED = re.compile(r"\.(?:jpe?g|png|gif|webp|heic|mp4|3gp|mov|opus)$", re.IGNORECASE)
_OWN_FILE_NAME = re.compile(r"[A-Z]{3}-\d{8}-WA\d{4}")
_PLACE = re.compile(
    r"(?:[^\s:]{2,20}|atrašanās vieta|buvimo vieta|vị trí)\s?(?:: |：)"
    r"https?://maps\.google\.com/(?:maps)?\?q=-?[\d.]+,-?[\d.]+"
    r"|(?:[^\n]*\n[^\n]*\n(?:[^\s:]{2,20}: )?|[^\n]*\): )https?://foursquare\.com/v/\S+"
)
_PAGES = re.compile(rf" • (?:[{MARKS}]|[^•\n\d]{{0,20}}\d[^•\n]{{0,20}}$)")
_DEED = re.compile(wording.DEEDS)


def from_marked(body: str, marks: str, *, media: bool) -> Verdict:
    """Judge a body in an iPhone's file, where one of `marks` precedes all that the app wrote.

    `media` says that the header has a mark as well.
    """
    if not (start := body.lstrip(" ")) or start[0] in marks:
        if start[1:] in wording.IPHONE_MEDIA:
            return "", summary.MEDIA
        first, _, caption = start[1:].partition("\n")
        if _ATTACHMENT_TAG.fullmatch(first):
            return typed(caption), summary.MEDIA
        return "", summary.MEDIA if media else _kind_of_notice(start[1:])
    body = without_edit(body)
    place = max(body.rfind(marks[0]), body.rfind(marks[-1]))
    if place > 0:
        before, after = body[:place].removesuffix(" "), body[place + 1 :]
        if body[place - 1] == "<" and after.endswith(">"):  # Until about 2018.
            return _caption_before(before[:-1].removesuffix(" "), after[:-1]), summary.MEDIA
        if media or after in wording.IPHONE_MEDIA or _ATTACHMENT_TAG.fullmatch(after):
            return _caption_before(before, after), summary.MEDIA
        if after[:1] == "<" and after[-1] == ">":  # The edit suffix, in whatever language.
            body = before
    return ("", summary.LOCATION) if _is_place(body) else (typed(body), summary.EMPTY)


def from_wording(body: str, *, android: bool) -> Verdict:
    """Judge a body by its words: Android has no mark, and copying can strip an iPhone's."""
    if kind := wording.PLACEHOLDERS.get(_UNSEEN.sub("", body).strip(" ")):
        return "", kind
    body = without_edit(body)
    first, _, rest = body.partition("\n")
    first = first.rstrip(f" {MARKS}")
    if first[-1:] == ">" and is_omitted(first):
        return _caption_after(rest, document=is_file_name(rest.partition("\n")[0])), summary.MEDIA
    if first[-1:] == ")" and (name := attached_name(first)):
        return _caption_after(
            rest, document=not _CAPTIONED.search(name) or rest == name
        ), summary.MEDIA
    if first[-1:] in (":", "") and _is_poll(body.lstrip("\n")):
        return "", summary.POLL
    if rest and _is_event(first, rest):
        return "", summary.EVENT
    if _is_place(body):
        return "", summary.LOCATION
    return (typed(body), summary.EMPTY) if android else _from_stripped(body)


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
    if is_file_name(before.removesuffix(" ")) and tag.endswith(">"):
        return "", summary.MEDIA
    for space in re.finditer(" ", tail := body[-40:]):
        if (phrase := tail[space.end() :]) in wording.DOCUMENTS:
            name = body.removesuffix(f" {phrase}")
            if is_file_name(name) or _PAGES.search(name):
                return "", summary.MEDIA
    return typed(body), summary.EMPTY


def typed(text: str) -> str:
    """Return a text without the marks that the app puts around a mention."""
    return _MENTION.sub(r"@\1", text) if "@" in text else text


def without_edit(body: str) -> str:
    """Cut off the suffix that says that a message was edited."""
    if not body.endswith((">", "> ")):
        return body
    place = body.rfind("<")
    place -= body[place - 1 : place] in tuple(MARKS)
    suffix = _SUFFIX.fullmatch(body, max(place, 0))
    edited = suffix and _means_edited(suffix[1].casefold(), alone=place <= 0)
    return body[:place].removesuffix(" ") if edited else body


@lru_cache(maxsize=64)
def _means_edited(phrase: str, *, alone: bool) -> bool:
    """Know the word for edited, or else take a phrase about a message in an unlisted wording."""
    if re.search(wording.EDITED, phrase):
        return True
    return not alone and "message" not in phrase and re.search(MESSAGE, phrase) is not None


def is_omitted(text: str) -> bool:
    """Tell whether a text is one phrase in angle brackets, as stands for media in any language."""
    return _OMITTED.fullmatch(text.lstrip(MARKS)) is not None


def is_file_name(text: str) -> bool:
    """Tell whether a text ends as a file's name does, and not as a web address."""
    return bool(_FILE_NAME.fullmatch(text.rstrip(_INVISIBLE))) and not _WEB_ADDRESS.search(text)


def _is_place(body: str) -> bool:
    known = "//maps.google.com/" in body or "//foursquare.com/" in body
    return known and len(body) < 1000 and bool(_PLACE.fullmatch(body.lstrip(f" {MARKS}")))


def _is_poll(body: str) -> bool:
    poll = _POLL.fullmatch(body.lstrip(MARKS)) if body.endswith(")") else None
    if poll is None or any(map(str.islower, poll[1] + poll[2])):
        return False
    # Without capitals to go by, the label of an option must at least repeat.
    return poll[2].isupper() or body.count(f"{poll[2]}:") > 1


def _is_event(first: str, rest: str) -> bool:
    """Know an event by a label in capitals, and a later field of milliseconds or truth."""
    label, colon, _ = first.partition(":")
    return bool(colon and not any(map(str.islower, label)) and _EVENT_FIELD.search(rest))


def attached_name(line: str) -> str | None:
    """Return the file's name in a line such as ``IMG-20240517-WA0004.jpg (file attached)``."""
    if found := _ATTACHED.fullmatch(line):
        mark, name, phrase = found.groups()
        known = phrase.lower() in wording.ATTACHED or _OWN_FILE_NAME.match(name)
        if known or (mark and is_file_name(name)):
            return name
    return None


def _caption_after(lines: str, *, document: bool) -> str:
    """Return the typed part of what follows a placeholder; a document's title comes first."""
    return typed(lines.partition("\n")[2] if document else lines)


def _caption_before(text: str, placeholder: str) -> str:
    """Return what precedes a placeholder, unless it is a document's name."""
    named = f"-{text}." in placeholder or f"-{text}>" in placeholder
    document = named or placeholder in wording.DOCUMENTS
    return "" if document or is_file_name(text) or _PAGES.search(text) else typed(text)


def _kind_of_notice(text: str) -> str:
    if kind := wording.PLACEHOLDERS.get(text):
        return kind
    if text.startswith(wording.CALL_STARTS):
        return summary.CALL
    if _is_place(text):
        return summary.LOCATION
    if _is_event(*text.partition("\n")[::2]):
        return summary.EVENT
    return summary.POLL if _is_poll(text) else summary.NOTICE
