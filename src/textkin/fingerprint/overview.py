"""Style cards and a confusion matrix for the report, in bounded time and with NumPy alone."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.habits import StyleCard, style_cards
from textkin.fingerprint.shapes import LONGEST
from textkin.fingerprint.splits import evenly, texts_by_sender
from textkin.fingerprint.writers import confusion
from textkin.messages.message import Message

_CARD_CHARACTERS, _FEWEST_MESSAGES = 1_000_000, 20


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
    return Overview(cards, confusion(texts))
