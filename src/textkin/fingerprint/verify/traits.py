"""What a verification looks at in each message: its shapes, its small words and its spelling."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.style.background import Background
from textkin.style.features import KINDS, Spelling, kinds_of, occurrences

_LONGEST = 300  # Characters of a message whose runs count.
_RUN = 4
# Where a link leads, who is addressed and which number is given say nothing of the writer.
_BLANKED = re.compile(r"://\S+|@[\w-]+|\d+")
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Traits(NamedTuple):
    """Message ``messages[i]`` has the trait ``codes[columns[i]]``. `codes` are sorted."""

    codes: Array
    columns: Array
    messages: Array


class Rates(NamedTuple):
    """The share of people's messages that have each of some sorted `codes`."""

    codes: Array
    shares: Array


def traits(texts: Sequence[str], spelling: Spelling) -> list[Traits]:
    """Return three kinds: runs of shapes, small words, and runs of four characters as typed."""
    messages, codes = occurrences(spelling)
    wordy = _is_wordy(codes)
    styles = [_once(messages[kept], codes[kept]) for kept in (~wordy, wordy)]
    return [*styles, _once(*_character_runs(texts))]


def typical_rates(spelling: Spelling, background: Background) -> list[Rates]:
    """Return each kind's rates among people at large. Runs of characters have none."""
    codes = background.features.codes
    shares = (background.centre(spelling) + 0.1) ** 2 - 0.01
    wordy = _is_wordy(codes)
    styles = [Rates(codes[kept], shares[kept]) for kept in (~wordy, wordy)]
    return [*styles, Rates(np.zeros(1, np.int64), np.zeros(1))]


def _is_wordy(codes: Array) -> Array:
    return np.isin(kinds_of(codes), [KINDS.index("words"), KINDS.index("cased")])


def _character_runs(texts: Sequence[str]) -> tuple[Array, Array]:
    marked = [f"\2\2{_BLANKED.sub('0', text[:_LONGEST])}\3\3" for text in texts]
    points = np.frombuffer("".join(marked).encode("utf-32-le", "replace"), np.uint32)
    messages = np.repeat(np.arange(len(texts)), list(map(len, marked)))
    count = len(points) - _RUN + 1
    hashes = np.zeros(count, np.uint64)
    for offset in range(_RUN):
        hashes = (hashes ^ points[offset : offset + count]) * _MIX
    whole = messages[:count] == messages[-count:]
    return messages[:count][whole], (hashes[whole] >> 1).astype(np.int64)


def _once(messages: Array, codes: Array) -> Traits:
    """Count a trait once in a message, however often it occurs there."""
    distinct, columns = np.unique(codes, return_inverse=True)
    cells = np.sort(messages.astype(np.int64) << 32 | columns)
    cells = cells[np.diff(cells, prepend=-1) > 0]
    return Traits(distinct, (cells & 0xFFFFFFFF).astype(np.intp), (cells >> 32).astype(np.intp))
