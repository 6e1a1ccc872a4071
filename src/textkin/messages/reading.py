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

from textkin.errors import InvalidValue, Remedy, TextkinError
from textkin.files import StrPath
from textkin.messages.context import Context
from textkin.messages.discovery import Discovery
from textkin.messages.errors import ReadingProblem, UnreadableInput
from textkin.messages.formats import Format, Found
from textkin.messages.message import Message, in_time_order
from textkin.messages.period import Period, When
from textkin.messages.repeats import Ledger, with_final_texts
from textkin.messages.senders import Renaming, nearly_the_same
from textkin.messages.source import Source
from textkin.messages.summary import NO_TIME, OTHER_TIME, REPEAT, Summary
from textkin.messages.tables import USUAL_NAMES, listed
from textkin.messages.times import DateOrder
from textkin.progress import Progress, silent

_JOIN = Remedy("if two are one person, join them", "names")


class Options(TypedDict, total=False):
    """The keyword options of `read` and `stream`."""

    columns: Mapping[str, str]
    """A table's own names for fields of a message, such as ``{"sender": "who"}``."""
    date_order: DateOrder | None
    """The order of dates such as 04/05/21, in a file whose dates do not settle it."""
    since: When
    """Keep only messages from this year, month, day or moment on."""
    until: When
    """Keep only messages up to the end of this one."""
    names: Mapping[str, str]
    """New names for senders. Several given one name become one person."""
    owner_apart: bool
    """False leaves a namesake of the owner unnumbered, so that only `own` tells them apart."""
    summary: Summary
    """Filled in with what was read and what was left out."""
    progress: Progress


def read(*paths: StrPath | Iterable[StrPath], **options: Unpack[Options]) -> list[Message]:
    """Read what people typed from exports, zips, folders and corpus files, merged.

    Formats are recognised by content. Corpora and WhatsApp chats keep their order, and other
    apps' messages are sorted by time. A file that cannot be read is skipped and noted in the
    summary. Raises `UnreadableInput` if that leaves no messages, or if a table's times need a
    setting.
    """
    with _collector_paused():
        runs = _checked_runs(paths, options)
        messages = next(runs)
        for run in runs:
            messages += run
        return messages


def stream(*paths: StrPath | Iterable[StrPath], **options: Unpack[Options]) -> Iterator[Message]:
    """Yield what `read` returns. JSON Lines, CSV and text files are never in memory whole."""
    return chain.from_iterable(_checked_runs(paths, options))


def _checked_runs(
    paths: Iterable[StrPath | Iterable[StrPath]], options: Options
) -> Iterator[list[Message]]:
    """Check the arguments at once, and return the runs of messages to come."""
    groups = ([path] if isinstance(path, str | os.PathLike) else path for path in paths)
    inputs = {Path(path).resolve(): Path(path) for path in chain.from_iterable(groups)}
    if not inputs:
        raise InvalidValue("There is nothing to read", "give an export, a folder or a corpus file")
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown reading options: {listed(sorted(unknown))}")
    if unknown := options.get("columns", {}).keys() - USUAL_NAMES.keys():
        raise InvalidValue(f"A message has no {listed(unknown)}", f"use {listed(USUAL_NAMES)}")
    ends = options.get("since"), options.get("until")
    period = None if ends == (None, None) else Period.between(*ends, options.get("date_order"))
    return _runs(list(inputs.values()), period, options)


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


def _runs(paths: list[Path], period: Period | None, options: Options) -> Iterator[list[Message]]:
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
                options.get("owner_apart", True),
                sources,
            )
            for run in _read_format(kind, context, ledger, renaming):
                kept = _within(period, run, context) if period else run
                if kept:
                    summary.read[kind.name] += len(kept)
                    if "summary" in options:  # A tenth of the time to read, so only on request.
                        summary.senders.update(map(itemgetter(0), kept))
                    yield kept
            if numbered := [name for name in context.people.numbered if name in summary.senders]:
                cause = (
                    f"Different people share a name, so some were numbered ({listed(numbered, 5)})"
                )
                summary.remarks.append(ReadingProblem(cause, _JOIN))
    if not summary.read.total():
        raise _nothing_read(paths, summary)
    renaming.check()
    if alike := nearly_the_same(summary.senders):
        cause = f"Senders with nearly the same names were kept apart ({listed(alike, 6)})"
        summary.remarks.append(ReadingProblem(cause, _JOIN))


def _within(period: Period, run: list[Message], context: Context) -> list[Message]:
    kept, timeless = period.select(run), list(map(itemgetter(2), run)).count(None)
    context.leave_out(NO_TIME, timeless)
    context.leave_out(OTHER_TIME, len(run) - len(kept) - timeless)
    return kept


def _nothing_read(paths: list[Path], summary: Summary) -> ReadingProblem:
    """Give the likeliest reason why there are no messages."""
    inputs, left_out = listed(paths, 3, width=None), summary.left_out
    if left_out[NO_TIME] and (asking := [one for one in summary.remarks if one.choices]):
        return asking[0]
    if left_out[OTHER_TIME]:
        cause = f"{inputs} has no messages in that period, only {summary.omissions()}"
        return UnreadableInput(cause, "choose a longer period")
    if left_out[NO_TIME]:
        cause = f"{inputs} does not say when its messages were sent"
        return UnreadableInput(cause, "read it without choosing a period")
    if summary.skipped:
        return max(summary.skipped, key=lambda problem: bool(problem.choices))
    omissions = f", only {summary.omissions()}" if summary.omissions() else ""
    remark = f" ({summary.remarks[0].cause})" if summary.remarks else ""
    return UnreadableInput(
        f"{inputs} holds no typed messages{omissions}{remark}",
        "give a whole export of a chat in which people wrote",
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
        # Once some of a file's messages are out, a fault further on can only stop the reading.
        rest, first = merged(checked(sources[0])), None
        with context.skipping():
            first = next(rest, None)
        if first is not None:
            yield from chain([first], rest)
        return
    with _collector_paused():
        if kind.style == "chats":
            runs = [run for chat in reader(sources, context) for run in merged([chat])]
        else:
            files: list[list[Message]] = []
            for source in sources:
                with context.skipping():
                    files += checked(source)
            files = with_final_texts(files)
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
            f"starts like {kind.name} data, but has a record of another shape",
            "export it again, and do not edit it",
        ) from None


def _with_names_checked(messages: list[Message]) -> list[Message]:
    """Fail on a number or a list where the format has a name."""
    names = {name for field in (0, 3, 5) for name in map(itemgetter(field), messages)}
    if not set(map(type, names)) <= {str, type(None)}:
        raise TypeError("a name is not text")
    return messages
