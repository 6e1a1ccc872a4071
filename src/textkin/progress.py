"""How long work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with the stage's name, the units done so far and their total, if that is known."""


def silent(stage: str, done: int, total: int | None) -> None:
    """Ignore progress."""
