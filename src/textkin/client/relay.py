"""A match carried through a server's mailbox."""

import math
import secrets
import time
from contextlib import suppress

from textkin.client.http import Connection
from textkin.match import Match, MatchFailed
from textkin.match.channel import ROUNDS, Step
from textkin.match.errors import PartnerSilent, ServerUnreachable
from textkin.progress import Progress, silent

PATIENCE_SECONDS = 120.0
POLL_SECONDS = 25


class PendingMatch:
    """A match that has a mailbox. As a context manager it leaves however the block ends."""

    def __init__(self, connection: Connection, match: Match, link: str) -> None:
        self.link = link
        self._connection = connection
        self._match = match
        self._path = f"mailboxes/{match.mailbox}"
        self._token = secrets.token_hex(32)
        self._sent: set[Step] = set()
        self._received: dict[Step, bytes] = {}
        self._left = False

    def __enter__(self) -> "PendingMatch":
        return self

    def __exit__(self, *failure: object) -> None:
        self.leave()

    @property
    def leaving(self) -> tuple[str, str, dict[str, str]]:
        """The method, URL and headers of `leave`'s request, for another thread to send."""
        return "DELETE", *self._connection.prepare(self._path, self._token)

    def enter(self) -> None:
        """Open the mailbox as the inviter, or claim it as the joiner, and send the offer."""
        path = self._path if self._match.role == "inviter" else f"{self._path}/claim"
        try:
            self._connection.request("PUT", path, token=self._token)
            self._send("offer", self._match.offer)
        except BaseException:
            self.leave()
            raise

    def wait(self, *, progress: Progress = silent, patience: float = PATIENCE_SECONDS) -> float:
        """Block until the match is over, and return the similarity.

        An inviter waits for a joiner until the invitation expires. From then on a partner has
        `patience` seconds for each envelope. After `ServerUnreachable` or `PartnerSilent`,
        calling this again carries on where it stopped.
        """
        try:
            progress("Waiting for your partner", 0, None)
            offer = self._receive("offer", math.inf if self._match.role == "inviter" else patience)
            progress("Comparing", 0, None)
            self._send("reply", self._match.answer(offer))
            reply = self._receive("reply", patience)
        except (ServerUnreachable, PartnerSilent):
            raise
        except BaseException:
            self.leave()
            raise
        self.leave()  # Before decrypting, so that no request can depend on how that goes.
        return self._match.finish(reply)

    def leave(self) -> None:
        """Acknowledge all envelopes, and tell a partner who is still waiting to stop."""
        if not self._left:
            self._left = True
            # One short try is enough, because mailboxes expire.
            with suppress(ConnectionError, MatchFailed):
                self._connection.send(*self.leaving, None, 3)

    def _send(self, step: Step, envelope: bytes) -> None:
        if step not in self._sent:
            self._connection.request("PUT", self._slot(step), envelope, token=self._token)
            self._sent.add(step)

    def _receive(self, step: Step, patience: float) -> bytes:
        deadline = time.monotonic() + patience
        while step not in self._received:
            asked = time.monotonic()
            wait = math.ceil(min(max(deadline - asked, 0), POLL_SECONDS))
            path = f"{self._slot(step)}?wait={wait}"
            if envelope := self._connection.request("GET", path, token=self._token, wait=wait):
                self._received[step] = envelope
            elif asked >= deadline:  # Not the time now: a suspended device has to look again.
                raise PartnerSilent(
                    f"Your partner has not answered for {patience:g} seconds", "start a new match"
                )
            elif time.monotonic() - asked < 0.5:
                self._connection.sleep(0.5)  # A server that is shutting down answers at once.
        return self._received[step]

    def _slot(self, step: Step) -> str:
        return f"{self._path}/envelopes/{ROUNDS[step]}"
