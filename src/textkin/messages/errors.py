"""What can go wrong in reading."""

from collections.abc import Iterable, Mapping, Sequence

from textkin.errors import Remedy, TextkinError


class ReadingProblem(TextkinError):
    """Something amiss with an input, whether it stops the reading or is only noted.

    Where an answer from the user would settle it, `choices` holds the possible answers for each
    setting, such as ``{"date_order": ["dmy", "mdy"]}``.
    """

    def __init__(
        self,
        cause: str,
        *remedies: str | Remedy,
        choices: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        super().__init__(cause, *remedies)
        self.choices = {setting: list(answers) for setting, answers in (choices or {}).items()}


class UnreadableInput(ReadingProblem, ValueError):
    """A file is empty, cut off, past a limit, or in no format that textkin reads."""


class UnknownSender(ReadingProblem, ValueError):
    """A name fits no sender or several, or is needed and was not given."""

    def __init__(
        self,
        cause: str,
        *remedies: str | Remedy,
        senders: Iterable[str] = (),
        setting: str | None = None,
    ) -> None:
        self.senders = list(senders)
        super().__init__(cause, *remedies, choices={setting: self.senders} if setting else None)


def column_setting(field: str) -> str:
    """Return the setting that names a table's column for a field of a message."""
    return f'columns["{field}"]'


def unknown_date_order(cause: str) -> UnreadableInput:
    """Make the error for dates that can be read both ways round."""
    remedy = Remedy("say which comes first, as dmy or mdy", "date_order")
    return UnreadableInput(cause, remedy, choices={"date_order": ["dmy", "mdy"]})
