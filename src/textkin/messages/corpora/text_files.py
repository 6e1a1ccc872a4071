"""A text file named after its sender, with one message on each line."""

from collections.abc import Iterator
from itertools import repeat
from unicodedata import normalize

from textkin.messages.context import Context
from textkin.messages.message import Message, from_columns
from textkin.messages.source import Source


def read(source: Source, context: Context) -> Iterator[list[Message]]:
    """Yield the lines that are not blank."""
    if source.size == 0:
        context.note(source, "is empty, so its sender is missing")
    # A Mac stores the accents in a file's name apart from their letters.
    sender = normalize("NFC", source.stem).encode(errors="replace").decode()
    for block in source.blocks():
        texts = filter(str.strip, block.split("\n"))
        yield list(from_columns(repeat(sender), texts, *[repeat(None)] * 4))
