"""The errors that every part shares.

An error's text is one sentence for the user: the file, the cause and the remedy. It never
holds message text.
"""

from importlib import import_module
from types import ModuleType


class TextkinError(Exception):
    """Anything that the user, and not the program, has to put right."""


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
            f"This needs {module.partition('.')[0]}, which is not installed: "
            f'run pip install ".[{extra}]" in your textkin checkout.'
        ) from error
