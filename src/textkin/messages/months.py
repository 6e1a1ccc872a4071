"""The names of the months."""

import re

from textkin.messages.times import MONTHS


def month_in(text: str) -> int | None:
    """Return the month that a date in lower case names."""
    return next((MONTHS[w] for w in re.findall(r"[^\W\d]+", text) if w in MONTHS), None)
