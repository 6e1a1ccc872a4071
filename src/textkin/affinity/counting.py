"""Count the words of a stream of messages."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from textkin.affinity.counts import Counts
from textkin.messages.message import Message
from textkin.progress import Progress, silent
from textkin.words.tokens import count_words


def count(
    messages: Iterable[Message], *, workers: int | None = None, progress: Progress = silent
) -> Counts:
    """Return the counts, with senders in order of appearance and words in sorted order."""
    texts = defaultdict(list)
    for message in messages:
        texts[message.sender].append(message.text)
    bags = [count_words(group) for group in texts.values()]
    words = sorted(set().union(*bags))
    columns = {word: column for column, word in enumerate(words)}
    data = np.array([n for bag in bags for n in bag.values()], dtype=np.int64)
    indices = np.array([columns[word] for bag in bags for word in bag], dtype=np.int64)
    starts = np.cumsum([0, *map(len, bags)])
    matrix = csr_array((data, indices, starts), shape=(len(bags), len(words)))
    matrix.sort_indices()
    return Counts(list(texts), words, matrix, np.array([len(group) for group in texts.values()]))
