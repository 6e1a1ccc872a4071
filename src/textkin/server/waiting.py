"""Long polls that wake when their mailbox changes, whichever worker or server changed it."""

import asyncio
import time
from contextlib import suppress

from textkin.server import mailboxes
from textkin.server.refusals import Refusal
from textkin.server.storage import Storage
from textkin.server.tokens import hashed

_SHORTEST_PAUSE = 0.02
_LONGEST_PAUSE = 0.25


class WaitingRoom:
    """One query for all of a worker's waiting requests stands in for each of them asking."""

    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._waiting: dict[str, dict[asyncio.Event, int]] = {}
        self._occupied = asyncio.Event()
        self._closed = False

    async def receive(self, name: str, token: str, round: int, seconds: float) -> bytes | None:
        """Return the partner's envelope as soon as it comes, or None after `seconds`."""
        deadline = time.monotonic() + seconds
        while True:
            found = await self._storage.read(mailboxes.receive, name, token, round)
            if isinstance(found, bytes):
                return found
            left = deadline - time.monotonic()
            if left <= 0 or self._closed:
                return None
            await self._sleep(hashed(name), found.revision, min(left, found.expires - time.time()))

    def wake(self, name: str) -> None:
        """Pass on at once a change that this worker made."""
        for alarm in self._waiting.get(hashed(name), ()):
            alarm.set()

    def close(self) -> None:
        """Send everyone away empty-handed, so that shutting down waits for no long poll."""
        self._closed = True
        for alarms in self._waiting.values():
            for alarm in alarms:
                alarm.set()

    async def watch(self) -> None:
        """Look for other workers' changes until cancelled; an empty room costs nothing."""
        while await self._occupied.wait():
            start, keys = time.monotonic(), list(self._waiting)
            try:
                revisions = await self._storage.read(mailboxes.revisions, keys)
            except Refusal:
                revisions = {}  # Those who wake will meet the outage, and report it.
            for key in keys:
                for alarm, seen in self._waiting.get(key, {}).items():
                    if revisions.get(key) != seen:
                        alarm.set()
            spent = time.monotonic() - start
            await asyncio.sleep(min(max(_SHORTEST_PAUSE, 5 * spent), _LONGEST_PAUSE))

    async def _sleep(self, key: str, revision: int, seconds: float) -> None:
        alarm = asyncio.Event()
        self._waiting.setdefault(key, {})[alarm] = revision
        self._occupied.set()
        try:
            with suppress(TimeoutError):
                await asyncio.wait_for(alarm.wait(), seconds)
        finally:
            del self._waiting[key][alarm]
            if not self._waiting[key]:
                del self._waiting[key]
            if not self._waiting:
                self._occupied.clear()
