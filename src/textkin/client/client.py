"""The way in to a server: its lexicon, inviting and joining."""

import json
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from functools import cached_property

from textkin.client.http import Connection, Send, refusal, server_address
from textkin.client.info import PaperInfo, ServerInfo
from textkin.client.relay import PendingMatch
from textkin.match import Invitation, Match, Profile, check_lexicon, read_link
from textkin.match.errors import ServerRefused
from textkin.match.exchange import Entrant
from textkin.match.sodium import Sodium
from textkin.words.lexicon import Lexicon

Words = Mapping[str, int] | Entrant
"""A bag of words or a `Profile` for the private protocol, or a `PaperSignature`."""


class Client:
    """Matches through the server at `url`, and through no other.

    `send`, `sodium` and `sleep` stand in for httpx, PyNaCl and `time.sleep` where those are
    missing, as in a browser. Use it as a context manager to close its connection.
    """

    def __init__(
        self,
        url: str,
        *,
        send: Send | None = None,
        sodium: Sodium | None = None,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        address = server_address(url)
        self._open = ExitStack()
        if send is None:
            from textkin.client.native import HttpxSend

            send = self._open.enter_context(closing(HttpxSend(address)))
        self.connection = Connection(address, send, sleep)
        self._sodium = sodium
        self._lexicon: Lexicon | None = None

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *failure: object) -> None:
        self._open.close()

    @cached_property
    def info(self) -> ServerInfo:
        """What the server said about itself when it was last asked."""
        with self.connection.reading():
            return ServerInfo.from_json(self.connection.request("GET", "info"))

    def refresh(self) -> ServerInfo:
        """Ask the server about itself again."""
        vars(self).pop("info", None)
        return self.info

    def paper_info(self) -> PaperInfo:
        """Return the present state of the paper's backend, or refuse a server without one."""
        if paper := self.refresh().paper:
            return paper
        raise ServerRefused(
            f"{self.connection.address} does not offer the paper's protocol", "use the private one"
        )

    def lexicon(self, *, trust: bool = False) -> Lexicon:
        """Return the lexicon for private matches; one that is not stock needs `trust`."""
        lexicon = self.unchecked_lexicon()
        check_lexicon(lexicon, trust=trust)
        return lexicon

    def unchecked_lexicon(self) -> Lexicon:
        """Return the server's lexicon, whatever it holds."""
        digest = self.info.lexicon
        if self._lexicon is None or self._lexicon.digest != digest:
            name = f"The lexicon of {self.connection.address}"
            lexicon = Lexicon.from_bytes(self.connection.request("GET", f"lexicons/{digest}"), name)
            if lexicon.digest != digest:
                raise ServerRefused(f"{name} is not the one it announced", "tell its operator")
            self._lexicon = lexicon
        return self._lexicon

    def check(self, invitation: Invitation) -> None:
        """Raise what accepting an invitation would raise, without accepting it."""
        paper = invitation.protocol == "paper"
        basis = self.paper_info().embedding if paper else self.info.lexicon
        invitation.require(invitation.protocol, basis)
        with self.connection.reading():
            path = f"mailboxes/{invitation.mailbox(basis)}"
            state = json.loads(self.connection.request("GET", path))["state"]
        if state != "open":
            raise refusal("used" if state == "claimed" else "closed_link")

    def invite(self, words: Words, *, trust_lexicon: bool = False) -> PendingMatch:
        """Open a match. Give its `link` to one person, then `wait`."""
        self.refresh()
        return self.start(Match.invite(self._entrant(words, trust_lexicon), sodium=self._sodium))

    def join(self, link: str, words: Words, *, trust_lexicon: bool = False) -> PendingMatch:
        """Accept an invitation, then `wait`. A fault in your own text leaves the link unused."""
        code = read_link(link)[1].code
        self.refresh()
        entrant = self._entrant(words, trust_lexicon)
        return self.start(Match.join(code, entrant, sodium=self._sodium))

    def start(self, match: Match) -> PendingMatch:
        """Invite or join with a `Match` that was prepared ahead, while the user was reading."""
        link = match.invitation.link(self.info.public_url or self.connection.address)
        pending = PendingMatch(self.connection, match, link)
        pending.enter()
        return pending

    def _entrant(self, words: Words, trust: bool) -> Entrant:
        return Profile.of(words, self.lexicon(trust=trust)) if isinstance(words, Mapping) else words
