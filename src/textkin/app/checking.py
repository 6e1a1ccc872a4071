"""Whether pasted messages are by the sender whom they claim to be from."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from textkin.fingerprint.questions import pasted
from textkin.fingerprint.splits import texts_by_sender
from textkin.fingerprint.verify.verifier import Verifier
from textkin.messages import Message


def check(messages: Sequence[Message], sender: str, text: str) -> dict[str, Any]:
    """Return a `Verification` as plain values. The chat's other senders are the comparison."""
    others = dict(texts_by_sender(messages))
    verifier = Verifier().fit(others.pop(sender), others, name=sender)
    return asdict(verifier.check(message.text for message in pasted(text)))
