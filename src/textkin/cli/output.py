"""Results on standard output; notes and progress on standard error."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from textkin.progress import Progress, silent

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029]")


def escaped(json_text: str) -> str:
    """Escape what JSON allows bare, but a terminal obeys or many tools end a line at."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", json_text)


def printable(text: str) -> str:
    """Replace control characters, with which a name or message could steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def say(text: str) -> None:
    """Print a line of the result."""
    sys.stdout.write(printable(text) + "\n")


def note(text: str) -> None:
    """Print a line that is not part of the result."""
    sys.stderr.write(printable(text) + "\n")


def print_json(value: Any) -> None:
    """Print one line of JSON, at once."""
    sys.stdout.write(escaped(json.dumps(value, ensure_ascii=False, allow_nan=False)) + "\n")
    sys.stdout.flush()


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print aligned columns, the first to the left and the others to the right."""
    from rich.cells import cell_len

    lines = [header, *rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)]
        rest = (gap + cell for gap, cell in zip(gaps[1:], line[1:], strict=True))
        say("  ".join([line[0] + gaps[0], *rest]).rstrip())


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show the current stage on a terminal, and nothing in a pipe or log."""
    if not sys.stderr.isatty():
        yield silent
        return
    from rich import console, progress

    with progress.Progress(
        console=console.Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        tasks: dict[str, progress.TaskID] = {}

        def show(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                for task in tasks.values():
                    bar.remove_task(task)
                tasks.clear()
                tasks[stage] = bar.add_task(stage, total=total)
            bar.update(tasks[stage], completed=done, total=total)

        yield show
