"""The errors that every part shares.

An error is a cause and its remedies, which each shell joins into one sentence in its own terms.
It never holds message text.
"""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import NamedTuple


class Remedy(NamedTuple):
    """Something to do, such as "name the column", and the `setting` that does it, if any.

    A setting goes by its Python name, such as ``date_order``.
    """

    action: str
    setting: str | None = None


class TextkinError(Exception):
    """Anything that the user, and not the program, has to put right.

    `cause` says what is wrong, and each of `remedies` is one way out.
    """

    def __init__(self, cause: str, *remedies: str | Remedy) -> None:
        super().__init__(cause, *remedies)
        self.cause = cause
        self.remedies = [Remedy(way) if isinstance(way, str) else way for way in remedies]

    def __str__(self) -> str:
        return self.sentence(lambda setting: f"{setting}=")

    def sentence(self, name: Callable[[str], str | None]) -> str:
        """Return the error for a shell that calls each setting `name(setting)`.

        A remedy whose setting the shell lacks, which it says with None, is left out.
        """
        ways = [
            f"{action} ({named})" if setting else action
            for action, setting in self.remedies
            if not setting or (named := name(setting))
        ]
        return f"{self.cause}: {', or '.join(ways)}." if ways else f"{self.cause.rstrip('.')}."


class InvalidValue(TextkinError, ValueError):
    """An argument or option is out of range or of the wrong shape."""


class TooLittleText(TextkinError, ValueError):
    """There are too few senders, messages or words for a meaningful answer."""


class DamagedFile(TextkinError):
    """A saved file is cut off, altered, of another kind or from a newer textkin."""


class ModelMismatch(TextkinError, ValueError):
    """Two things made with different models or lexicons were brought together."""


class MissingExtra(TextkinError, ImportError):
    """An optional dependency is not installed."""


def import_extra(module: str, *, extra: str) -> ModuleType:
    """Import an optional dependency, or say which command installs it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtra(
            f"This needs {module.partition('.')[0]}, which is not installed",
            f'run pip install ".[{extra}]" in your textkin checkout',
        ) from error
