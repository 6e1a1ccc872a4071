"""A yardstick for small groups: how alike each sender is to themselves."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle

import numpy as np

from textkin.affinity.network import Network
from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.messages.message import Message


def score_halves(
    senders: Sequence[str], messages: Iterable[Message], score: Callable[[list[Message]], Network]
) -> Array:
    """Return the mean score of half of one sender's messages with the other half of another's.

    Messages are dealt alternately, so both halves cover the same time and topics. `score` sees
    the halves as strangers: a model fitted on whole senders would know which belong together.
    The diagonal holds each sender's own two halves. A half with too little text gives NaN.
    """
    size = len(senders)
    piles = {sender: cycle((str(at), str(size + at))) for at, sender in enumerate(senders)}
    dealt = [m._replace(sender=next(piles[m.sender])) for m in messages if m.sender in piles]
    try:
        halves = score(dealt)
    except TooLittleText:
        return np.full((size, size), np.nan)
    scores = np.full((2 * size, 2 * size), np.nan)
    places = list(map(int, halves.senders))
    scores[np.ix_(places, places)] = halves.similarities
    across = scores[:size, size:]
    means: Array = (across + across.T) / 2
    return means
