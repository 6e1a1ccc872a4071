"""Messages, and a reader for each export format."""

from textkin.messages.errors import ReadingProblem, UnknownSender, UnreadableInput
from textkin.messages.frames import from_frame, to_columns
from textkin.messages.labels import read_labels
from textkin.messages.message import Message, in_time_order
from textkin.messages.period import Period
from textkin.messages.reading import read, stream
from textkin.messages.senders import find_sender, own_messages
from textkin.messages.summary import Summary

__all__ = [
    "Message",
    "Period",
    "ReadingProblem",
    "Summary",
    "UnknownSender",
    "UnreadableInput",
    "find_sender",
    "from_frame",
    "in_time_order",
    "own_messages",
    "read",
    "read_labels",
    "stream",
    "to_columns",
]
