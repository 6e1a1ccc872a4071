"""Turn an export into labelled texts, for each of the three questions."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from textkin.errors import Remedy, TooLittleText
from textkin.fingerprint.splits import ages
from textkin.messages import Message, find_sender, in_time_order, own_messages
from textkin.messages.tables import listed

OWNER, OTHER = "owner", "other"
HUMAN, AUTOMATED = "human", "automated"

_LONGEST_SHORT_CODE = 6
_NUMBER = re.compile(r"\+?[\d\s().-]+")


@dataclass(frozen=True)
class Examples:
    """Texts, oldest first, and their labels.

    `notes` tell the user what was decided for them. `senders` are by default the labels.
    """

    texts: list[str]
    labels: list[str]
    notes: tuple[str, ...] = ()
    senders: list[str] | None = None

    @classmethod
    def from_messages(cls, messages: Sequence[Message], labels: Sequence[str], *notes: str) -> Self:
        """Put labelled messages in order of time, or without times of place among the sender's."""
        if any(message.time for message in messages):
            label_of = dict(zip(map(id, messages), labels, strict=True))
            ordered = [(message, label_of[id(message)]) for message in in_time_order(messages)]
        else:
            numbers: dict[str, int] = {}
            senders = [numbers.setdefault(message.sender, len(numbers)) for message in messages]
            order = np.argsort(ages(np.array(senders, dtype=np.intp)), kind="stable")
            ordered = [(messages[i], labels[i]) for i in order]
        texts, names = [m.text for m, _ in ordered], [m.sender for m, _ in ordered]
        return cls(texts, [label for _, label in ordered], notes, names)


def by_sender(messages: Sequence[Message], *, fewest: int, top: int | None = None) -> Examples:
    """Label messages with their sender, keeping the `top` busiest with at least `fewest`."""
    sizes = Counter(message.sender for message in messages)
    enough = {sender for sender, size in sizes.most_common(top) if size >= fewest}
    if len(enough) < 2:
        raise TooLittleText(
            "Too few messages",
            f"two senders need {fewest} or more each, and "
            f"{'only one has' if enough else 'none has'} that many; add a longer chat",
        )
    few = [f"{sender} ({size})" for sender, size in sizes.most_common(top) if size < fewest]
    kept = [message for message in messages if message.sender in enough]
    notes = [f"Left out, with too few messages: {listed(few, 5)}."] if few else []
    return Examples.from_messages(kept, [message.sender for message in kept], *notes)


def by_owner(messages: Sequence[Message], *, me: str | None = None) -> Examples:
    """Label messages as the owner's or another's; `me` names the owner if the export does not."""
    own = set(map(id, own_messages(messages, me)))
    labels = [OWNER if id(message) in own else OTHER for message in messages]
    if OTHER not in labels:
        raise TooLittleText("Every message is the owner's", "add an export with received messages")
    return Examples.from_messages(messages, labels)


def by_automation(
    messages: Sequence[Message], *, human: Sequence[str] = (), automated: Sequence[str] = ()
) -> Examples:
    """Label messages by their address, unless `human` or `automated` names their sender.

    A sender who is called human or automated is just that.
    """
    names = dict.fromkeys(name for m in messages for name in (m.sender, m.address) if name)
    corrected = {find_sender(name, names): HUMAN for name in human}
    corrected |= {find_sender(name, names): AUTOMATED for name in automated}

    def label(message: Message) -> str:
        if message.sender in corrected:
            return corrected[message.sender]
        if message.sender.casefold() in (HUMAN, AUTOMATED):
            return message.sender.casefold()
        # The address of the owner's message is its recipient's.
        if message.own or not message.address:
            return HUMAN
        return corrected.get(message.address, AUTOMATED if is_service(message.address) else HUMAN)

    labels = list(map(label, messages))
    if len(set(labels)) < 2:
        absent = HUMAN if AUTOMATED in labels else AUTOMATED
        raise TooLittleText(
            f"No sender looks {absent}",
            "give an SMS or iMessage export with both kinds",
            Remedy("name one", absent),
        )
    services = Counter(m.sender for m, kind in zip(messages, labels, strict=True) if kind != HUMAN)
    guessed = [name for name, _ in services.most_common() if name.casefold() != AUTOMATED]
    note = f"Taken as automated: {listed(guessed)}."
    return Examples.from_messages(messages, labels, *([note] if guessed else []))


def are_people(labels: Sequence[object]) -> list[bool]:
    """Say which labels are one person each. The others are kinds, which take in strangers too."""
    kinds = {OTHER} if {*labels} == {OWNER, OTHER} else set()
    kinds = {HUMAN, AUTOMATED} if {*labels} == {HUMAN, AUTOMATED} else kinds
    return [label not in kinds for label in labels]


def is_service(address: str) -> bool:
    """Say whether an address is a short code or a lettered sender id."""
    if _NUMBER.fullmatch(address):
        return sum(map(str.isdigit, address)) <= _LONGEST_SHORT_CODE
    if "@" in address:  # A person's e-mail address, unless it is a business's RCS agent.
        return address.endswith("@rbm.goog")
    return any(map(str.isalpha, address))
