"""Count the words of a stream of messages.

Messages are taken in batches. A batch's distinct chunks are each cut into words once, and the
product of its sender-by-chunk and chunk-by-word counts is added to the running total.
"""

import multiprocessing
import time
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
from scipy.sparse import csr_array

from textkin.arrays import Array
from textkin.cluster.pools import cluster, processes
from textkin.messages.message import Message
from textkin.numbering import Numbering
from textkin.progress import Progress, silent
from textkin.threads import thread_count
from textkin.words.counts import Counts
from textkin.words.tokens import chunks, words_of_chunk

BATCH_CHARACTERS = 8_000_000
COMPILED_FROM = 2_000_000  # Characters; below this, loading compiled code costs more than it saves.
ALONE_SECONDS = 2.0  # Counting done before other processes are worth starting.
MOST_PROCESSES = 8  # One reader cannot keep more than these busy.

_MESSAGE_OVERHEAD = 20

Batch = dict[str, list[str]]


def count(
    messages: Iterable[Message],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Counts:
    """Return the counts, with senders in order of appearance and words in sorted order.

    Memory follows the size of the result, not of the input. Large inputs are counted by up to
    `workers` processes, or by the Dask cluster at the address `scheduler`, which then sees the
    text. The result is the same wherever it is counted.
    """
    total = _Total()
    batches = _batches(messages, progress)
    for part in _count_on_cluster(batches, scheduler) if scheduler else _count(batches, workers):
        total.add(part)
    return total.counts()


def _batches(messages: Iterable[Message], progress: Progress) -> Iterator[Batch]:
    batch: Batch = defaultdict(list)
    size = 0
    for done, message in enumerate(messages, 1):
        batch[message.sender].append(message.text)
        size += len(message.text) + _MESSAGE_OVERHEAD
        if size >= BATCH_CHARACTERS:
            progress("Counting words", done, None)
            yield batch
            batch, size = defaultdict(list), 0
    if batch:
        yield batch


def _count(batches: Iterator[Batch], workers: int | None) -> Iterator[Counts]:
    workers = min(thread_count(workers), MOST_PROCESSES)
    alone = workers == 1 or multiprocessing.current_process().daemon  # It may have no children.
    spent = 0.0
    for batch in batches:
        if spent >= ALONE_SECONDS and not alone:
            with processes(workers) as pool:
                yield from pool.map(map(_job, chain([batch], batches)))
            return
        start = time.thread_time()
        part = count_batch(batch)
        spent += time.thread_time() - start
        yield part


def _count_on_cluster(batches: Iterator[Batch], scheduler: str) -> Iterator[Counts]:
    with cluster(scheduler) as pool:
        yield from pool.map(map(_job, batches))


def _job(batch: Batch) -> Callable[[], Counts]:
    return partial(count_batch, batch)


def count_batch(batch: Batch) -> Counts:
    """Count each sender's texts, with words in no particular order."""
    distinct, numbers, starts = _number_chunks(batch)
    uses = _ones(numbers, starts, len(distinct))
    words: Numbering[str] = Numbering()
    columns, ends = array("i"), array("i", [0])
    number = words.__getitem__
    for found in map(words_of_chunk, distinct):
        if found:
            columns.extend(map(number, found))
        ends.append(len(columns))
    matrix = uses @ _ones(np.asarray(columns), np.asarray(ends), len(words))
    return Counts(list(batch), list(words), matrix, np.array(list(map(len, batch.values()))))


def _number_chunks(batch: Batch) -> tuple[list[str], Array, Array]:
    if sum(map(len, chain.from_iterable(batch.values()))) >= COMPILED_FROM:
        from textkin.words.chunking import number_chunks

        return number_chunks(map(_spaced, batch.values()))
    distinct: Numbering[str] = Numbering()
    numbers = [distinct.of(chain.from_iterable(map(chunks, texts))) for texts in batch.values()]
    return list(distinct), np.concatenate(numbers), np.cumsum([0, *map(len, numbers)])


def _spaced(texts: list[str]) -> str:
    """Join texts so that ASCII white space alone parts their chunks, as it already does in most."""
    return " ".join(
        [text if text.isascii() or text.isprintable() else " ".join(chunks(text)) for text in texts]
    )


def _ones(columns: Array, starts: Array, width: int) -> csr_array:
    parts = np.ones(len(columns), np.int32), columns, starts.astype(np.int32)
    return csr_array(parts, shape=(len(starts) - 1, width))


class _Total:
    """The sum of the batches so far."""

    def __init__(self) -> None:
        self._senders: Numbering[str] = Numbering()
        self._words: Numbering[str] = Numbering()
        self._messages: dict[str, int] = defaultdict(int)
        self._sums: list[csr_array] = []

    def add(self, part: Counts) -> None:
        for sender, messages in zip(part.senders, part.messages.tolist(), strict=True):
            self._messages[sender] += messages
        cells = part.matrix.tocoo()
        places = self._senders.of(part.senders)[cells.row], self._words.of(part.words)[cells.col]
        self._sums.append(csr_array((cells.data.astype(np.int64), places), shape=self._shape))
        # Adding only sums of like size keeps the work near linear.
        while len(self._sums) > 1 and self._sums[-2].nnz <= 2 * self._sums[-1].nnz:
            self._add_last_two()

    def counts(self) -> Counts:
        while len(self._sums) > 1:
            self._add_last_two()
        matrix = self._sums.pop() if self._sums else csr_array((0, 0), dtype=np.int64)
        words = sorted(self._words)
        matrix.indices = np.argsort(self._words.of(words)).astype(matrix.indices.dtype)[
            matrix.indices
        ]
        matrix.has_sorted_indices = False
        matrix.sort_indices()
        messages = np.array(list(self._messages.values()), np.int64)
        return Counts(list(self._senders), words, matrix, messages)

    @property
    def _shape(self) -> tuple[int, int]:
        return len(self._senders), len(self._words)

    def _add_last_two(self) -> None:
        newer, older = self._sums.pop(), self._sums.pop()
        older.resize(newer.shape)
        self._sums.append(older + newer)
