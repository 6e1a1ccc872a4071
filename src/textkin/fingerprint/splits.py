"""Put messages in time order, and hold some out without leaking them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from textkin.arrays import Array
from textkin.messages.message import Message, in_time_order

Item = TypeVar("Item")

_HELD_OUT = 0.2


def texts_by_sender(messages: Iterable[Message]) -> dict[str, list[str]]:
    """Return each sender's texts, oldest first."""
    grouped: defaultdict[str, list[Message]] = defaultdict(list)
    for message in messages:
        grouped[message.sender].append(message)
    return {sender: [m.text for m in in_time_order(own)] for sender, own in grouped.items()}


def evenly(items: Sequence[Item], most: int) -> list[Item]:
    """Return at most `most` items, spread evenly from first to last."""
    count = min(len(items), most)
    return [items[i * len(items) // count] for i in range(count)]


def ages(labels: Array) -> Array:
    """Return where each message lies among its sender's, from near 0 (first) to near 1 (last)."""
    sizes = np.bincount(labels)
    rank = np.empty(len(labels))
    rank[np.argsort(labels, kind="stable")] = np.arange(len(labels))
    share: Array = (rank - (np.cumsum(sizes) - sizes)[labels] + 0.5) / sizes[labels]
    return share


def first_copies(texts: Sequence[str]) -> Array:
    """Return the position of each text's first copy, whatever its case and spacing."""
    first: dict[str, int] = {}
    keys = ("".join(text.split()).casefold() for text in texts)
    return np.array([first.setdefault(key, i) for i, key in enumerate(keys)], dtype=np.intp)


def split_by_time(texts: Sequence[str], labels: Array) -> tuple[Array, Array]:
    """Return the positions to train on and to test on: each sender's latest fifth is the test.

    A late message whose text anyone also sent early is left out, so no text is on both sides.
    """
    late = ages(labels) > 1 - _HELD_OUT
    copies = first_copies(texts)
    return np.flatnonzero(~late), np.flatnonzero(late & ~np.isin(copies, copies[~late]))
