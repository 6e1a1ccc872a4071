"""KakaoTalk's saved chat: the text file of Windows, Android or an iPhone, or a Mac's CSV."""

import re
from collections.abc import Iterator

from textkin.messages import summary, times
from textkin.messages.apps.transcripts import Entry, timed
from textkin.messages.context import Context
from textkin.messages.corpora import delimited
from textkin.messages.message import Message
from textkin.messages.source import Source
from textkin.messages.vocabulary import as_written

_CLOCK = r"((?:[^\W\da-z]{2}\s?)?\d\d?[:.]\d\d(?:\s?[AaPp]\.?\s?[Mm]\.?)?)"
_RULE = re.compile(r"-{5,}\s(.{6,60}?)\s-{5,}\s*")
_WINDOWS = re.compile(rf"\[(.{{1,100}}?)\]\s\[{_CLOCK}\]\s?(.*)", re.DOTALL)
_PHONE = re.compile(
    rf"([^:\[]{{6,40}}?),?\s(?:at\s)?{_CLOCK}(?:,\s(.{{1,100}}?)\s:(?:\s|$)|[,:]\s|\s*$)(.*)",
    re.DOTALL,
)
_WHOLE_DAY = re.compile(r"\d{4}\D\s?\d\d?\D\s?\d\d?\D\s.(?:요일|曜日)|[A-Z]\w+day,\s[\w\s,]{9,20}")
_TITLE = re.compile(
    r"(.+?)\s?님과 카카오톡 대화|KakaoTalk Chats with (.+)"
    r"|(.+?)(?: \d+)? 카카오톡 대화"
)
_OWNERS = ("회원님", "you")
_SELDOM_TYPED = {
    summary.MEDIA: r"사진(?: \d+장)?|동영상|\(?이모티콘\)?|음성메시지"
    r"|Photo|\d+ photos|Video|Emoticons?"
    r"|Voice (?:Note|Message)|写真|動画|スタンプ|<[^<>\n]{2,12} 읽지 않음>|[0-9a-f]{32,64}\.\w{3,4}"
    r"|(?:파일|File|ファイル) ?: [^\n]+\.\w{1,5}|연락처: [^\n]+|샵검색: #[^\n]+",
    summary.LOCATION: r"지도: [^\n]+",
    summary.DELETED: r"삭제된 메시지입니다\.|This message (?:has been|was) deleted\.",
    summary.CALL: r"(?:보이스톡|페이스톡|Voice Call|Video Call) "
    r"(?:해요\.?|취소|부재중|응답 ?없음|\d+(?::\d\d)+)",
    summary.NOTICE: r"[^\n]{1,100}(?:님이 (?:들어왔|나갔)습니다"
    r"|님을 (?:초대(?:하였|했)|내보냈)습니다"
    r"|(?:joined|left) this chatroom)\.?|메시지가 삭제되었습니다\."
    r"|채팅방 관리자가 메시지를 가렸습니다\.",
}
_APP_TEXTS = re.compile("|".join(f"({pattern})" for pattern in _SELDOM_TYPED.values()))
_KINDS = [None, *_SELDOM_TYPED]


def read(source: Source, context: Context) -> Iterator[Message]:
    """Yield the typed messages of a text file. Android calls its owner by the word for you."""
    title = _TITLE.fullmatch(source.opening().lstrip()[:300].splitlines()[0].strip())
    chat = title[title.lastindex or 0] if title else source.stem
    entries = _entries(source)
    owner = next((entry.sender for entry in entries if entry.sender in _OWNERS), None)
    messages = (
        Message(entry.sender, entry.text(), time, chat, entry.sender == owner if owner else None)
        for entry, time in timed(entries, source, context)
    )
    yield from context.without(_not_typed, messages)


def read_table(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the typed messages of the CSV."""
    return (context.without(_not_typed, run) for run in delimited.read(source, context))


def _entries(source: Source) -> list[Entry]:
    """Read by the shape of the first record, so that lines pasted from another device stay text."""
    entries: list[Entry] = []
    day, phone = "", False
    for line in (line.rstrip("\r\n") for line in source.lines(chat=True)):
        if day and (found := _WINDOWS.fullmatch(line)):
            entries.append(Entry(day, found[2], found[1].strip(), [found[3]]))
        elif not phone and (rule := _RULE.fullmatch(line)) and times.day_of(rule[1]):
            day = rule[1]
        elif not day and (found := _PHONE.fullmatch(line)) and times.day_of(found[1]):
            phone = True
            if found[4] or found[3]:
                entries.append(Entry(found[1], found[2], (found[3] or "").strip(), [found[4]]))
        elif not entries or (phone and not entries[-1].lines[-1] and _WHOLE_DAY.fullmatch(line)):
            continue
        elif day and _kind(line) == summary.NOTICE:  # On Windows a notice is a bare line.
            entries.append(Entry(day, entries[-1].clock, "", [line]))
        else:
            entries[-1].lines.append(line)
    return entries


def _kind(text: str) -> str | None:
    found = _APP_TEXTS.fullmatch(as_written(text).strip(" "))
    return _KINDS[found.lastindex or 0] if found else None


def _not_typed(message: Message) -> str | None:
    return _kind(message.text or "") if message.sender else summary.NOTICE
