"""A match carried through a server's mailbox."""

import json
import math
import secrets
import time
from contextlib import suppress

from textkin.client.http import Connection
from textkin.match import Match, MatchFailed, MatchScore
from textkin.match.channel import ROUNDS, Step
from textkin.match.errors import Declined, PartnerLeft, PartnerSilent, ServerUnreachable
from textkin.match.measures import Measure
from textkin.match.sodium import Sodium
from textkin.progress import Progress, silent
from textkin.saved import SavedFormat

PATIENCE_SECONDS = 120.0
POLL_SECONDS = 25
UNCLAIMED_POLL_SECONDS = 5
"""How often an inviter asks whether someone has accepted, and then sent nothing."""

_FORMAT = SavedFormat("match", 1)


class PendingMatch:
    """A match that has a mailbox. As a context manager it leaves however the block ends."""

    def __init__(self, connection: Connection, match: Match, link: str) -> None:
        self.link = link
        self.match = match
        self._connection = connection
        self._path = f"mailboxes/{match.invitation.mailbox}"
        self._token = secrets.token_hex(32)
        self._done: set[str] = set() if match.role == "inviter" else {"accepted"}
        self._last = b""

    def __enter__(self) -> "PendingMatch":
        return self

    def __exit__(self, *failure: object) -> None:
        self.leave()

    @property
    def scores(self) -> dict[Measure, MatchScore]:
        """Each measure that both chose, once `wait` or `finish` has returned."""
        return self.match.scores

    @property
    def is_accepted(self) -> bool:
        """Whether the invitation is known to have a joiner."""
        return "accepted" in self._done

    @property
    def leaving(self) -> tuple[str, str, dict[str, str]]:
        """The method, URL and headers of `leave`'s request, for another thread to send."""
        return "DELETE", *self._connection.prepare(self._path, self._token)

    def to_bytes(self) -> bytes:
        """Return the match as it stands, with its keys and the profile in the clear.

        Store it after each `advance`, or an older copy could be made to answer a second offer.
        """
        header = {"link": self.link, "token": self._token, "done": sorted(self._done)}
        return _FORMAT.pack(header, {**self.match.state(), "last": self._last})

    @classmethod
    def from_bytes(
        cls, data: bytes, connection: Connection, sodium: Sodium | None = None
    ) -> "PendingMatch":
        """Carry on from `to_bytes`, through the same server."""
        with _FORMAT.unpack(data, "The saved match") as (header, parts):
            pending = cls(connection, Match.from_state(parts, sodium=sodium), str(header["link"]))
            pending._token, pending._done = str(header["token"]), set(header["done"])
            pending._last = parts["last"]
            return pending

    def enter(self) -> None:
        """Open the mailbox as the inviter, or claim it as the joiner, and send the offer.

        After `ServerUnreachable`, calling this again carries on where it stopped.
        """
        path = self._path if self.match.role == "inviter" else f"{self._path}/claim"
        self._put("entered", path)
        self._put("offer", self._slot("offer"), self.match.offer)

    def advance(self, seconds: float = POLL_SECONDS) -> bool:
        """Send what is due, and wait up to `seconds` for the partner's next envelope.

        Returns whether it came. Once `is_complete`, `leave` and then `finish`.
        """
        self.enter()
        if self.match.reply:
            self._put("reply", self._slot("reply"), self.match.reply)
            self._last = self._last or self._get("reply", seconds)
            return bool(self._last)
        try:
            offer = self._get("offer", seconds if self.is_accepted else UNCLAIMED_POLL_SECONDS)
        except PartnerLeft as error:
            if self.match.role == "joiner":
                raise
            raise Declined("Your invitation was declined, so nothing was compared") from error
        if offer:
            self.match.answer(offer)
        if offer or self.is_accepted or mailbox_state(self._connection, self._path) != "open":
            self._done.add("accepted")
        return bool(offer)

    @property
    def is_complete(self) -> bool:
        """Whether the partner's last envelope has come."""
        return bool(self._last)

    def wait(self, *, progress: Progress = silent, patience: float = PATIENCE_SECONDS) -> float:
        """Block until the match is over, and return the similarity of the first of `scores`.

        An inviter waits for a joiner until the invitation expires. From then on a partner has
        `patience` seconds for each envelope. After `ServerUnreachable` or `PartnerSilent`,
        calling this again carries on where it stopped.
        """
        try:
            progress("Waiting for your partner", 0, None)
            while not self.is_complete:
                self._await_envelope(patience)
        except (ServerUnreachable, PartnerSilent):
            raise
        except BaseException:
            self.leave()
            raise
        self.leave()
        return self.finish()

    def finish(self) -> float:
        """Decrypt. Leave first, so that no request can depend on how that goes."""
        return self.match.finish(self._last)

    def leave(self) -> None:
        """Acknowledge all envelopes, and tell a partner who is still waiting to stop."""
        if "left" not in self._done:
            self._done.add("left")
            # One short try is enough, because mailboxes expire.
            with suppress(ConnectionError, MatchFailed):
                self._connection.send(*self.leaving, None, 3)

    def _await_envelope(self, patience: float) -> None:
        deadline = math.inf
        while True:
            asked = time.monotonic()
            if self.is_accepted:
                deadline = min(deadline, asked + patience)
            if self.advance(min(max(deadline - asked, 0), POLL_SECONDS)):
                return
            if asked >= deadline:  # Not the time now: a suspended device has to look again.
                raise PartnerSilent(
                    f"Your partner has not answered for {patience:g} seconds", "start a new match"
                )
            if time.monotonic() - asked < 0.5:
                self._connection.sleep(0.5)  # A server that is shutting down answers at once.

    def _put(self, name: str, path: str, envelope: bytes | None = None) -> None:
        if name not in self._done:
            self._connection.request("PUT", path, envelope, token=self._token)
            self._done.add(name)

    def _get(self, step: Step, seconds: float) -> bytes:
        wait = math.ceil(seconds)
        path = f"{self._slot(step)}?wait={wait}"
        return self._connection.request("GET", path, token=self._token, wait=wait)

    def _slot(self, step: Step) -> str:
        return f"{self._path}/envelopes/{ROUNDS[step]}"


def mailbox_state(connection: Connection, path: str) -> str:
    """Return ``open``, ``claimed`` or ``closed``."""
    with connection.reading():
        return str(json.loads(connection.request("GET", path))["state"])
