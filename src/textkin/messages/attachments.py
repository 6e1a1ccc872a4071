"""Telling further exports in a folder or zip from files that belong to the exports there."""

import re
from collections import defaultdict
from pathlib import PurePath

from textkin.messages import formats
from textkin.messages.formats import Found
from textkin.messages.source import Source
from textkin.messages.whatsapp.headers import MARKS

_DATABASE_NAMES = ("chat", "sms", "3d0d7e5fb2ce288813306e4d4636395e047a3d28")
# The end of "notes.txt (file attached)", or of "<attached: 00000047-notes.txt>".
_AFTER_FILE_NAME = re.compile(r"\.\w{1,6}(?= \(|>| \w+>)")


def without_attachments(
    found: Found, zips: list[Source], *, zipped: bool
) -> tuple[Found, list[Source]]:
    """Drop what was sent in a chat, and the other tables and databases of an app's export.

    Unless all are `zipped`, a zip below an export may be one that the user filed there, and stays.
    """
    sent = _sent_in_whatsapp(found, zips)
    found = [
        (kind, source)
        for kind, source in found
        if source not in sent
        and (kind is not formats.IMESSAGE or len(found) == 1 or _may_be_messages(source))
    ]
    apps = [(k, source) for k, source in found if k.tree]
    homes = {source.path.parent for _, source in apps}
    # Google Chat keeps attachments beside its messages, and the other apps in folders below.
    shared = {source.path.parent for kind, source in apps if kind is formats.GOOGLE_CHAT}

    def is_attached(source: Source) -> bool:
        return source.path.parent in shared or not homes.isdisjoint(source.path.parent.parents)

    def is_apps_table(source: Source) -> bool:
        return bool(apps and source.path.suffix == ".json") or is_attached(source)

    return (
        [(k, source) for k, source in found if k.style != "corpus" or not is_apps_table(source)],
        [source for source in zips if source not in sent and not (zipped and is_attached(source))],
    )


def _sent_in_whatsapp(found: Found, zips: list[Source]) -> set[Source]:
    """Return the files that a chat in the same folder names as sent in it."""
    beside: dict[PurePath, dict[str, Source]] = defaultdict(dict)
    suffixes: dict[PurePath, set[str]] = defaultdict(set)
    for source in [*(source for _, source in found), *zips]:
        beside[source.path.parent][source.path.name] = source
        suffixes[source.path.parent].add(source.path.suffix)
    sent: set[Source] = set()
    for kind, chat in found:
        if kind is formats.WHATSAPP and len(others := beside[chat.path.parent]) > 1:
            endings = suffixes[chat.path.parent]
            lines = "\n".join(
                block[max(ending.start() - 255, 0) : ending.end()].rpartition("\n")[2]
                for block in chat.blocks(held=True)
                for ending in _AFTER_FILE_NAME.finditer(block)
                if ending[0] in endings
            )
            names = {name.lstrip(f"<{MARKS}") for name in re.split(": |\n", lines)}
            names |= {re.sub(r"^\d{8}-", "", name) for name in names}
            sent.update(others[name] for name in names - {chat.path.name} if name in others)
    return sent


def _may_be_messages(database: Source) -> bool:
    return database.stem in _DATABASE_NAMES or b"is_from_me" in database.head()
