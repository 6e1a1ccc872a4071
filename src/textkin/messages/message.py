"""The record that every reader produces."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import repeat
from operator import attrgetter
from typing import Any, NamedTuple


class Message(NamedTuple):
    """One thing that a person typed, unchanged.

    `time` is in UTC where the export gives an instant, and has no zone where it gives a wall
    clock. `own` says whether the export's owner wrote it, and is None where the export does not
    tell. `address` is the other party's number or sender id in SMS and iMessage.
    """

    sender: str
    text: str
    time: datetime | None = None
    conversation: str | None = None
    own: bool | None = None
    address: str | None = None


UNNAMED_OWNER = "Me"
"""The sender of the owner's messages, in an export that does not name its owner."""


def from_columns(*columns: Iterable[Any]) -> Iterator[Message]:
    """Build messages from one iterable for each field, with no Python call for each row."""
    return map(tuple.__new__, repeat(Message), zip(*columns, strict=False))


def in_time_order(messages: Iterable[Message]) -> list[Message]:
    """Sort messages from the oldest, keeping the order of those with equal times.

    A time with no zone is ranked as if it were UTC. A message with no time stays just after the
    one before it.
    """
    listed = list(messages)
    try:
        return sorted(listed, key=attrgetter("time"))
    except TypeError:  # Times are missing, or only some have a zone.
        last = datetime.min.replace(tzinfo=UTC)

    def rank(message: Message) -> datetime:
        nonlocal last
        if time := message.time:
            last = time if time.tzinfo else time.replace(tzinfo=UTC)
        return last

    return sorted(listed, key=rank)
