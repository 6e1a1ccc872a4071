"""The line that starts each record, whose shape depends on the phone and its language."""

import re
from dataclasses import dataclass
from typing import Literal

from textkin.messages.months import month_in

MARKS = "\u200e\u200f"
SPACES = " \xa0\u202f\u2009"

_PLAIN_SPACES = str.maketrans(SPACES, " " * len(SPACES))
_FIELD = r"[HR]?\d{1,4}"
_SEPARATOR = rf"[{MARKS}]?[-/.] ?"
_NUMBERS = rf"{_FIELD}{_SEPARATOR}\d{{1,2}}{_SEPARATOR}{_FIELD}"
_MONTH = r"[^\W\d][^\s\d,:\]-]{1,15}"
# Old Android phones name the month, and drop the year where it is that of the export.
_NAMED = (
    rf"(?:{_MONTH}, )?(?:\d{{4}}\.? )?"
    rf"(?:\d\d?\.?[ -](?:de )?{_MONTH}|(?<![^\s\[{MARKS}]){_MONTH} \d\d?)"
    r"(?:(?:,? (?:de )?|-)\d{4})?(?![\d:]|\.\d)"
)
_DATE = rf"(?P<date>{_NUMBERS}|(?P<named>{_NAMED}))"
_CLOCK = r"(?P<clock>\d{1,2}[:.]\d\d(?:[:.]\d\d)?)"
_WORDS = r"[^-\d\r\n\]:]"
_JOINT = rf"(?P<joint>{_WORDS}{{1,16}}?)"
_PERIOD = r'(?P<period>[^-\d\r\n\]:,;|"\t]{0,24}?)'
_SHAPES = [
    rf"(?P<opener>\[)[{MARKS}]?{_DATE}{_JOINT}{_CLOCK}{_PERIOD}(?P<closer>\]:? )",
    rf"(?P<opener>)(?=\d+\. \d){_DATE}{_JOINT}{_CLOCK}(?<=:\d\d:\d\d)(?P<period>)(?P<closer> )"
    r"(?![-–] |[APap]\.?.?[Mm]\b)",
    rf"(?P<opener>){_DATE}{_JOINT}{_CLOCK}{_PERIOD}(?P<closer> [-–] )",
    rf"(?P<opener>\[?)(?P<lead>{_WORDS}{{0,8}}?){_CLOCK}{_JOINT}{_DATE}(?P<closer>\] | [-–] )",
    rf"(?P<opener>){_DATE}{_JOINT}{_CLOCK}(?P<period>.?[APap]\.?.?[Mm]\.?|)(?P<closer>: )",
]
HEADER_MARKS = f"{MARKS}\ufeff"
_MARK, _NO_MARK = f"[{HEADER_MARKS}]?+", f"(?![{MARKS}])"
_LEADING_LINES = 5
_WEB_HEADER = r"\[\d\d?/\d\d?/\d\d, \d\d?:\d\d:\d\d [AP]M\] "
_IRC_LINE = (
    r"(?m)^[^<\n]{0,25}\d[:.]\d\d[^\w<\n]{1,4}(?:[AP]M\W+)?(?:<[ @+%~&]?[^\s<>]+>\s|\*+ |-!- )"
)


@dataclass(frozen=True)
class Shape:
    """One file's header, and the kind of device that wrote it.

    `splitter` matches a line end and a header. Its groups are the date and the clock in the file's
    order, and then the sender and the body. A clock with seconds has a second group, from the
    seconds on. The first group includes the mark that precedes an iPhone's media records.

    The body is taken up to a line end, and only if it does not start or end as the app's words can.
    The rest of a record is left between the matches, so a record with no rest needs no close look.
    """

    splitter: re.Pattern[str]
    unmarked_splitter: re.Pattern[str]
    """The same and a little faster, for a text with no marks in it."""
    line_end: str
    date_group: int
    device: Literal["android", "iphone", "web"]


def first_header(opening: str) -> re.Match[str] | None:
    """Find the header on one of the first lines of a text."""
    lines = re.split(r"[\r\n]+", opening[:4000].lstrip(), maxsplit=_LEADING_LINES)
    for line in lines[:_LEADING_LINES]:
        line = line[:200].lstrip(f"\ufeff{MARKS}").translate(_PLAIN_SPACES)
        if re.match(r'[^{<"\d]{0,24}\d', line):
            for shape in _SHAPES:
                header = re.match(shape, line)
                if header and (not header["named"] or month_in(header["named"])):
                    return header
    return None


def is_irc(opening: str) -> bool:
    """Tell whether most lines go on from their time as IRC's do, with ``<name>`` or a star."""
    lines = opening[:4000]
    return 2 * len(re.findall(_IRC_LINE, lines)) > len(re.findall(r"(?m)^.{0,25}\d[:.]\d\d", lines))


def _literal(text: str) -> str:
    return "".join(
        f"[{SPACES}]" if c == " " else "[-–]" if c == "–" else re.escape(c) for c in text
    )


def _words(text: str, most: int) -> str:
    """Match punctuation as it stands, and words loosely, since they change with the hour."""
    return f"{_WORDS}{{1,{most}}}" if any(map(str.isalpha, text)) else _literal(text)


def _numbers(date: str, digit: str) -> str:
    def widths(found: re.Match[str]) -> str:
        if not found[2]:
            return _literal(found[0])
        return digit * 4 if len(found[2]) == 4 else f"{'[HR]' * len(found[1])}{digit}{{1,2}}+"

    return re.sub(r"([HR]?)(\d+)|.", widths, date)


def _is_web(opening: str) -> bool:
    """Know the Web export by its opening sentence, which has no header, or by its notices."""
    sentence = r"[^\[\d\r\n]{25,}[\r\n]+(?:[^\[\r\n][^\r\n]*[\r\n]+)?"
    signs = rf"\A\s*{sentence}{_WEB_HEADER}|^{_WEB_HEADER}(?:- |[^:\n]+: <\w+ omitted> )"
    text = opening.translate(_PLAIN_SPACES)
    return ": \u200e" not in text and re.search(signs, text, re.MULTILINE) is not None


def shape_of(opening: str) -> Shape:
    """Build the pattern of the first header's shape alone, so that pasted ones stay text."""
    header = first_header(opening)
    assert header, "the file was recognised by its header"
    part = header.groupdict()
    digit = "[0-9]" if part["clock"].isascii() else r"\d"
    date = _NAMED.replace(" ", r"[^\S\n]").replace(r"[[^\S\n]-]", r"[\s-]")
    date = date if part["named"] else _numbers(part["date"], digit)
    _, colon, *seconds = re.split(r"\d+", part["clock"])[:-1]
    clock = f"{digit}{{1,2}}+{re.escape(colon)}{digit * 2}"
    clock += "".join(f")({re.escape(separator)}{digit * 2}" for separator in seconds)
    opener = _MARK + (r"\[" if part["opener"] else "")
    opener += f"[{MARKS}]?+" if re.search(rf"\[[{MARKS}]", opening) else ""
    joint = _words(part["joint"], 16)
    if "lead" in part:
        stamp = f"({opener}{_words(part['lead'], 8)}{clock}{joint})({date})"
    else:
        stamp = f"({opener}{date})({joint}{clock}{_words(part['period'], 24)})"
    web = bool(re.fullmatch(_WEB_HEADER, header[0])) and _is_web(opening[:8000])
    # An iPhone ends records with CRLF and typed lines with LF, unless the file was converted.
    crlf = opening.count("\r\n")
    strict = part["opener"] and not web and crlf and opening.count("\n[") <= 50 * crlf
    end = "\r\n" if strict else "\n"
    closer = _literal(part["closer"][:-1].replace("-", "–"))
    # A class of one character is the fastest. The next header's clock ends a name that runs on.
    name, line = "[^:]" if colon == ":" else r"[^:\n]", "[^\r]" if strict else "."
    plain = rf"(?: ({name}*+): {_NO_MARK}({line}*+)(?<![>):\s])|(?=[{SPACES}]))"
    pattern = end + stamp + closer + plain
    splitters = re.compile(pattern), re.compile(pattern.replace(_MARK, "").replace(_NO_MARK, ""))
    android = part["closer"].strip() in ("-", "–")
    device: Literal["android", "iphone", "web"] = (
        "web" if web else "android" if android else "iphone"
    )
    return Shape(*splitters, end, 1 + len(seconds) if "lead" in part else 0, device)
