"""The inputs and reading options of every command that takes messages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from textkin.cli.output import note, progress_bar
from textkin.errors import InvalidValue
from textkin.progress import Progress

if TYPE_CHECKING:
    from textkin.messages import Message, Summary
    from textkin.messages.reading import Options

Me = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Which sender you are, where the export does not say."),
]
Labels = Annotated[
    Path | None,
    typer.Option("--labels", metavar="CSV", help="A table with a row for each sender."),
]
Label = Annotated[
    str | None, typer.Option("--label", metavar="COLUMN", help="The column of --labels to use.")
]
Paths = Annotated[
    list[Path],
    typer.Argument(metavar="INPUT...", help="Chat exports, zips, folders or corpus files."),
]


def flag(setting: str) -> str:
    """Return the option that stands for a setting of the library."""
    name = re.sub(r'columns\["(\w+)"\]', r"\1_column", setting)
    return "--rename" if name == "names" else f"--{name.replace('_', '-')}"


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, rich_help_panel="Reading")


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How to read messages, for a command that takes its paths in a way of its own."""

    sender_column: Annotated[
        str | None, _option("NAME", "A table's column of senders, or none.")
    ] = None
    text_column: Annotated[str | None, _option("NAME", "A table's column of texts.")] = None
    time_column: Annotated[str | None, _option("NAME", "Its column of times, or none.")] = None
    conversation_column: Annotated[
        str | None, _option("NAME", "Its column of conversations, or none.")
    ] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None,
        _option("dmy|mdy|ymd", "How to read 04/05/21, where the file does not settle it."),
    ] = None
    since: Annotated[
        str | None, _option("DATE", "Start here: 2024, March 2024, 2024-03-14 or 6 months ago.")
    ] = None
    until: Annotated[str | None, _option("DATE", "Stop at the end of this year, month or day.")] = (
        None
    )
    rename: Annotated[
        list[str] | None,
        _option("OLD=NEW", "Rename a sender, to join one person across apps. Repeatable."),
    ] = None

    def read_paths(self, paths: Sequence[Path]) -> "list[Message]":
        """Read messages, with progress and then the summary on standard error."""
        from textkin.messages import Summary, read

        summary = Summary()
        with progress_bar() as progress:
            messages = read(paths, **self.options(summary, progress))
        note(summary.text(flag))
        return messages

    def stream_paths(
        self, paths: Sequence[Path], progress: Progress | None = None
    ) -> "Iterator[Message]":
        """Yield messages, then print the summary. A caller with a bar open passes `progress`."""
        from textkin.messages import Summary, stream

        if progress is None:
            with progress_bar() as own:
                yield from self.stream_paths(paths, own)
            return
        summary = Summary()
        yield from stream(paths, **self.options(summary, progress))
        note(summary.text(flag))

    def options(self, summary: "Summary", progress: Progress) -> "Options":
        """Return the keyword options of `textkin.read`."""
        columns = {
            "sender": self.sender_column,
            "text": self.text_column,
            "time": self.time_column,
            "conversation": self.conversation_column,
        }
        pairs = [pair.rpartition("=") for pair in self.rename or []]
        if not all(old.strip() and new.strip() for old, _, new in pairs):
            raise InvalidValue(
                "--rename needs two names", 'write it as --rename "Old name=New name"'
            )
        return {
            "columns": {field: name for field, name in columns.items() if name},
            "date_order": self.date_order,
            "names": {old.strip(): new.strip() for old, _, new in pairs},
            "since": self.since,
            "until": self.until,
            "summary": summary,
            "progress": progress,
        }


@dataclass(frozen=True, kw_only=True)
class Inputs(Reading):
    """The INPUT... argument with the reading options."""

    paths: Paths

    def read(self) -> "list[Message]":
        """Read the inputs, with progress and then the summary on standard error."""
        return self.read_paths(self.paths)

    def stream(self, progress: Progress | None = None) -> "Iterator[Message]":
        """Yield the inputs' messages in bounded memory, then print the summary."""
        return self.stream_paths(self.paths, progress)
