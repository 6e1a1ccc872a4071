"""Telling a sender's name from the start of a notice, and spelling it one way."""

import re

from textkin.messages.context import Names
from textkin.messages.memo import Memo
from textkin.messages.whatsapp import wording
from textkin.messages.whatsapp.headers import MARKS, SPACES

_DIRECTIONS = f"{MARKS}\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_SPELLING = str.maketrans(SPACES, " " * len(SPACES), _DIRECTIONS)
_ZERO_WIDTH = "\u200b\u200c\u200d\u2060\ufeff"
_QUOTED = re.compile(r'"[^"]*"|[“„][^“”]*[“”]|”[^”]*”|«[^»]*»|»[^«]*«|「[^」]*」')
_QUOTE = re.compile('["“”„«»「」]')
# After a digit a straight quote is inches, and within a spaced script's word an abbreviation.
_OPENER = re.compile('(?:(?<![0-9A-Za-z\xc0-\u1fff])["”]|[“„«»「]).')
_NAMELESS = "No name"


class Senders:
    """One file's senders, by how its headers spell them."""

    def __init__(self) -> None:
        self._nameless = Names()
        self._people: set[str] = set()
        self.names = Memo(self._name)
        self.uncertain: set[str] = set()
        """The spellings whose records need a close look: a bot's, or the start of a quotation."""

    def _name(self, raw: str | None) -> str | None:
        if raw is None:
            return None
        name = raw.translate(_SPELLING).strip(f" \t{_ZERO_WIDTH}")
        if name in wording.BOTS or "\n" in raw or _OPENER.search(_QUOTED.sub("", raw[:1000])):
            self.uncertain.add(raw)
        return name or self._nameless(raw, _NAMELESS)

    def sender(self, raw: str, body: str) -> str | None:
        """Return the name, or None where the colon is inside a quotation that the body closes."""
        name: str = self.names[raw]
        if raw in self.uncertain and name not in wording.BOTS:
            if len(_QUOTE.findall(body)) % 2 and raw not in self._people:
                return None
            self._people.add(raw)
        return name
