"""The app's side of a match. The page calls each method by name, with JSON in and out.

The page keeps the profile, the match and the account, and passes them in, so that all its tabs
agree and nothing is lost with the worker.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from textkin.app.replay import Replay, Unanswered, decode, encode
from textkin.app.sodium import BrowserSodium
from textkin.client import Client, PaperAccount, PendingMatch
from textkin.client.http import is_local, server_address
from textkin.errors import ModelMismatch
from textkin.match import Match, Profile, read_link
from textkin.match.disclosure import DISCLOSURES, keeping
from textkin.match.measures import Entrant
from textkin.messages import Message
from textkin.style.profile import style_basis
from textkin.words.tokens import count_words


class Session:
    """Holds the user's own texts, which never leave the worker."""

    def __init__(self, operate: Callable[..., Any]) -> None:
        self._sodium = BrowserSodium(operate)
        self._replay = Replay()
        self._texts: list[str] = []
        self._bag: Mapping[str, int] = {}
        self._clients: dict[str, Client] = {}
        self._prepared: dict[tuple[Entrant, str | None], Match] = {}
        self._kept: dict[str, str | None] = {}

    def take(self, messages: Iterable[Message]) -> dict[str, Any]:
        """Profile the style of the user's messages."""
        own = list(messages)
        texts = [message.text for message in own]
        profile = Profile.from_texts(texts)
        self._texts, self._bag = texts, {}
        senders = list(dict.fromkeys(message.sender for message in own))
        return {"senders": senders, "messages": len(own), "profile": encode(profile.to_bytes())}

    def disclosures(self) -> Mapping[str, tuple[str, ...]]:
        """Return what the user must be told before each choice."""
        return DISCLOSURES

    def measures(self, profile: str) -> list[str]:
        """Return what a kept profile can still be compared on."""
        kept = _opened(profile)
        is_stale = kept.style and kept.style.basis != style_basis()
        return [measure for measure in kept.parts if not (measure == "style" and is_stale)]

    def invitation(self, text: str) -> dict[str, Any]:
        """Find the invitation in some text, contacting nobody."""
        server, invitation = read_link(text)
        relay = server and server_address(server)
        return {"relay": relay, "code": invitation.code, "measures": invitation.measures}

    def address(self, text: str) -> str:
        """Return the address of a relay that the user typed."""
        return server_address(text if "://" in text else f"https://{text.strip()}")

    def prepare(self, profile: str, code: str | None) -> None:
        """Encrypt the profile for a match on style, while the user reads."""
        entrant = replace(_opened(profile), subjects=None)
        self._prepared = {(entrant, code): self._new_match(entrant, code)}

    def talk(
        self,
        task: str,
        relay: str,
        options: Mapping[str, Any],
        answers: Mapping[str, list[Any]],
        kept: dict[str, str | None],
    ) -> dict[str, Any]:
        """Take a task as far as the relay's `answers` allow.

        Returns its `value` or else its next `request`, and what has changed of the `kept` match
        and account.
        """
        self._replay.answers, self._kept = answers, dict(kept)
        if relay not in self._clients:
            send, sleep = self._replay.send, self._replay.sleep
            self._clients[relay] = Client(relay, send=send, sleep=sleep, sodium=self._sodium)
        try:
            outcome = {"value": getattr(self, f"_{task}")(self._clients[relay], **options)}
        except Unanswered as unanswered:
            outcome = {"request": unanswered.request}
        return {**outcome, "keep": {k: v for k, v in self._kept.items() if v != kept[k]}}

    def _paper_terms(self, client: Client) -> str | None:
        paper = client.refresh().paper
        return keeping(paper.keep_days) if paper else None

    def _check(self, client: Client, code: str) -> None:
        client.check(read_link(f"#{code}")[1])

    def _decline(self, client: Client, code: str) -> None:
        client.decline(f"#{code}")

    def _erase(self, client: Client) -> None:
        self._account(client).leave()

    def _begin(
        self, client: Client, profile: str | None, code: str | None, choice: str, trust: bool
    ) -> dict[str, Any]:
        """Make a match on ``style``, on ``subjects`` too, or by the ``paper``; send none of it."""
        entrant: Entrant
        if choice != "style" or not code:
            client.refresh()
        if choice == "paper":
            entrant = self._account(client).signature(self._words())
        else:
            entrant = self._profile(client, _opened(profile or ""), choice == "subjects", trust)
        pending = client.prepare(self._new_match(entrant, code))
        self._prepared = {}
        self._kept["match"] = encode(pending.to_bytes())
        return {
            "code": pending.match.invitation.code,
            "offered": pending.match.measures,
            "leaving": pending.leaving,
            "qr": None if code else _drawn(pending.link),
        }

    def _enter(self, client: Client) -> None:
        with self._pending(client) as pending:
            pending.enter()

    def _advance(self, client: Client) -> dict[str, bool]:
        with self._pending(client) as pending:
            moved = pending.advance()
        return {"moved": moved, "accepted": pending.is_accepted, "complete": pending.is_complete}

    def _finish(self, client: Client) -> dict[str, Any]:
        with self._pending(client) as pending:
            pending.finish()
        return {measure: asdict(score) for measure, score in pending.scores.items()}

    @contextmanager
    def _pending(self, client: Client) -> Iterator[PendingMatch]:
        saved = decode(self._kept["match"] or "")
        pending = PendingMatch.from_bytes(saved, client.connection, self._sodium)
        try:
            yield pending
        finally:
            self._kept["match"] = encode(pending.to_bytes())

    def _profile(self, client: Client, profile: Profile, subjects: bool, trust: bool) -> Profile:
        if not subjects:
            return replace(profile, subjects=None)
        lexicon = client.lexicon(trust=trust)
        if not profile.subjects:
            return replace(profile, subjects=Profile.of(self._words(), lexicon).subjects)
        if profile.subjects.basis != lexicon.digest:
            raise ModelMismatch(
                "This server has another word list than your kept profile", "choose your chat again"
            )
        return profile

    def _words(self) -> Mapping[str, int]:
        self._bag = self._bag or count_words(self._texts)
        return self._bag

    def _new_match(self, entrant: Entrant, code: str | None) -> Match:
        if prepared := self._prepared.get((entrant, code)):
            return prepared
        if code:
            return Match.join(code, entrant, sodium=self._sodium)
        return Match.invite(entrant, sodium=self._sodium)

    def _account(self, client: Client) -> PaperAccount:
        def save(data: bytes) -> None:
            self._kept["account"] = encode(data) or None

        return PaperAccount(client, saved=decode(self._kept["account"] or ""), save=save)


def _opened(profile: str) -> Profile:
    return Profile.from_bytes(decode(profile), "Your kept profile")


def _drawn(link: str) -> dict[str, Any]:
    from textkin.app.qr import qr_outline  # Only an inviter should wait for segno to load.

    size, path = qr_outline(link)
    return {"link": link, "size": size, "path": path, "local": is_local(link)}
