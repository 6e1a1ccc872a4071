"""The way in to a server: its lexicon, inviting and joining."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from functools import cached_property

from textkin.client.http import Connection, Send, refusal, server_address
from textkin.client.info import PaperInfo, ServerInfo
from textkin.client.relay import PendingMatch, mailbox_state
from textkin.errors import InvalidValue, Remedy
from textkin.match import Invitation, Match, Profile, check_lexicon, read_link
from textkin.match.errors import (
    LinkExpired,
    LinkUsed,
    PartnerLeft,
    ServerRefused,
    ServerUnreachable,
)
from textkin.match.measures import Entrant
from textkin.match.sodium import Sodium
from textkin.words.lexicon import Lexicon

Words = Sequence[str] | Mapping[str, int] | Entrant
"""Someone's texts, oldest first; a bag of their words; or a `Profile` or `PaperSignature`.

The last two are compared on all that they hold, whatever `subjects` says.
"""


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
        self._interrupted: dict[str, PendingMatch] = {}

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
        """Return the lexicon for comparing subjects; one that is not stock needs `trust`."""
        lexicon = self.unchecked_lexicon()
        check_lexicon(lexicon, trust=trust)
        return lexicon

    def unchecked_lexicon(self) -> Lexicon:
        """Return the server's lexicon, whatever it holds."""
        digest = self.info.lexicon
        if self._lexicon is None or self._lexicon.digest != digest:
            name = f"The word list of {self.connection.address}"
            lexicon = Lexicon.from_bytes(self.connection.request("GET", f"lexicons/{digest}"), name)
            if lexicon.digest != digest:
                raise ServerRefused(f"{name} is not the one it announced", "tell its operator")
            self._lexicon = lexicon
        return self._lexicon

    def check(self, invitation: Invitation) -> None:
        """Refuse an invitation that can no longer be accepted, without accepting it."""
        if invitation.protocol == "paper":
            invitation.agree({"paper": self.paper_info().embedding})
        state = mailbox_state(self.connection, f"mailboxes/{invitation.mailbox}")
        if state != "open":
            raise refusal("used" if state == "claimed" else "closed_link")

    def invite(
        self, words: Words, *, subjects: bool = False, trust_lexicon: bool = False
    ) -> PendingMatch:
        """Open a match. Give its `link` to one person, then `wait`.

        `subjects` is the user's consent to have those compared too, if the partner gives theirs.
        """
        self.refresh()
        entrant = self._entrant(words, subjects, trust_lexicon)
        return self.start(Match.invite(entrant, sodium=self._sodium))

    def join(
        self, link: str, words: Words, *, subjects: bool = False, trust_lexicon: bool = False
    ) -> PendingMatch:
        """Accept an invitation, then `wait`. A fault in your own text leaves the link unused.

        After `ServerUnreachable`, calling this again carries on with the same match.
        """
        invitation = read_link(link)[1]
        if interrupted := self._interrupted.pop(invitation.code, None):
            return self._enter(interrupted)
        self.refresh()
        # A partner who has not chosen subjects spares the download, but a bag has nothing else.
        wanted = subjects and ("subjects" in invitation.measures or isinstance(words, Mapping))
        entrant = self._entrant(words, wanted, trust_lexicon)
        return self.start(Match.join(invitation.code, entrant, sodium=self._sodium))

    def decline(self, link: str) -> None:
        """Use an invitation up, and let its sender know."""
        invitation = read_link(link)[1]
        path, token = f"mailboxes/{invitation.mailbox}", invitation.derive("declining", 32).hex()
        with suppress(LinkUsed, LinkExpired, PartnerLeft):
            self.connection.request("PUT", f"{path}/claim", token=token)
            self.connection.request("DELETE", path, token=token)

    def prepare(self, match: Match) -> PendingMatch:
        """Return a `Match` on its way to this server, with nothing sent yet."""
        public_url = self.info.public_url if match.role == "inviter" else None
        link = match.invitation.link(public_url or self.connection.address)
        return PendingMatch(self.connection, match, link)

    def start(self, match: Match) -> PendingMatch:
        """Invite or join with a `Match` that was made ahead, while the user was reading."""
        return self._enter(self.prepare(match))

    def _enter(self, pending: PendingMatch) -> PendingMatch:
        try:
            pending.enter()
        except ServerUnreachable:
            if pending.match.role == "joiner":
                self._interrupted[pending.match.invitation.code] = pending
            raise
        except BaseException:
            pending.leave()
            raise
        return pending

    def _entrant(self, words: Words, subjects: bool, trust: bool) -> Entrant:
        if isinstance(words, Sequence):
            return Profile.from_texts(
                words, subjects=self.lexicon(trust=trust) if subjects else None
            )
        if not isinstance(words, Mapping):
            return words
        if not subjects:
            raise InvalidValue(
                "A bag of words shows only subjects, where a cheating partner can test for a word",
                "pass the texts, to compare style",
                Remedy("agree to that", "subjects"),
            )
        return Profile.of(words, self.lexicon(trust=trust))
