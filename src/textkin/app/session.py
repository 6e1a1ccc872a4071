"""One visit to the page. The page calls each method by name, with JSON in and out."""

import base64
import re
from collections import Counter
from collections.abc import Callable
from contextlib import chdir, suppress
from typing import Any

from textkin.client import Client, PaperAccount, PendingMatch
from textkin.client.http import is_local, server_address
from textkin.errors import ModelMismatch
from textkin.match import Match, Profile, read_link
from textkin.match.disclosure import DISCLOSURES
from textkin.match.errors import InvalidLink
from textkin.match.exchange import Entrant
from textkin.match.invitation import ProtocolName
from textkin.match.paper import PAPER_READING
from textkin.match.sodium import Sodium
from textkin.messages import Message, Summary, UnknownSender, UnreadableInput, own_messages, read
from textkin.words.percentiles import reading
from textkin.words.tokens import count_words

Tell = Callable[[str, object], None]
"""Sends the page an event's name and its value."""

PATIENCE_SECONDS = 900
"""A phone suspends the page while its user is in another app, and the page has a Cancel button."""

_OPTION = r" --[a-z]"


class Session:
    """Holds the user's messages and words, which never leave the worker, and their match."""

    def __init__(self, client: Client, sodium: Sodium, tell: Tell) -> None:
        self._client = client
        self._sodium = sodium
        self._tell = tell
        self._messages: list[Message] = []
        self._bag: Counter[str] = Counter()
        self._profile: Profile | None = None
        self._prepared: dict[str | None, Match] = {}
        self._account: PaperAccount | None = None
        self._saved_account = b""
        self._pending: tuple[PendingMatch, ProtocolName] | None = None

    def start(self, account: str | None) -> dict[str, Any]:
        """Download the lexicon, and say whether the paper's protocol is on offer."""
        self._saved_account = _decode(account or "")
        self._client.unchecked_lexicon()
        return {"paper": self._client.info.paper is not None, "disclosures": DISCLOSURES}

    def check(self, link: str) -> ProtocolName:
        """Return the protocol of an open invitation to this site, without accepting it."""
        server, invitation = read_link(link)
        address = server and server_address(server)
        if address.lower() not in ("", self._client.connection.address.lower()):
            raise InvalidLink(
                f"This invitation is for another site, {address:.100}",
                "ask your partner to invite you from this one, or to accept an invitation of yours",
            )
        self._client.check(invitation)
        return invitation.protocol

    def read(self, folder: str, paths: list[str]) -> dict[str, Any]:
        """Read exports. `senders` lists names to choose from, unless they say who the user is."""
        self._messages = []
        summary = Summary()
        try:
            with chdir(folder):  # So that errors name a file as the user knows it.
                self._messages = read(
                    paths, owner_apart=True, summary=summary, progress=self._progress
                )
        except UnreadableInput as error:
            raise UnreadableInput(_for_the_page(str(error))) from error
        notes = [note for note in summary.notes if not re.search(_OPTION, note)]
        try:
            own_messages(self._messages)
        except UnknownSender:
            senders = Counter(message.sender for message in self._messages)
            return {"notes": notes, "senders": senders.most_common()}
        return {"notes": notes, "senders": None}

    def choose(self, names: list[str] | None) -> dict[str, Any]:
        """Count the words of these senders, or else of the export's owner."""
        self._profile = None
        self._prepared.clear()
        chosen: list[str | None] = [*names] if names else [None]
        # Each name brings the marked owner's messages with it, and those count once.
        own = {id(m): m for name in chosen for m in own_messages(self._messages, name)}.values()
        self._bag = count_words(message.text for message in own)
        senders = list(dict.fromkeys(message.sender for message in own))
        return {"senders": senders, "messages": len(own), "words": self._bag.total()}

    def profile(self) -> str:
        """Return the profile in the form that `restore` takes."""
        return _encode(self._current_profile().to_bytes())

    def restore(self, profile: str) -> None:
        """Take up a kept profile in place of an export."""
        self._profile = Profile.from_bytes(_decode(profile), "Your kept profile")
        self._current_profile()

    def prepare(self, link: str | None = None) -> None:
        """Encrypt the profile for the next private match, sending nothing."""
        if link not in self._prepared:
            self._prepared = {link: self._new_match(self._current_profile(), link)}

    def enter(self, protocol: ProtocolName, trust: bool, link: str | None = None) -> dict[str, Any]:
        """Accept `link`, or else invite. `leaving` is the request that gives the match up."""
        if protocol == "paper":
            match = self._new_match(self._paper_account().signature(self._bag), link)
        else:
            self._client.refresh()
            self._client.lexicon(trust=trust)
            self._current_profile()
            self.prepare(link)
            match = self._prepared.pop(link)
        pending = self._client.start(match)
        self._pending = pending, protocol
        return {"leaving": pending.leaving, "code": None if link else _code(pending.link)}

    def wait(self) -> dict[str, Any]:
        """Finish the match that `enter` began; after a dropped connection, carry on with it."""
        assert self._pending
        pending, protocol = self._pending
        similarity = pending.wait(progress=self._progress, patience=PATIENCE_SECONDS)
        if protocol == "paper":
            return {"similarity": similarity, "reading": PAPER_READING}
        lexicon = self._client.unchecked_lexicon()
        return {"similarity": similarity, "reading": reading(similarity, lexicon)}

    def erase(self) -> None:
        """Have the server erase the account of the paper's protocol."""
        self._paper_account().leave()

    def _current_profile(self) -> Profile:
        """Profile against the lexicon as it is now. Consent to it is needed only for sending."""
        lexicon = self._client.unchecked_lexicon()
        if self._profile and self._profile.basis == lexicon.digest:
            return self._profile
        if self._profile and not self._bag:
            raise ModelMismatch(
                "This site has changed its word list since you kept your profile",
                "choose your export again",
            )
        self._prepared.clear()
        self._profile = Profile.of(self._bag, lexicon)
        return self._profile

    def _new_match(self, entrant: Entrant, link: str | None) -> Match:
        if link:
            return Match.join(read_link(link)[1].code, entrant, sodium=self._sodium)
        return Match.invite(entrant, sodium=self._sodium)

    def _paper_account(self) -> PaperAccount:
        self._account = self._account or PaperAccount(
            self._client,
            saved=self._saved_account,
            save=lambda saved: self._tell("account", _encode(saved)),
        )
        return self._account

    def _progress(self, stage: str, done: int, total: int | None) -> None:
        self._tell("progress", {"stage": stage, "done": done, "total": total})


def _for_the_page(sentence: str) -> str:
    """Drop a remedy that needs a command-line option or, if it is the only one, say where it is."""
    sentence = re.sub(rf", or [a-z ]+{_OPTION}[a-z -]+\.$", ".", sentence)
    elsewhere = ": use textkin match on a computer, and "
    return re.sub(rf": (?=(add|name)\b.*{_OPTION})", elsewhere, sentence, count=1)


def _code(link: str) -> dict[str, Any]:
    from textkin.app.qr import qr_outline  # Only an inviter should wait for segno to load.

    size, path = qr_outline(link)
    return {"link": link, "size": size, "path": path, "local": is_local(link)}


def _encode(data: bytes) -> str:
    return base64.b64encode(data).decode()


def _decode(text: str) -> bytes:
    """Pass text that is not Base64 on as it is, for the file's reader to call damaged."""
    with suppress(ValueError):
        return base64.b64decode(text)
    return text.encode()
