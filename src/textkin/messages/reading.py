"""From paths to messages: find the files, run their readers, and merge what they give."""

import gc
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import TypedDict, Unpack

from textkin.errors import InvalidValue, TextkinError
from textkin.files import StrPath
from textkin.messages.context import Context
from textkin.messages.discovery import Discovery
from textkin.messages.errors import UnreadableInput
from textkin.messages.formats import Format, Found
from textkin.messages.message import Message, in_time_order
from textkin.messages.repeats import Ledger, with_final_texts
from textkin.messages.senders import Renaming, nearly_the_same
from textkin.messages.source import Source
from textkin.messages.summary import REPEAT, Summary
from textkin.messages.tables import USUAL_NAMES, listed
from textkin.messages.times import DateOrder
from textkin.progress import Progress, silent


class Options(TypedDict, total=False):
    """The keyword options of `read` and `stream`."""

    columns: Mapping[str, str]
    """A table's own names for fields of a message, such as ``{"sender": "who"}``."""
    date_order: DateOrder | None
    """The order of dates such as 04/05/21, in a file whose dates do not settle it."""
    names: Mapping[str, str]
    """New names for senders. Several given one name become one person."""
    owner_apart: bool
    """Number a namesake of the owner, like any other, where `own` alone would tell them apart."""
    summary: Summary
    """Filled in with what was read and what was left out."""
    progress: Progress


def read(*paths: StrPath | Iterable[StrPath], **options: Unpack[Options]) -> list[Message]:
    """Read what people typed from exports, zips, folders and corpus files, merged.

    Formats are recognised by content. Corpora and WhatsApp chats keep their order, and other
    apps' messages are sorted by time. Raises `UnreadableInput` for a file that cannot be read,
    and when there are no messages at all.
    """
    with _collector_paused():
        return list(stream(*paths, **options))


def stream(*paths: StrPath | Iterable[StrPath], **options: Unpack[Options]) -> Iterator[Message]:
    """Yield what `read` returns. JSON Lines, CSV and text files are never in memory whole."""
    groups = ([path] if isinstance(path, str | os.PathLike) else path for path in paths)
    inputs = {Path(path).resolve(): Path(path) for path in chain.from_iterable(groups)}
    if not inputs:
        raise InvalidValue("There is nothing to read", "give an export, a folder or a corpus file")
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown reading options: {listed(sorted(unknown))}")
    if unknown := options.get("columns", {}).keys() - USUAL_NAMES.keys():
        raise InvalidValue(f"A message has no {listed(unknown)}", f"use {listed(USUAL_NAMES)}")
    return chain.from_iterable(_runs(list(inputs.values()), options))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Messages form no cycles, and searching them for some would double the time to read."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if not gc.get_freeze_count():
                # This pair files the new objects as old, which spares them two searches later.
                gc.freeze()
                gc.unfreeze()
            gc.enable()


def _runs(paths: list[Path], options: Options) -> Iterator[list[Message]]:
    summary, columns = options.get("summary", Summary()), options.get("columns", {})
    renaming = Renaming(options.get("names", {}))
    with ExitStack() as stack:
        discovery = Discovery(stack, summary, columns)
        found = [file for path in paths for file in discovery.files(path)]
        _watch([source for _, source in found], options.get("progress", silent))
        ledger = Ledger() if len(found) > 1 else None
        for kind, sources in _by_reader(found):
            context = Context(
                summary,
                discovery.companions,
                columns,
                options.get("date_order"),
                options.get("owner_apart", False),
                sources,
            )
            for run in _read_format(kind, context, ledger, renaming):
                summary.read[kind.name] += len(run)
                summary.senders.update(map(itemgetter(0), run))
                yield run
            if numbered := [name for name in context.people.numbered if name in summary.senders]:
                summary.notes.append(
                    f"Different people share a name, and were numbered: {listed(numbered, 5)}. "
                    "If two are one person, join them with --rename."
                )
    if not summary.read.total():
        omissions = f", only {summary.omissions()}" if summary.omissions() else ""
        remark = f" {summary.notes[0]}" if summary.notes else ""
        raise UnreadableInput(
            f"{listed(paths, 3, width=None)} holds no typed messages{omissions}: give a whole "
            f"export of a chat in which people wrote.{remark}"
        )
    renaming.check()
    if alike := nearly_the_same(summary.senders):
        summary.notes.append(
            "These senders were kept apart, though their names are nearly the same: "
            f"{listed(alike, 6)}. If two are one person, join them with --rename."
        )


def _by_reader(found: Found) -> list[tuple[Format, list[Source]]]:
    """Gather each app's files, at the place of its first. A corpus file stands alone."""
    groups: dict[object, tuple[Format, list[Source]]] = {}
    for kind, source in found:
        groups.setdefault(source if kind.style == "corpus" else kind, (kind, []))[1].append(source)
    return list(groups.values())


def _watch(sources: list[Source], progress: Progress) -> None:
    """Report the bytes read so far. A gzip file's size is not known until its end."""
    sizes = [source.size for source in sources]
    total = None if None in sizes else sum(filter(None, sizes))
    reached: dict[Source, int] = {}
    done = 0

    def report(source: Source, size: int) -> None:
        nonlocal done
        if size > reached.get(source, 0):
            done += size - reached.get(source, 0)
            reached[source] = size
            progress("Reading", done, total)

    for source in sources:
        source.watch = partial(report, source)


def _read_format(
    kind: Format, context: Context, ledger: Ledger | None, renaming: Renaming
) -> Iterator[list[Message]]:
    reader, sources = kind.reader(), context.sources

    def merged(runs: Iterable[list[Message]]) -> Iterator[list[Message]]:
        if ledger:
            ledger.next_file()
        for run in map(renaming.apply, runs):
            new = ledger.new(run) if ledger else run
            context.leave_out(REPEAT, len(run) - len(new))
            yield new

    def checked(source: Source) -> Iterator[list[Message]]:
        with _layout_checked(source, kind):
            found = reader(source, context)
            for run in found if kind.style == "corpus" else [_with_names_checked(list(found))]:
                yield context.typed(run, source.path)

    if kind.style == "corpus":
        yield from merged(checked(sources[0]))
        return
    with _collector_paused():
        if kind.style == "chats":
            runs = [run for chat in reader(sources, context) for run in merged([chat])]
        else:
            files = with_final_texts([run for source in sources for run in checked(source)])
            runs = [in_time_order(m for file in files for run in merged([file]) for m in run)]
    yield from runs


@contextmanager
def _layout_checked(source: Source, kind: Format) -> Iterator[None]:
    """Readers index what they parse as their format lays it out; a misfit surfaces here."""
    try:
        yield
    except TextkinError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError):
        raise source.refusal(
            f"starts like {kind.name} data, but has a record of another shape: export it again, "
            "and do not edit it"
        ) from None


def _with_names_checked(messages: list[Message]) -> list[Message]:
    """Fail on a number or a list where the format has a name."""
    names = {name for field in (0, 3, 5) for name in map(itemgetter(field), messages)}
    if not set(map(type, names)) <= {str, type(None)}:
        raise TypeError("a name is not text")
    return messages
