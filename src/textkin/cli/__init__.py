"""The ``textkin`` command: thin shells over the library.

Commands import the library inside their bodies, so that ``--help`` starts without NumPy.
"""

import atexit
import gc
import os
import sys

from textkin.cli.app import app
from textkin.cli.inputs import flag
from textkin.cli.output import note
from textkin.errors import TextkinError
from textkin.files import sweep


def main() -> None:
    """Run a command, and turn what the user can put right into one sentence."""
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    # Messages make millions of objects and no cycles, so frequent collections only cost time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    try:
        try:
            sweep()
            app(prog_name="textkin")
        finally:
            sys.stdout.flush()
    except TextkinError as error:
        note(error.sentence(flag))
    except MemoryError:
        note("Out of memory: give fewer inputs at once, or use a machine with more.")
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            place = f"{error.filename}: " if error.filename else ""
            remedy = "check the path, its permissions and free space"
            note(f"{place}{error.strerror or error}: {remedy}.")
        # What could not be printed would be tried again on exit, and fail aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
