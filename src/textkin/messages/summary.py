"""What a reading took in, and what it left out."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from textkin.messages.errors import ReadingProblem
from textkin.plurals import counted

# The kinds of record that are left out.
AUTOMATIC = "bot or channel post"
CALL = "call"
DELETED = "deleted message"
DRAFT = "draft"
EMPTY = "empty message"
EVENT = "event"
FORWARD = "forward or repost"
LOCATION = "location"
MEDIA = "attachment"
NO_SENDER = "row with no sender"
NO_TIME = "message with no time"
NOTICE = "notice"
OTHER_TIME = "message outside the period"
OTHER_FILE = "other file"
POLL = "poll"
REACTION = "reaction"
REPEAT = "repeat from an overlapping export"
REVISION = "text since edited"
UNSAVED = "unsaved message"
UNSUPPORTED = "unsupported record"

_PLURALS = {
    FORWARD: "forwards or reposts",
    NO_SENDER: "rows with no sender",
    NO_TIME: "messages with no time",
    OTHER_TIME: "messages outside the period",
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
    skipped: list[ReadingProblem] = field(default_factory=list)
    """Why each file that may have held messages was not read."""
    remarks: list[ReadingProblem] = field(default_factory=list)
    """What was doubtful in the files that were read."""
    namesakes: dict[str, str] = field(default_factory=dict)
    """An owner's name, under the numbered name that the first other person with it is given."""

    @property
    def notes(self) -> list[str]:
        """The skipped files and the remarks as sentences, for a shell that has no settings."""
        return self._notes(lambda _: None)

    @property
    def choices(self) -> dict[str, list[str]]:
        """The settings that would let more be read, each with its possible answers."""
        problems = reversed([*self.skipped, *self.remarks])
        return {setting: answers for one in problems for setting, answers in one.choices.items()}

    def _notes(self, name: Callable[[str], str | None]) -> list[str]:
        skipped = [f"Skipped: {problem.sentence(name)}" for problem in self.skipped]
        return skipped + [problem.sentence(name) for problem in self.remarks]

    def omissions(self) -> str:
        """List what was left out, the commonest kind first."""
        return ", ".join(_counted(n, kind) for kind, n in self.left_out.most_common() if n)

    def __str__(self) -> str:
        return self.text(lambda setting: f"{setting}=")

    def text(self, name: Callable[[str], str | None]) -> str:
        """Return the summary for a shell that calls each setting `name(setting)`."""
        formats = ", ".join(
            f"{name} {count:,}" if len(self.read) > 1 else name for name, count in self.read.items()
        )
        messages = _counted(self.read.total(), "message")
        senders = f" from {len(self.senders):,} senders" if len(self.senders) > 1 else ""
        lines = [f"Read {messages}{senders} ({formats})."]
        if omissions := self.omissions():
            lines.append(f"Left out: {omissions}.")
        notes = self._notes(name)
        lines += notes[:_NOTES_SHOWN]
        if len(notes) > _NOTES_SHOWN:
            lines.append(f"And {_counted(len(notes) - _NOTES_SHOWN, 'more note')}.")
        return "\n".join(lines)
