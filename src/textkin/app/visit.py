"""One visit to the app. The page calls each method by name, with JSON in and out.

A job's modules are imported only when it is asked for, as only then are its packs there.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textkin.app import chat
from textkin.messages import Message, own_messages
from textkin.messages.message import in_time_order
from textkin.progress import Progress

if TYPE_CHECKING:
    from textkin.app.reporting import Reporting
    from textkin.app.session import Session

_MODULES = {
    "read": ["textkin.messages.whatsapp.chats"],
    "report": ["textkin.app.reporting"],
    "verify": ["textkin.app.checking"],
}


class Visit:
    """Holds the chat, whose messages never leave the worker, and the jobs done with it."""

    operate: Callable[..., Any]
    """libsodium.js, once a match has loaded it."""

    def __init__(self, progress: Progress, whole_table: Callable[[str], Path]) -> None:
        self._progress = progress
        self._whole_table = whole_table
        self._as_read: Sequence[Message] = []
        self._messages: Sequence[Message] = []

    def prepare(self, job: str) -> None:
        """Import what a job needs, so that it starts at once."""
        for module in _MODULES[job]:
            import_module(module)

    def read(
        self, folder: str, paths: list[str], unreadable: list[str], answers: Mapping[str, str]
    ) -> dict[str, Any]:
        """Read exports in place of those read before."""
        self._as_read = []
        self._use([])
        self._as_read, summary = chat.read_exports(
            folder, paths, unreadable, answers, self._progress
        )
        return chat.describe_reading(self._as_read, summary)

    def edit(
        self, names: Mapping[str, str], without: list[str], since: str, until: str
    ) -> dict[str, Any]:
        """Choose what the jobs are to see of the chat."""
        self._use(chat.edited(self._as_read, names, without, since, until))
        return chat.describe(self._messages)

    @cached_property
    def report(self) -> "Reporting":
        """The report on the chat as it is now."""
        from textkin.app.reporting import Reporting

        self._fetch_tables_on_demand()
        return Reporting(self._messages, self._progress)

    def verify(self, sender: str, text: str) -> dict[str, Any]:
        """Say whether `sender` wrote the pasted text."""
        from textkin.app.checking import check

        self._fetch_tables_on_demand()
        return check(self._messages, sender, text)

    @cached_property
    def match(self) -> "Session":
        """The match, which outlasts a change of chat."""
        from textkin.app.session import Session

        return Session(self.operate)

    def take(self, names: list[str] | None) -> object:
        """Give the match the messages of these senders, or else of the export's owner."""
        chosen: list[str | None] = [*names] if names else [None]
        # Each name brings the marked owner's messages with it, and those count once.
        own = {id(message) for name in chosen for message in own_messages(self._messages, name)}
        return self.match.take(in_time_order(m for m in self._messages if id(m) in own))

    def _use(self, messages: Sequence[Message]) -> None:
        self._messages = messages
        vars(self).pop("report", None)

    def _fetch_tables_on_demand(self) -> None:
        vars(import_module("textkin.words.language"))["whole_table"] = self._whole_table
