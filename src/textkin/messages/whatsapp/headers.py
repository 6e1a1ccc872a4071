"""The line that starts each record, whose shape depends on the phone and its language."""

import re
from dataclasses import dataclass

MARKS = "\u200e\u200f"

_SPACES = " \xa0\u202f\u2009"
_FIELD = r"[HR]?\d{1,4}"
_SEPARATOR = rf"[{MARKS}]?[-/.][{_SPACES}]?"
_DATE = rf"(?P<date>{_FIELD}{_SEPARATOR}\d{{1,2}}{_SEPARATOR}{_FIELD})"
_CLOCK = r"(?P<clock>\d{1,2}[:.]\d\d(?:[:.]\d\d)?)"
_WORDS = r"[^-\d\r\n\]:]"
_JOINT = rf"(?P<joint>{_WORDS}{{1,16}}?)"
_PERIOD = r'(?P<period>[^-\d\r\n\]:,;|"\t]{0,24}?)'
_SHAPES = [
    rf"(?P<opener>\[)[{MARKS}]?{_DATE}{_JOINT}{_CLOCK}{_PERIOD}(?P<closer>\]:? )",
    rf"(?P<opener>\[?)(?P<lead>{_WORDS}{{0,8}}?){_CLOCK}{_JOINT}{_DATE}(?P<closer>\] | [-–] )",
    rf"(?P<opener>)(?=\d+\. ){_DATE}{_JOINT}{_CLOCK}(?<=:\d\d:\d\d)(?P<period>)(?P<closer> )"
    r"(?![-–] |[APap]\.?.?[Mm]\b)",
    rf"(?P<opener>){_DATE}{_JOINT}{_CLOCK}{_PERIOD}(?P<closer> [-–] )",
    rf"(?P<opener>){_DATE}{_JOINT}{_CLOCK}(?P<period>.?[APap]\.?.?[Mm]\.?|)(?P<closer>: )",
]
_LEADING_LINES = 5
# A name runs to the first colon that has a space after it.
_SENDER = r"(?:([^:\n]*+(?:|:[^\n]*?)): |)"


@dataclass(frozen=True)
class Shape:
    """One file's header.

    `splitter` matches a line end and a header. Its groups are the date and the clock in the file's
    order, and then the sender. A clock with seconds has a second group, from the seconds on. The
    first group includes the mark that precedes an iPhone's media records.
    """

    splitter: re.Pattern[str]
    line_end: str
    date_group: int
    android: bool


def first_header(opening: str) -> re.Match[str] | None:
    """Find the header on one of the first lines of a text."""
    lines = re.split(r"[\r\n]+", opening[:4000].lstrip(), maxsplit=_LEADING_LINES)
    for line in lines[:_LEADING_LINES]:
        line = line.lstrip(f"\ufeff{MARKS}")
        if re.match(r'[^{<"\d]{0,9}\d', line):
            for shape in _SHAPES:
                if header := re.match(shape, line):
                    return header
    return None


def _literal(text: str) -> str:
    return "".join(f"[{_SPACES}]" if c in _SPACES[1:] else re.escape(c) for c in text)


def _words(text: str, most: int) -> str:
    """Match punctuation as it stands, and words loosely, since they change with the hour."""
    return f"{_WORDS}{{1,{most}}}" if any(map(str.isalpha, text)) else _literal(text)


def shape_of(opening: str) -> Shape:
    """Build the pattern of the first header's shape alone, so that pasted ones stay text."""
    header = first_header(opening)
    assert header, "the file was recognised by its header"
    part = header.groupdict()
    digit = "[0-9]" if part["clock"].isascii() else r"\d"

    def numbers(text: str) -> str:
        def widths(found: re.Match[str]) -> str:
            if not found[2]:
                return _literal(found[0])
            return digit * 4 if len(found[2]) == 4 else f"{'[HR]' * len(found[1])}{digit}{{1,2}}+"

        return re.sub(r"([HR]?)(\d+)|.", widths, text)

    date = numbers(part["date"])
    _, colon, *seconds = re.split(r"\d+", part["clock"])[:-1]
    clock = f"{digit}{{1,2}}+{re.escape(colon)}{digit * 2}"
    clock += "".join(f")({re.escape(separator)}{digit * 2}" for separator in seconds)
    opener = f"[{MARKS}\ufeff]?+" + (rf"\[[{MARKS}]?+" if part["opener"] else "")
    joint, closer = (
        _words(part["joint"], 16),
        re.sub("[-–]", "[-–]", part["closer"].replace("]", r"\]")),
    )
    if "lead" in part:
        stamp = f"({opener}{_words(part['lead'], 8)}{clock}{joint})({date})"
    else:
        stamp = f"({opener}{date})({joint}{clock}{_words(part['period'], 24)})"
    # An iPhone ends records with CRLF and typed lines with LF, unless the file was converted.
    crlf = opening.count("\r\n")
    strict = part["opener"] and crlf and opening.count("\n[") <= 50 * crlf
    line_end = "\r\n" if strict else "\n"
    splitter = re.compile(line_end + stamp + closer + _SENDER)
    date_group = 1 + len(seconds) if "lead" in part else 0
    return Shape(splitter, line_end, date_group, android=part["closer"].strip() in ("-", "–"))
