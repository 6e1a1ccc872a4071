"""Counting a message once when several files hold it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from datetime import datetime
from operator import itemgetter

from textkin.messages.message import Message, in_time_order

_KEY_BYTES = 8


class Ledger:
    """Keeps each message as often as the file with the most copies has it.

    So one file never loses a row, and two overlapping files give their union. A message with no
    time cannot be known again, and always stays. Each message is remembered as eight bytes of
    hash, in buckets, so that a corpus of many files is still read in little memory.
    """

    def __init__(self) -> None:
        self._earlier: dict[int, bytearray] = defaultdict(bytearray)
        self._current: dict[int, bytearray] = defaultdict(bytearray)

    def next_file(self) -> None:
        """Start on another file."""
        for bucket, keys in self._current.items():
            self._earlier[bucket] += keys
        self._current.clear()

    def new(self, messages: list[Message]) -> list[Message]:
        """Return those of the current file's messages that no earlier file accounts for."""
        return [message for message in messages if not message.time or self._is_new(message)]

    def _is_new(self, message: Message) -> bool:
        # Two hashes, because one has only 32 bits in a browser.
        number = (hash(message[:4]) ^ (hash(message.text) << 32)) & 0xFFFF_FFFF_FFFF_FFFF
        bucket, key = number & 0xFFFF, number.to_bytes(_KEY_BYTES)
        self._current[bucket] += key
        earlier = self._earlier.get(bucket)
        if not earlier or (place := earlier.rfind(key)) < 0:
            return True
        del earlier[place : place + _KEY_BYTES]
        return False


Moments = dict[Hashable, list[str]]
"""The texts that one sender wrote in one chat at one time, for each such moment."""


def by_moment(moments: Iterable[Hashable], messages: Iterable[Message]) -> Moments:
    """Group texts, given the moment of each message."""
    texts: Moments = {}
    for moment, message in zip(moments, messages, strict=True):
        texts.setdefault(moment, []).append(message.text)
    return texts


def edits(older: Moments, newer: Moments) -> Iterator[tuple[Hashable, str, str]]:
    """Yield the moment, old text and new text wherever one has taken the other's place."""
    for moment in older.keys() & newer.keys():
        before, after = older[moment], newer[moment]
        if before != after:
            gone, come = set(before) - set(after), set(after) - set(before)
            for old, new in zip(before, after, strict=False):
                if old in gone and new in come:
                    yield moment, old, new


def with_final_texts(files: list[list[Message]]) -> list[list[Message]]:
    """Give a message that was edited between two exports the text in the one that ends later."""
    if len(files) < 2:
        return files
    moment_of = itemgetter(0, 2, 3)
    revised, newer = list(files), Moments()
    for place in sorted(range(len(files)), key=lambda i: (_end(files[i]), i), reverse=True):
        timed = [message for message in files[place] if message.time]
        older = by_moment(map(moment_of, timed), timed)
        # Files with no text in common are parts of one export, which may meet within a second.
        if any(set(older[moment]) & set(newer[moment]) for moment in older.keys() & newer.keys()):
            final = {(moment, old): new for moment, old, new in edits(older, newer)}
            revised[place] = [
                m._replace(text=final.get((moment_of(m), m.text), m.text)) for m in files[place]
            ]
        newer.update({moment: texts for moment, texts in older.items() if moment not in newer})
    return revised


def _end(messages: list[Message]) -> datetime:
    last = in_time_order(messages)[-1].time if messages else None
    return (last or datetime.min).replace(tzinfo=None)
