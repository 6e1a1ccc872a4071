"""Finding the header and the columns of a table as a person or a spreadsheet saved it."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from unicodedata import normalize

from textkin.messages import limits
from textkin.messages.source import Source

_words = str.split
DATE_NAMES = _words(
    "date datum dato fecha data tarih tanggal päivämäärä pvm dátum ngày дата "
    "ημερομηνία תאריך التاريخ วันที่ 日付 日期 날짜"
)
CLOCK_NAMES = _words(
    "time zeit uhrzeit heure hora ora orario horário tijd tid tidpunkt klokkeslæt aika "
    "kellonaika czas godzina čas idő időpont saat waktu jam giờ время час ώρα שעה الوقت เวลา "
    "時刻 時間 时间 시간"
)
USUAL_NAMES = {
    "sender": _words(
        "sender sendername author authorname from fromname speaker username screenname user handle "
        "senderid authorid userid fromid speakerid participant person writer name absender autor "
        "von expéditeur auteur nom remitente nombre remetente nome mittente autore afzender naam "
        "avsändare afsender avsender lähettäjä nadawca odesílatel feladó gönderen pengirim "
        "отправитель автор имя відправник 送信者 名前 发送者 發送者 보낸사람 이름"
    ),
    "text": _words(
        "text message body content fulltext messagetext messagebody contents tweet tweettext msg "
        "sms utterance comment post nachricht inhalt texte contenu mensaje texto mensagem "
        "messaggio testo bericht tekst meddelande besked melding viesti wiadomość treść zpráva "
        "üzenet mesaj pesan сообщение текст повідомлення メッセージ 本文 "
        "内容 內容 消息 訊息 메시지 내용"
    ),
    "time": [
        *_words("dateandtime datumzeit datumuhrzeit dateheure fechahora datahora 日時 일시 time"),
        *_words(
            "timestamp datetime createdat sentat createdutc timestampms created ts zeitstempel"
        ),
        *CLOCK_NAMES,
        *(name for name in DATE_NAMES if name != "data"),  # In English it is anything.
    ],
    "conversation": _words(
        "conversation conversationid chat chatname chatid thread threadid channel room"
    ),
    "own": _words("own isfromme fromme"),
    "address": _words("address"),
}
"""For each field of a message, the names that its column goes by, the likeliest first."""

_SEPARATORS = ",;\t|"
TITLE_ROWS = 50
_NOT_LETTERS = re.compile(r"[^\w\u0e00-\u0e7f]+|_+")


def plain(name: object) -> str:
    """Reduce a column's name to what is the same however it is spelled."""
    return _NOT_LETTERS.sub("", normalize("NFC", str(name)[:200]).casefold()) or str(name).strip()


def find_columns(header: Iterable[str], named: Mapping[str, str]) -> dict[str, str]:
    """Map each field of a message to its column, by the name in `named` or else a usual one.

    A field named as ``none`` is not read.
    """
    columns = {plain(column): column for column in reversed(list(header))}
    found = {field: columns[plain(name)] for field, name in named.items() if plain(name) in columns}
    for field, names in USUAL_NAMES.items():
        if field not in named:
            free = (columns[n] for n in names if n in columns and columns[n] not in found.values())
            if (column := next(free, None)) is not None:
                found[field] = column
    return found


def needed(named: Mapping[str, str]) -> list[str]:
    """Return the fields that a table must have columns for, given those that the user named."""
    fields = dict.fromkeys(["sender", "text", *named])
    return [field for field in fields if field == "text" or named.get(field) != "none"]


def has_messages(found: Mapping[str, str], named: Mapping[str, str]) -> bool:
    """Tell whether the columns that were found make a table of messages."""
    return "text" in found and ("sender" in found or named.get("sender") == "none")


def listed(names: Iterable[object], most: int = 30, *, width: int | None = 80) -> str:
    """Join names for an error message, cutting a long list and long names short."""
    shown = [str(name)[:width] for name in names]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


@dataclass(frozen=True)
class Layout:
    """How a delimited file is laid out.

    `skipped` counts the rows down to and with the header. `padded` says that a space follows each
    separator.
    """

    separator: str
    header: list[str]
    skipped: int
    padded: bool

    def rows(self, source: Source) -> Iterator[list[str]]:
        """Yield the rows under the header, each as wide as the header."""
        width = len(self.header)
        return (row + [""] * (width - len(row)) for _, row in self.numbered_rows(source))

    def numbered_rows(self, source: Source) -> Iterator[tuple[int, list[str]]]:
        """Yield the last line of each row under the header, and its cells, which may be too few."""
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
        last = ""
        lines = (last := text for text in source.lines())
        reader = csv.reader(
            lines, delimiter=self.separator, skipinitialspace=self.padded, strict=True
        )
        width, line, ragged = len(self.header), 0, False
        try:
            for row in islice(reader, self.skipped, None):
                line = reader.line_num
                if len(row) != width:
                    if any(map(str.strip, row[width:])):
                        raise source.refusal(
                            f"has more cells at line {line:,} than its header has",
                            f"put quotes around any text that holds {self.separator!r}",
                        )
                    if len(row) < width and any(map(str.strip, row)):
                        if not ragged and last[-1] not in "\r\n":
                            raise source.refusal(
                                f"is cut off in line {line:,}, which has too few cells",
                                "save it again, or remove that line",
                            )
                        ragged = True
                    row = row[:width]
                yield line, row
        except csv.Error:
            raise source.refusal(
                f"is cut off or has a stray quote after line {max(line, self.skipped):,}",
                "save it again as CSV",
            ) from None


def _rows(opening: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(opening.replace("\0", ""), newline=""), delimiter=separator)


def find_layout(opening: str, is_header: Callable[[list[str]], bool]) -> Layout | None:
    """Find the first row, under any titles and with any separator, that `is_header` accepts."""
    layouts = []
    for separator in _SEPARATORS:
        for place, row in enumerate(islice(_rows(opening, separator), TITLE_ROWS), 1):
            if len(row) > 1 and is_header(header := [cell.strip().strip('"') for cell in row]):
                padded = all(cell.startswith(" ") for cell in row[1:])
                layouts.append(Layout(separator, header, place, padded))
                break
    return min(layouts, key=lambda layout: (layout.skipped, -len(layout.header)), default=None)


def message_layout(opening: str, named: Mapping[str, str]) -> Layout | None:
    """Find the header of a table of messages."""
    return find_layout(opening, lambda row: has_messages(find_columns(row, named), named))


def likely_header(opening: str) -> list[str]:
    """Return the first row that looks like names of columns: short, different, and over a table."""
    layout = find_layout(
        opening,
        lambda row: len({*row} - {""}) == sum(map(bool, row)) > 1 and max(map(len, row)) < 40,
    )
    if not layout:
        return []
    rows = islice(_rows(opening, layout.separator), layout.skipped, layout.skipped + 10)
    widths = [len(row) for row in rows if row]
    return layout.header if widths.count(len(layout.header)) > 0.7 * len(widths) else []
