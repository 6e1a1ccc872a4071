"""Join the worker's JavaScript to a `Visit`: calls and answers as JSON, and language tables."""

import gc
import json
import time
from collections.abc import Callable
from importlib import invalidate_caches
from operator import attrgetter
from pathlib import Path
from typing import Any

from textkin.app.chat import TooLarge, questions
from textkin.app.visit import Visit
from textkin.errors import TextkinError

_PROGRESS_SECONDS = 0.1


class NotDownloaded(TextkinError):
    """A language's table of word rates is neither kept on this device nor within reach."""


class Bridge:
    """Runs the page's numbered calls, and posts their progress and outcomes."""

    def __init__(self, post: Callable[[str], None], download: Callable[[str], Any]) -> None:
        self._post = post
        self._download = download
        self._visit = Visit(self._progress, self._whole_table)
        self._call = 0
        self._told = ("", 0.0)
        # Messages make millions of objects and no cycles, so frequent collections only cost time.
        gc.set_threshold(200_000)

    def use_sodium(self, operate: Callable[..., Any]) -> None:
        """Take libsodium.js, which only a match loads."""
        self._visit.operate = operate

    def answer(self, call: int, method: str, options: str) -> None:
        """Run a method of the visit, such as ``read`` or ``match.start``."""
        invalidate_caches()  # Packs may have come since the last call.
        self._call = call
        try:
            name = "take" if method == "match.take" else method
            self._tell(value=attrgetter(name)(self._visit)(**json.loads(options)))
        except MemoryError:
            self._tell(fatal=True, error=_described(TooLarge()))
        except TextkinError as error:
            self._tell(error=_described(error))

    def _tell(self, **outcome: object) -> None:
        self._post(json.dumps({"id": self._call, **outcome}, allow_nan=False))

    def _progress(self, stage: str, done: int, total: int | None) -> None:
        last_stage, then = self._told
        if stage != last_stage or time.monotonic() > then + _PROGRESS_SECONDS:
            self._told = stage, time.monotonic()
            self._tell(progress={"stage": stage, "share": done / total if total else None})

    def _whole_table(self, language: str) -> Path:
        path = Path(f"/packs/{language}.msgpack.gz")
        if not path.exists():
            if (table := self._download(language)) is None:
                raise NotDownloaded(
                    "The word list for this chat's language is not on this device yet",
                    "go online once and try again",
                )
            path.write_bytes(table.to_bytes())
        return path


def _described(error: TextkinError) -> dict[str, Any]:
    return {
        "kind": type(error).__name__,
        "message": error.sentence(lambda _: None),
        "settings": [remedy.setting for remedy in error.remedies if remedy.setting],
        "questions": questions([error]),
    }
