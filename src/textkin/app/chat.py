"""The exports that were picked, as read and as edited on screen."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import chdir
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import Any, cast

from textkin.errors import InvalidValue, TextkinError
from textkin.messages import Message, Summary, UnknownSender, UnreadableInput, own_messages, stream
from textkin.messages.errors import ReadingProblem, column_setting
from textkin.messages.period import Period
from textkin.messages.times import DateOrder
from textkin.progress import Progress

MOST_MESSAGES = 600_000
MOST_BYTES = 150 * 10**6
"""Of the files of messages, unpacked. Photos and videos in a zip do not count."""

_MOSTLY_PHOTOS = (".xml", ".db")  # Backups with their attachments inside, never in memory whole.
_NOTES_SHOWN = 8


class TooLarge(TextkinError):
    """The chat is past what a phone's browser can be relied on to hold."""

    def __init__(self) -> None:
        super().__init__(
            f"This is more than the app takes, which is {MOST_MESSAGES:,} messages or "
            f"{MOST_BYTES // 10**6} MB of text",
            "export a shorter period",
            "run the command textkin report on a computer",
        )


def read_exports(
    folder: str,
    paths: Sequence[str],
    unreadable: Sequence[str],
    answers: Mapping[str, str],
    progress: Progress,
) -> tuple[list[Message], Summary]:
    """Read the files at `paths` within `folder`, with `answers` to earlier `questions`."""
    summary = Summary(skipped=[*map(_unreadable, unreadable)])
    if not paths:
        raise summary.skipped[0]
    fields = {column_setting(field): field for field in ("sender", "text", "time")}
    backups = [Path(folder, path) for path in paths if path.lower().endswith(_MOSTLY_PHOTOS)]

    def watch(stage: str, done: int, total: int | None) -> None:
        if (total or done) > most_bytes:
            raise TooLarge
        progress(stage, done, total)

    most_bytes = MOST_BYTES + sum(path.stat().st_size for path in backups)
    with chdir(folder):  # So that errors name a file as the user knows it.
        found = stream(
            paths,
            columns={fields[key]: answer for key, answer in answers.items() if key in fields},
            date_order=cast(DateOrder | None, answers.get("date_order")),
            summary=summary,
            progress=watch,
        )
        try:
            messages = list(islice(found, MOST_MESSAGES + 1))
        except OSError as error:
            raise _unreadable(error.filename or "A file") from error
    if len(messages) > MOST_MESSAGES:
        raise TooLarge
    return messages, summary


def _unreadable(name: str) -> ReadingProblem:
    return UnreadableInput(
        f"{name} could not be opened, perhaps as it was moved or is still in the cloud",
        "save it on this device and choose it again",
    )


def questions(problems: Iterable[TextkinError]) -> list[dict[str, Any]]:
    """Return each setting that would settle a problem, with its possible answers."""
    return [
        {"setting": setting, "cause": f"{problem.cause}.", "answers": answers}
        for problem in problems
        if isinstance(problem, ReadingProblem)
        for setting, answers in problem.choices.items()
    ]


def describe_reading(messages: Sequence[Message], summary: Summary) -> dict[str, Any]:
    """Return the senders, the first and last day, and what was amiss."""
    days = sorted({time.date() for time in map(itemgetter(2), messages) if time})
    return {
        "senders": _senders(messages),
        "days": [days[0].isoformat(), days[-1].isoformat()] if days else None,
        "notes": summary.notes[:_NOTES_SHOWN],
        "skipped": len(summary.skipped),
        "questions": questions([*summary.skipped, *summary.remarks]),
    }


def edited(
    messages: Sequence[Message],
    names: Mapping[str, str],
    without: Iterable[str],
    since: str,
    until: str,
) -> Sequence[Message]:
    """Keep a period, leave senders out and rename others. Those given one name are one person."""
    if since or until:
        messages = Period.between(since or None, until or None).select(messages)
    if left_out := set(without):
        messages = [message for message in messages if message.sender not in left_out]
    if names:
        messages = [Message(names[m.sender], *m[1:]) if m.sender in names else m for m in messages]
    if not messages:
        raise InvalidValue("That leaves no messages", "tick more people", "choose a longer period")
    return messages


def describe(messages: Sequence[Message]) -> dict[str, Any]:
    """Return a chat's title, size and senders, and whether it says which of them is the user."""
    titles = set(map(itemgetter(3), messages))
    try:
        knows_owner = bool(own_messages(messages))
    except UnknownSender:
        knows_owner = False
    return {
        "title": titles.pop() if len(titles) == 1 else None,
        "messages": len(messages),
        "senders": _senders(messages),
        "knowsOwner": knows_owner,
    }


def _senders(messages: Iterable[Message]) -> list[tuple[str, int]]:
    return Counter(map(itemgetter(0), messages)).most_common()
