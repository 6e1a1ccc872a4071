"""The formats: where each one's reader is, and how it is known from a file's first bytes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

from textkin.messages.opening import Opening
from textkin.messages.source import Source
from textkin.messages.tables import message_layout
from textkin.messages.unread import Unread, why_unread
from textkin.messages.whatsapp.headers import first_header, is_irc


@dataclass(frozen=True)
class Format:
    """A format's name, its reader's module, and the signs of its files.

    An ``app`` reader yields single messages from one file, and all of that app's are then sorted
    by time. A ``corpus`` reader yields runs of messages from one file, in the file's order. The
    ``chats`` reader takes all its files at once, and yields each chat whole. `tree` says that an
    export is a tree of folders, whose other tables and zips belong to it.
    """

    name: str
    home: str
    fits: Callable[[Opening], object]
    style: Literal["corpus", "app", "chats"] = "app"
    tree: bool = False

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
    fits: Callable[[Opening], object]


Finding = Format | Companion | Unread
Found = list[tuple[Format, Source]]


def _is_whatsapp(file: Opening) -> bool:
    if not first_header(file.text) or is_irc(file.text):
        return False
    first = file.text.partition("\n")[0]
    return not message_layout(first, file.columns) and bool(
        first_header(first) or not _is_kakaotalk(file)
    )


def _is_telegram(file: Opening) -> bool:
    if file.is_object("personal_information", "user_id") or file.is_object("about", "list"):
        return True
    chat = r'"type"\s*:\s*"(personal_chat|saved_messages|p\w+_(\w*group|channel))"'
    return file.is_object("messages") and (
        file.has_keys("from_id") or file.has_keys("actor_id") or file.holds(chat)
    )


def _is_meta(file: Opening) -> bool:
    signs = ("sender_name timestamp_ms", "thread_path", "threadName", "participants senderName")
    return any(file.is_object("messages", *keys.split()) for keys in signs)


def _is_discord(file: Opening) -> bool:
    return (
        file.is_list("ID", "Timestamp", "Contents")
        or file.is_object("messages", "guild", "channel")
        or file.starts(r'"?ID\W+Timestamp\W+Contents\W+Attachments\b')
    )


def _is_line(file: Opening) -> bool:
    day = r"[^\d\s]{0,12},?\s?\d{1,4}\D\s?\d\d?\D\s?\d{1,4}[^\d\r\n,;:]{0,16}"
    clock = r"[\r\n]++\D{0,3}\d\d?[:.]\d\d\s?[APMapm]{0,2}"
    tabs = rf"(?:[^\r\n]*+[\r\n]++){{0,5}}?{day}{clock}\t"
    return file.starts(rf"\[LINE\]|{tabs}|\d{{4}}\.\d\d\.\d\d\s[^\d\s]++ ?{clock}\s")


def _is_kakaotalk(file: Opening) -> bool:
    windows = r"-{5,}+\s[^\r\n]{6,60}\s-{5,}+\s++(?:[^\r\n]*+[\r\n]++){0,3}"
    windows += r"\[[^\r\n]{1,99}\]\s\[\D{0,3}\d\d?:\d\d"
    phone = r"(?=[^:\r\n]*\d{4})[^:\r\n]{8,40}\d:\d\d\s?[APMapm]{0,2},\s[^\r\n]{1,100}\s:\s"
    title = r"[^\r\n]{1,200}카카오톡 대화 ?[\r\n]|KakaoTalk Chats with "
    return not file.is_json and file.starts(
        rf"(?:[^\r\n]*+[\r\n]++){{0,7}}?(?:{windows}|{phone})|{title}"
    )


def _is_kakaotalk_table(file: Opening) -> bool:
    # Other tables have these columns too, and in them a message "Photo" was typed.
    korean = "kakao" in file.name or file.holds(
        '[가-힣ᄀ-ᄒ]|\\ADate,User,Message\\s+[\\d :-]{19},"'
    )
    return file.has_columns("date", "user", "message") and korean


def _is_slack_list(file: Opening, *keys: str) -> bool:
    return file.is_list("id", "name", *keys) and not file.has_message_keys


def _is_json_lines(file: Opening) -> bool:
    # By its name, if the first line is longer than the opening, or is the only one.
    named = file.is_object() and file.name.endswith((".jsonl", ".ndjson", ".jsonl.gz"))
    return (file.is_json_lines or named) and file.has_message_keys


def _is_json(file: Opening) -> bool:
    # In pandas' default layout, the later columns are out of sight.
    frame = file.has_keys("columns", "data") or file.has_keys("0", "1", "2")
    return not file.is_json_lines and (file.has_message_keys or frame)


def _x(names: str) -> Callable[[Opening], bool]:
    return lambda file: file.starts(rf"window\.YTD\.({names})\.part\d+\s*=")


def _named(name: str) -> Companion:
    return Companion(name, lambda file: file.name == name and file.is_json)


WHATSAPP = Format("WhatsApp", "whatsapp.chats", _is_whatsapp, "chats")
IMESSAGE = Format("iMessage", "apps.imessage", lambda f: f.head.startswith(b"SQLite format 3\0"))
GOOGLE_CHAT = Format(
    "Google Chat",
    "apps.google_chat",
    lambda f: f.is_object("messages", "creator", "created_date"),
    tree=True,
)
CSV = Format("CSV", "corpora.delimited", lambda f: f.layout, "corpus")
WORKBOOK = Format("Excel", "corpora.workbook", lambda f: f.is_office("xl"), "corpus")
TEXT_FILES = Format("text files", "corpora.text_files", lambda _: False, "corpus")

KNOWN: list[Format | Companion] = [
    IMESSAGE,
    WORKBOOK,
    Companion("wal", lambda f: f.head.startswith(b"\x37\x7f\x06")),
    WHATSAPP,
    Format(
        "Telegram HTML",
        "apps.telegram_html",
        lambda f: f.has_tag(r'div\s+class="message\s(?:default|service)"?'),
        tree=True,
    ),
    Companion("telegram index", lambda f: f.has_tag(r'div\s+class="page_body"?')),
    Format("Snapchat", "apps.snapchat", lambda f: f.is_object("Media Type", "Created"), tree=True),
    Companion("snapchat account", lambda f: f.is_object("Basic Information", "Username")),
    Format("SMS backup", "apps.sms", lambda f: f.has_tag("smses|allsms")),
    Format("X", "apps.x", _x("tweets?|direct_messages(_group)?"), tree=True),
    Companion("x account", _x("account")),
    Companion("x note_tweet", _x("note_tweet")),
    Companion("x other", _x(r"\w+")),
    Format(
        "Signal",
        "apps.signal",
        lambda f: f.has_keys("backupTimeMs") or f.has_keys("chatItem", "authorId"),
        tree=True,
    ),
    *map(_named, ("index.json", "user.json", "group_info.json")),
    Companion("meta profile", lambda f: f.is_object("profile_v2") or f.is_object("profile_user")),
    Format("Telegram", "apps.telegram", _is_telegram, tree=True),
    Format("Messenger or Instagram", "apps.meta", _is_meta, tree=True),
    Format("Discord", "apps.discord", _is_discord, tree=True),
    GOOGLE_CHAT,
    Companion("google user", lambda f: f.is_object("user", "email") and not f.has_message_keys),
    Format(
        "Slack",
        "apps.slack",
        lambda f: f.is_list("ts", "type", "text") and not f.has_keys("sender"),
        tree=True,
    ),
    Companion(
        "slack users",
        lambda f: any(_is_slack_list(f, key) for key in ("real_name", "is_bot", "profile")),
    ),
    Companion("slack channels", _is_slack_list),
    Format("LINE", "apps.line", _is_line),
    Format("KakaoTalk", "apps.kakaotalk", _is_kakaotalk),
    Format("KakaoTalk", "apps.kakaotalk:read_table", _is_kakaotalk_table, "corpus"),
    Format(
        "Discord",
        "apps.discord:read_table",
        lambda f: f.has_columns("authorid", "content", "attachments"),
        "corpus",
    ),
    # Any table with a sender and a text fits these, so an app goes above them.
    Format("NUS corpus", "corpora.nus", lambda f: f.has_tag("smsCorpus"), "corpus"),
    Format("JSON Lines", "corpora.json_records:read_lines", _is_json_lines, "corpus"),
    Format("JSON", "corpora.json_records:read_document", _is_json, "corpus"),
    CSV,
]
"""What a file may be. The first that fits is taken."""


def recognise(name: str, head: bytes, columns: Mapping[str, str]) -> Finding:
    """Say what a file is. Its name counts only where its first bytes cannot tell."""
    opening = Opening(name.lower(), head, columns)
    return next((known for known in KNOWN if known.fits(opening)), None) or why_unread(opening)
