"""The record that every reader produces."""

from datetime import datetime
from typing import NamedTuple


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
