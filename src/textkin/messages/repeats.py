"""Counting a message once when several files hold it."""

from collections import defaultdict

from textkin.messages.message import Message

_KEY_BYTES = 8


class Ledger:
    """Keeps each message as often as the file with the most copies has it.

    So one file never loses a row, and two overlapping files give their union. A message with no
    time cannot be known again, and always stays. Each message is remembered as eight bytes of
    hash, in buckets, so that a corpus of many files is still read in little memory.
    """

    def __init__(self) -> None:
        self._earlier: dict[int, bytearray] = defaultdict(bytearray)
        self._current: dict[int, bytearray] = defaultdict(bytearray)

    def next_file(self) -> None:
        """Start on another file."""
        for bucket, keys in self._current.items():
            self._earlier[bucket] += keys
        self._current.clear()

    def new(self, messages: list[Message]) -> list[Message]:
        """Return those of the current file's messages that no earlier file accounts for."""
        return [message for message in messages if not message.time or self._is_new(message)]

    def _is_new(self, message: Message) -> bool:
        # Two hashes, because one has only 32 bits in a browser.
        number = (hash(message[:4]) ^ (hash(message.text) << 32)) & 0xFFFF_FFFF_FFFF_FFFF
        bucket, key = number & 0xFFFF, number.to_bytes(_KEY_BYTES)
        self._current[bucket] += key
        earlier = self._earlier.get(bucket)
        if not earlier or (place := earlier.rfind(key)) < 0:
            return True
        del earlier[place : place + _KEY_BYTES]
        return False
