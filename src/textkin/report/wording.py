"""The small pieces from which the report's sentences are made."""

from collections.abc import Iterable
from datetime import date

OPEN, CLOSE = "\u2068", "\u2069"
"""Unicode's isolates, which keep a right-to-left name from reordering the sentence around it."""

_MONTHS = "January February March April May June July August September October November December"


def plain(text: str) -> str:
    """Take the isolates out of a text."""
    return text.replace(OPEN, "").replace(CLOSE, "")


def isolated(text: str) -> str:
    """Mark a name or word as someone else's text."""
    return f"{OPEN}{plain(text)}{CLOSE}"


def quoted(text: str) -> str:
    """Put someone's words in quotation marks; an emoji needs none."""
    return f"“{isolated(text)}”" if any(map(str.isalnum, text)) else isolated(text)


def listed(items: Iterable[str]) -> str:
    """Return "a, b and c"."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def percent(share: float) -> str:
    """Return a share that reads 0% only for none, and 100% only for all."""
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def month(when: date) -> str:
    """Return "March 2024", whatever the locale."""
    return f"{_MONTHS.split()[when.month - 1]} {when.year}"


def day(when: date) -> str:
    """Return "9 March 2024"."""
    return f"{when.day} {month(when)}"
