"""LINE's saved chat: a line for each day, then ``clock, name, text`` between tabs or spaces."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise, takewhile

from textkin.messages import summary, times
from textkin.messages.apps.transcripts import Entry, timed
from textkin.messages.context import Context
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.vocabulary import any_of, as_written

_CLOCK = r"((?:[^\W\d]{2} ?)?\d\d?[:.]\d\d(?:\s?[AaPp]\.?\s?[Mm]\.?|\sน\.)?)"
_WITH_TABS = re.compile(rf"{_CLOCK}\t(?:([^\t]*)\t)?(.*)", re.DOTALL)
_WITH_SPACES = re.compile(rf"{_CLOCK}[ \xa0]()(.*)", re.DOTALL)
_TITLE = re.compile(
    r"(?:\[LINE\]\s*)?(?:Chat history (?:with|in) (.+)"
    r"|[与與]?(.+?)(?:と?のトーク履歴|的聊天[记記][录錄]))"
)
_BRACKETED = re.compile(r"\[[^\W\d_a-z][^\d\[\]\n!?.,:！？]{0,24}\]")
_WITH_DETAILS = any_of(
    """Location | 位置情報 | 位置訊息 | 位置 | 위치 | ตำแหน่งที่ตั้ง | Lokasi | null | Notes
    ノート | 記事本 | 记事本 | 노트 | โน้ต | Albums | Album | アルバム | 相簿 | 相册 | 앨범
    อัลบั้ม | Contact | 連絡先 | Poll | 投票 | Events | イベント | File | ファイル"""
)
_BARE = any_of(
    """Photos | Videos | Stickers | Audio | 画像 | 動画 | スタンプ | ボイスメッセージ | 圖片
    影片 | 貼圖 | 語音訊息 | 图片 | 视频 | 贴图 | 사진 | 동영상 | 스티커 | รูป | วิดีโอ
    สติกเกอร์ | Foto | Stiker"""
)
_UNSENT = any_of(
    """Message unsent | You unsent a message | メッセージの送信を取り消しました | 您已收回訊息
    已收回訊息 | 메시지를 보내기 취소했습니다 | ยกเลิกข้อความแล้ว"""
)
_DEED = re.compile(
    r"(?:(?:joined|left) the group|(?:added|invited|removed) .+ (?:to|from) the group"
    r"|unsent a message|made an announcement)\.?"
    r"|.*(?:がグループに参加しました|をグループに(?:追加|招待)しました|がグループを退会しました"
    r"|がメッセージの送信を取り消しました|已加入群組|已離開群組|已收回訊息)。?"
)
_APP_TEXTS = {
    summary.MEDIA: re.compile(rf"\[{_WITH_DETAILS}\].*", re.DOTALL),
    summary.CALL: re.compile(r"☎(?!\ufe0f)\s?[^\n]{2,60}"),
    summary.DELETED: re.compile(rf"{_UNSENT}[.。]?"),
}


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages of one chat. It does not say who its owner is."""
    opening = source.opening().lstrip()
    title = _TITLE.fullmatch(opening[:300].splitlines()[0].strip())
    chat = (title[1] or title[2]) if title else source.stem.removeprefix("[LINE]").strip()
    tabs = re.search(rf"(?m)^{_CLOCK}\t", opening.replace("\r", "\n")) is not None
    entries = _entries(source, _WITH_TABS if tabs else _WITH_SPACES)
    if not tabs:
        _find_names(entries)
        context.note(source, "has no mark between a name and its text, so the names were inferred")
    for entry, time in timed(entries, source, context):
        text = _unquoted(entry.text())
        if kind := _not_typed(entry.sender, as_written(text), tabs=tabs):
            context.leave_out(kind)
        else:
            yield Message(entry.sender, text, time, chat or None)


def _entries(source: Source, record: re.Pattern[str]) -> list[Entry]:
    entries: list[Entry] = []
    day, before, quoted = "", "", False
    for whole, following in pairwise(chain(source.lines(chat=True), [""])):
        line = whole.rstrip("\r\n")
        if not quoted and (found := record.fullmatch(line)):
            entries.append(Entry(day, found[1], (found[2] or "").strip(), [found[3]]))
            # Records end in CRLF and typed lines in LF, unless the file was converted.
            quoted = found[3][:1] == '"' and before.endswith("\r\n") and not whole.endswith("\r\n")
        elif not quoted and _opens_day(line, before, record.match(following) is not None):
            day = line
        elif entries:
            entries[-1].lines.append(line)
            quoted = quoted and not whole.endswith("\r\n") and not line.endswith('"')
        before = whole
    return entries


def _opens_day(line: str, before: str, record_follows: bool) -> bool:
    """Tell a day's line from a date that was typed, which has no blank line or weekday with it."""
    if not 7 < len(line) < 32 or len(re.findall(r"\d+", line)) != 3 or not times.day_of(line):
        return False
    signs = not before.strip(), record_follows, any(map(str.isalpha, line))
    return sum(signs) > 1 and not line.endswith('"')


def _find_names(entries: list[Entry]) -> None:
    """Take a name to be a first word, and the capitalised words that always follow it."""
    starts = defaultdict(set)
    for entry in entries:
        if not _DEED.fullmatch(entry.lines[0]):
            first, *others = entry.lines[0].split(" ", 4)
            starts[first].add(tuple(others))
    names = {}
    for first, tails in starts.items():
        columns = zip(*(tail[:-1] for tail in tails), strict=False) if len(tails) > 1 else []
        shared = takewhile(_is_part_of_name, columns)
        names[first] = " ".join([first, *(words[0] for words in shared)])
    for entry in entries:
        name = names.get(entry.lines[0].partition(" ")[0], "")
        if name and entry.lines[0].startswith(f"{name} "):
            entry.sender, entry.lines[0] = name, entry.lines[0][len(name) + 1 :]


def _is_part_of_name(words: tuple[str, ...]) -> bool:
    return len(set(words)) == 1 and words[0] not in ("", "I") and not words[0].islower()


def _unquoted(text: str) -> str:
    """Undo the quotes around a text of several lines. Some versions double those inside."""
    if "\n" not in text or not text.startswith('"') or not text.endswith('"'):
        return text
    inside = text[1:-1]
    return inside if '"' in inside.replace('""', "") else inside.replace('""', '"')


def _not_typed(sender: str, text: str, *, tabs: bool) -> str | None:
    if _BRACKETED.fullmatch(text) or (not tabs and re.fullmatch(_BARE, text)):
        return summary.MEDIA
    for kind, pattern in _APP_TEXTS.items():
        if pattern.fullmatch(text):
            return kind
    # With tabs, a notice under a name starts with that name again.
    if not tabs or text.startswith(sender):
        deed = text.removeprefix(sender).lstrip() if tabs else text
        if not sender or _DEED.fullmatch(deed):
            return summary.NOTICE
    return None
