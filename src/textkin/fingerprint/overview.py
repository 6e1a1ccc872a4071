"""Style cards and a confusion matrix for the report, in bounded time and with NumPy alone."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from textkin.arrays import Array
from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.habits import StyleCard, style_cards
from textkin.fingerprint.shapes import LONGEST, clip
from textkin.fingerprint.splits import evenly, split_by_time, texts_by_sender
from textkin.fingerprint.streams import Stream, commonest_words, streams_of
from textkin.messages.message import Message

_CARD_CHARACTERS, _MATRIX_CHARACTERS = 1_000_000, 500_000
_MOST_SENDERS, _FEWEST_MESSAGES, _FEWEST_TESTED = 12, 20, 10
_BUCKET_BITS = 16
# Per stream: the n-gram lengths used, and the weight of their votes.
_VOTES = {
    "characters": (4, 1.0),
    "shapes": (5, 1.0),
    "words": (2, 2.0),
    "folded words": (1, 2.0),
    "skeleton": (3, 1.0),
}


@dataclass(frozen=True)
class Overview:
    """A style card for each sender, and how well a quick model tells the busiest ones apart.

    `confusion` is None unless two senders have 20 messages each and enough distinct texts.
    """

    cards: Mapping[str, StyleCard]
    confusion: Confusion | None


def overview(messages: Iterable[Message], senders: Collection[str] | None = None) -> Overview:
    """Describe `senders`, or everyone, from a sample of their messages."""
    wanted = None if senders is None else set(senders)
    texts = texts_by_sender(m for m in messages if wanted is None or m.sender in wanted)
    lengths = [min(len(text), LONGEST) + 20 for own in texts.values() for text in evenly(own, 20)]
    length = sum(lengths) // len(lengths) if lengths else 1
    each = _CARD_CHARACTERS // length // max(len(texts), 1)
    # In a crowd, up to twice the budget goes on having enough of each sender to say something.
    cards = style_cards(texts, each=max(each, min(2 * each + 1, _FEWEST_MESSAGES)))
    return Overview(cards, _confusion(texts, _MATRIX_CHARACTERS // length))


def _confusion(by_sender: Mapping[str, Sequence[str]], sample: int) -> Confusion | None:
    busiest = sorted(by_sender, key=lambda sender: -len(by_sender[sender]))[:_MOST_SENDERS]
    senders = [sender for sender in busiest if len(by_sender[sender]) >= _FEWEST_MESSAGES]
    if len(senders) < 2:
        return None
    samples = [evenly(by_sender[sender], sample // len(senders)) for sender in senders]
    texts = [clip(text) for own in samples for text in own]
    labels = np.repeat(np.arange(len(senders)), [len(own) for own in samples])
    train, test = split_by_time(texts, labels)
    if len(test) < _FEWEST_TESTED:
        return None
    earlier, later = [texts[i] for i in train], [texts[i] for i in test]
    common = commonest_words(earlier)
    pairs = zip(streams_of(earlier, common), streams_of(later, common), strict=True)
    votes = sum(_votes(known, labels[train], unknown, len(senders)) for known, unknown in pairs)
    return Confusion.of(senders, labels[test], np.argmax(votes, axis=1))


def _votes(known: Stream, labels: Array, unknown: Stream, senders: int) -> Array:
    """Let each n-gram vote for senders by how much more than their share they use it."""
    order, weight = _VOTES[known.name]
    owners = np.repeat(labels, np.diff(known.bounds))
    shares = np.bincount(owners, minlength=senders) / len(owners)
    shift = np.uint64(64 - _BUCKET_BITS)
    votes = np.zeros((len(unknown.bounds) - 1, senders))
    for keys, asked in islice(zip(known.ngram_keys(), unknown.ngram_keys(), strict=True), order):
        cells = (keys >> shift).astype(np.intp) * senders + owners
        counts = np.bincount(cells, minlength=senders << _BUCKET_BITS).reshape(-1, senders)
        buckets, where = np.unique(asked >> shift, return_inverse=True)
        uses = counts[buckets]
        expected = uses.sum(axis=1, keepdims=True) * shares
        lift = (uses - expected) / np.sqrt(shares) / (uses.sum(axis=1, keepdims=True) + 2)
        votes += np.add.reduceat(lift[where], unknown.bounds[:-1])
    return weight * votes
