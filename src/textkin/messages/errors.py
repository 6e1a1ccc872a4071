"""What can go wrong in reading."""

from textkin.errors import TextkinError


class UnreadableInput(TextkinError, ValueError):
    """A file is empty, cut off, past a limit, or in no format that textkin reads."""


class UnknownSender(TextkinError, ValueError):
    """A name fits no sender or several, or is needed and was not given."""
