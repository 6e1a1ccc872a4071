"""What a reading took in, and what it left out."""

from collections import Counter
from dataclasses import dataclass, field

from textkin.plurals import counted

# The kinds of record that are left out.
AUTOMATIC = "bot or channel post"
CALL = "call"
DELETED = "deleted message"
DRAFT = "draft"
EMPTY = "empty message"
FORWARD = "forward or repost"
LOCATION = "location"
MEDIA = "attachment"
NO_SENDER = "row with no sender"
NOTICE = "notice"
OTHER_FILE = "other file"
POLL = "poll"
REACTION = "reaction"
REPEAT = "repeat from an overlapping export"
REVISION = "text since edited"
UNSUPPORTED = "unsupported record"

_PLURALS = {
    FORWARD: "forwards or reposts",
    NO_SENDER: "rows with no sender",
    REPEAT: "repeats from overlapping exports",
    REVISION: "texts since edited",
}
_NOTES_SHOWN = 8


def _counted(count: int, kind: str) -> str:
    return counted(count, kind, _PLURALS.get(kind))


@dataclass
class Summary:
    """Filled in as messages are read: messages by format, and what was left out by kind."""

    read: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    senders: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    namesakes: dict[str, str] = field(default_factory=dict)
    """An owner's name, under the numbered name that the first other person with it is given."""

    def omissions(self) -> str:
        """List what was left out, the commonest kind first."""
        return ", ".join(_counted(n, kind) for kind, n in self.left_out.most_common() if n)

    def __str__(self) -> str:
        formats = ", ".join(
            f"{name} {count:,}" if len(self.read) > 1 else name for name, count in self.read.items()
        )
        messages = _counted(self.read.total(), "message")
        senders = f" from {len(self.senders):,} senders" if len(self.senders) > 1 else ""
        lines = [f"Read {messages}{senders} ({formats})."]
        if omissions := self.omissions():
            lines.append(f"Left out: {omissions}.")
        lines += self.notes[:_NOTES_SHOWN]
        if len(self.notes) > _NOTES_SHOWN:
            lines.append(f"And {_counted(len(self.notes) - _NOTES_SHOWN, 'more note')}.")
        return "\n".join(lines)
