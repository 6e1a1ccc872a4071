"""What can go wrong in reading."""

from collections.abc import Iterable

from textkin.errors import Remedy, TextkinError


class UnreadableInput(TextkinError, ValueError):
    """A file is empty, cut off, past a limit, or in no format that textkin reads."""


class UnknownSender(TextkinError, ValueError):
    """A name fits no sender or several, or is needed and was not given."""

    def __init__(self, cause: str, *remedies: str | Remedy, senders: Iterable[str] = ()) -> None:
        super().__init__(cause, *remedies)
        self.senders = list(senders)
