"""What a reader may consult and record while it reads a file."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, TypeVar

from textkin.messages import limits
from textkin.messages.errors import ReadingProblem, UnreadableInput, column_setting
from textkin.messages.message import UNNAMED_OWNER, Message
from textkin.messages.source import Source
from textkin.messages.summary import EMPTY, Summary
from textkin.messages.times import DateOrder

Result = TypeVar("Result")


class Names:
    """Gives each id one name of its own: the first that it is seen with, numbered if taken."""

    def __init__(self) -> None:
        self.given: dict[Hashable, str] = {}
        self.numbered: list[str] = []
        self._taken: set[str] = set()
        self._uses: Counter[str] = Counter()

    def __call__(self, key: Hashable, name: str) -> str:
        """Return the name of the id `key`, which the export displays as `name`."""
        if key not in self.given:
            unique = name
            while unique in self._taken:
                self._uses[name] += 1
                unique = f"{name} ({self._uses[name] + 1})"
            if unique != name:
                self.numbered.append(unique)
            self._taken.add(unique)
            self.given[key] = unique
        return self.given[key]


class Companions:
    """Files with no messages that name an export's owner, people or chats."""

    def __init__(self) -> None:
        self._under: dict[tuple[str, tuple[str, ...]], list[Source]] = defaultdict(list)

    def add(self, kind: str, source: Source) -> None:
        """Record a file under every folder that holds it."""
        parts = source.path.parts
        for depth in range(len(parts)):
            self._under[kind, parts[:depth]].append(source)

    def beside(self, source: Source, kind: str) -> list[Source]:
        """Return the files of a kind in or under the folder of `source`."""
        return self._under.get((kind, source.path.parts[:-1]), [])

    def nearest(self, source: Source, kind: str) -> list[Source]:
        """Return the files of a kind that share the most folders with `source`.

        They may be in another input, because a large export comes as several zips.
        """
        parts = source.path.parts
        for depth in reversed(range(len(parts))):
            if found := self._under.get((kind, parts[:depth])):
                return found
        return []


@dataclass(eq=False)
class Context:
    """The options and records of one format's reader. Ids are not comparable across formats."""

    summary: Summary
    companions: Companions = field(default_factory=Companions)
    columns: Mapping[str, str] = field(default_factory=dict)
    date_order: DateOrder | None = None
    owner_apart: bool = True
    sources: Sequence[Source] = ()
    people: Names = field(default_factory=Names)
    chats: Names = field(default_factory=Names)
    _results: dict[Hashable, Any] = field(default_factory=dict)

    def once(self, function: Callable[..., Result], *arguments: Hashable) -> Result:
        """Call a function only the first time, for what all of an export's files share."""
        if (key := (function, *arguments)) not in self._results:
            self._results[key] = function(*arguments)
        result: Result = self._results[key]
        return result

    def leave_out(self, kind: str, count: int = 1) -> None:
        """Count records that hold nothing typed."""
        if count:
            self.summary.left_out[kind] += count

    def without(
        self, not_typed: Callable[[Message], str | None], messages: Iterable[Message]
    ) -> list[Message]:
        """Leave out the messages for which `not_typed` names a kind of record."""
        kept = []
        for message in messages:
            if kind := not_typed(message):
                self.leave_out(kind)
            else:
                kept.append(message)
        return kept

    def note(self, source: Source, remark: str, *remedies: str) -> None:
        """Add a remark that starts with the file's name to the summary."""
        self.summary.remarks.append(ReadingProblem(f"{source.path} {remark}", *remedies))

    @contextmanager
    def skipping(self) -> Iterator[None]:
        """Note an unreadable file and go on to the next, unless it only needs its times settled."""
        try:
            yield
        except UnreadableInput as error:
            if "date_order" in error.choices or column_setting("time") in error.choices:
                raise
            self.summary.skipped.append(error)

    def typed(self, messages: list[Message], name: object) -> list[Message]:
        """Leave out blank messages, and refuse the input `name` for one past the limit."""
        texts = list(map(itemgetter(1), messages))
        if not all(texts) or any(map(str.isspace, texts)):
            messages = [message for message in messages if message.text and message.text.strip()]
            self.leave_out(EMPTY, len(texts) - len(messages))
        if max(map(len, filter(None, texts)), default=0) > limits.MESSAGE_CHARACTERS:
            raise self.too_long(name)
        return messages

    @staticmethod
    def too_long(name: object) -> UnreadableInput:
        """Make the error for a message past the limit on length."""
        return UnreadableInput(
            f"{name} has a message longer than the limit of {limits.MESSAGE_CHARACTERS:,} "
            "characters",
            "remove it, or split it up",
        )

    def owner(self, key: Hashable = UNNAMED_OWNER, name: str | None = None) -> str:
        """Return the sender of the owner's messages. Call this before naming anyone else.

        The owner keeps their name, and a namesake is numbered unless `owner_apart` is off.
        """
        if name and not self.owner_apart:
            return self.people.given.setdefault(key, name)
        if name:
            self.summary.namesakes[f"{name} (2)"] = name
        return self.people(key, name or UNNAMED_OWNER)
