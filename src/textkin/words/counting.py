"""Count the words of a stream of messages, by sender and by block of consecutive messages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, tee
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.messages.message import Message
from textkin.numbering import Numbering
from textkin.progress import Progress, silent
from textkin.words.counts import Counts
from textkin.words.sparse import Sparse
from textkin.words.vocabulary import Vocabulary

BATCH_CHARACTERS = 4_000_000

_MESSAGE_OVERHEAD = 20


class _Runs(NamedTuple):
    """Counts with a row for each run of messages: whose it is, and which of theirs is its first."""

    senders: Array
    firsts: Array
    counts: Sparse


def count(
    messages: Iterable[Message],
    *,
    blocks: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Counts:
    """Return the counts, with senders in order of appearance and words in sorted order.

    Each sender's messages are also counted in up to `blocks` runs. Memory follows the size of the
    result, not of the input. A Dask cluster at the address `scheduler` sees the text.
    """
    total, vocabulary = _Total(blocks), Vocabulary()
    batches = map(total.deal, _batches(messages, progress))
    if scheduler:
        from textkin.cluster.pools import cluster

        waiting, sent = tee(batches)
        with cluster(scheduler) as pool:
            for words, counts in pool.map(partial(_count_afar, runs) for *_, runs in sent):
                senders, firsts, _ = next(waiting)
                columns = vocabulary.words.number(words)[counts.columns]
                moved = Sparse(counts.starts, columns, counts.values, len(vocabulary.words))
                total.add(_Runs(senders, firsts, moved))
    for senders, firsts, runs in batches:
        total.add(_Runs(senders, firsts, _count(runs, vocabulary)))
    return total.counts(list(vocabulary.words))


def block_size(messages: int, blocks: int) -> int:
    """Return the least power of two that holds some messages in so many blocks.

    As a stream goes on, its blocks then only ever join.
    """
    return 1 << ((messages - 1) // blocks).bit_length()


def _batches(messages: Iterable[Message], progress: Progress) -> Iterator[dict[str, list[str]]]:
    batch: dict[str, list[str]] = defaultdict(list)
    size = done = 0
    for message in messages:
        text = message.text
        batch[message.sender].append(text)
        size += len(text) + _MESSAGE_OVERHEAD
        if size >= BATCH_CHARACTERS:
            progress("Counting words", done := done + sum(map(len, batch.values())), None)
            yield batch
            batch, size = defaultdict(list), 0
    if batch:
        yield batch


def _count(runs: Sequence[Sequence[str]], vocabulary: Vocabulary) -> Sparse:
    rows, numbers = vocabulary.read(runs)
    return Sparse.from_counts(rows, numbers, None, (len(runs), len(vocabulary.words)))


def _count_afar(runs: Sequence[Sequence[str]]) -> tuple[list[str], Sparse]:
    counts = _count(runs, vocabulary := Vocabulary())
    return list(vocabulary.words), counts


class _Total:
    """The sum of the batches so far."""

    def __init__(self, blocks: int) -> None:
        self._blocks = blocks
        self._senders: Numbering[str] = Numbering()
        self._messages: dict[str, int] = {}
        self._sums: list[_Runs] = []

    def deal(self, batch: dict[str, list[str]]) -> tuple[Array, Array, list[list[str]]]:
        """Cut a batch into runs that no block's end falls in: their senders, firsts and texts."""
        senders, firsts, runs = [], [], []
        for sender, texts in batch.items():
            before = self._messages.get(sender, 0)
            self._messages[sender] = after = before + len(texts)
            size = block_size(after, self._blocks)
            for first in range(before - before % size, after, size):
                senders.append(sender)
                firsts.append(first)
                runs.append(texts[max(first - before, 0) : first + size - before])
        return self._senders.number(senders), np.array(firsts), runs

    def add(self, runs: _Runs) -> None:
        sums = self._sums
        sums.append(runs)
        # Adding up only when the new outweigh the old keeps the work near linear.
        cells = [len(part.counts.values) for part in sums]
        if sum(cells) > 2 * cells[0] + BATCH_CHARACTERS:
            sums.append(self._merge(np.arange(runs.counts.width, dtype=np.int32)))

    def counts(self, numbered: list[str]) -> Counts:
        order = sorted(range(len(numbered)), key=numbered.__getitem__)
        words = list(map(numbered.__getitem__, islice(order, 1, None)))  # The first is empty.
        owners, _, blocks = self._merge(np.argsort(order).astype(np.int32) - 1)
        senders, matrix = list(self._senders), blocks
        if len(blocks) > len(senders):
            shape = len(senders), len(words)
            matrix = Sparse.from_counts(blocks.each(owners), blocks.columns, blocks.values, shape)
        messages = np.array(list(self._messages.values()), np.int64)
        firsts = np.searchsorted(owners, np.arange(len(senders) + 1))
        return Counts(senders, words, matrix, messages, blocks, firsts)

    def _merge(self, places: Array) -> _Runs:
        """Take the sums and add them up by block, with each word at its place, if it has one."""
        sizes = np.array([block_size(n, self._blocks) for n in self._messages.values()], np.int64)
        none = [np.empty(0, np.int32)]
        senders = np.concatenate(none + [part.senders for part in self._sums])
        firsts = np.concatenate(none + [part.firsts for part in self._sums])
        blocks, rows = np.unique(
            senders.astype(np.int64) * self._blocks + firsts // sizes[senders], return_inverse=True
        )
        tables = [part.counts for part in self._sums]
        self._sums.clear()
        rows = np.repeat(
            rows.astype(np.int32), np.concatenate(none + [np.diff(t.starts) for t in tables])
        )
        columns = np.concatenate(none + [places[table.columns] for table in tables])
        counts = np.concatenate(none + [table.values for table in tables])
        del tables
        if places[0] < 0:
            kept = columns >= 0
            rows, columns, counts = rows[kept], columns[kept], counts[kept]
        merged = Sparse.from_counts(rows, columns, counts, (len(blocks), int(places.max()) + 1))
        owners = (blocks // self._blocks).astype(np.int32)
        return _Runs(owners, blocks % self._blocks * sizes[owners], merged)
