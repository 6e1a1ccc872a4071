"""A device's account with the paper's backend (the paper's figure 1)."""

import base64
import hashlib
import json
import secrets
import struct
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from textkin.client.client import Client
from textkin.client.http import is_local
from textkin.client.info import PaperInfo
from textkin.errors import InvalidValue, TooLittleText
from textkin.match import PaperSignature
from textkin.match.errors import ServerRefused, UnknownAccount
from textkin.match.paper import MAX_SIGNATURE_WORDS, choose_words
from textkin.saved import SavedFormat
from textkin.transport.packing import PlainSignature
from textkin.words.tfidf import PAPER_K

MIN_SIGNATURE_WORDS = 10

_FORMAT = SavedFormat("account", 1)


@dataclass(frozen=True)
class _State:
    """`vocabulary` hashes what the server holds, and `inputs` all that went into `signature`."""

    server: str
    token: str = field(repr=False)
    decoy_key: str = field(repr=False)
    vocabulary: str = ""
    inputs: str = ""
    signature: bytes = field(default=b"", repr=False)

    def to_bytes(self) -> bytes:
        header = asdict(self)
        return _FORMAT.pack(header, {"signature": header.pop("signature")})

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "_State":
        with _FORMAT.unpack(data, name) as (header, parts):
            texts = ("server", "token", "decoy_key", "vocabulary", "inputs")
            return cls(**{text: str(header[text]) for text in texts}, signature=parts["signature"])


class PaperAccount:
    """Discloses a user's vocabulary to a server: show them `DISCLOSURES["paper"]` first.

    `save` is called with the account's bytes whenever they change, and with empty bytes after
    `leave`. Keep them private, and pass them as `saved` the next time; errors call them `name`.
    They hold the only token that can erase the vocabulary.
    """

    def __init__(
        self,
        client: Client,
        *,
        save: Callable[[bytes], object],
        saved: bytes | None = None,
        name: str = "The saved account",
    ) -> None:
        self._client = client
        self._connection = client.connection
        self._save = save
        self._state = _State.from_bytes(saved, name) if saved else None
        address = self._connection.address
        if self._state and self._state.server != address:
            raise InvalidValue(f"{name} belongs to another server than {address}: use that one.")
        if address.lower().startswith("http://") and not is_local(address):
            raise InvalidValue(
                f"{address} is not encrypted, so anyone on the way would read your words: "
                "use an https address."
            )

    def submit(self, bag: Mapping[str, int]) -> tuple[dict[str, int], int]:
        """Register if need be, and see that the server holds this vocabulary, without counts.

        Returns the published document frequencies of its words, and the number of users.
        """
        limit = self._client.paper_info().max_vocabulary
        words = sorted(sorted(bag, key=lambda word: (-bag[word], word))[:limit])
        if self._state:
            try:
                return self._submit(self._state, words)
            except UnknownAccount:
                pass
        return self._submit(self._register(), words)

    def signature(self, bag: Mapping[str, int], *, k: int = PAPER_K) -> PaperSignature:
        """Return the signature of the `k` words with the highest tf-idf.

        It is made anew only if the embedding, the published frequencies or the bag has changed.
        """
        if not 0 < k <= MAX_SIGNATURE_WORDS:
            raise InvalidValue(f"k is {k}: choose from 1 to {MAX_SIGNATURE_WORDS}.")
        needed = min(k, MIN_SIGNATURE_WORDS)
        _require_words(len(bag), needed)
        paper = self._client.paper_info()
        inputs = _digest([paper.embedding, paper.frequencies, k, sorted(bag.items())])
        if not self._state or self._state.inputs != inputs:
            frequencies, users = self.submit(bag)
            assert self._state
            lexicon = self._client.unchecked_lexicon()
            key = self._state.decoy_key.encode()
            weights, asked = choose_words(
                bag, frequencies, users, lexicon, key=key, k=k, p_min=paper.min_share
            )
            _require_words(len(weights), needed)
            vectors, embedding = self._fetch_vectors(asked, paper, self._state.token)
            known = [word for word in weights if any(vectors[word])]
            _require_words(len(known), needed)
            made = PlainSignature.of(
                [vectors[word] for word in known], [weights[w] for w in known], model=embedding
            )
            self._keep(replace(self._state, inputs=inputs, signature=made.pack()))
        return PaperSignature.from_bytes(self._state.signature)

    def leave(self) -> None:
        """Have the server erase the account and its vocabulary, then forget it here."""
        if self._state:
            self._connection.request("DELETE", "users/me", token=self._state.token)
            self._save(b"")
            self._state = None

    def _register(self) -> _State:
        with self._connection.reading():
            token = json.loads(self._connection.request("POST", "users"))["token"]
            if not (token.isascii() and token.isprintable()):
                raise ValueError
        key = self._state.decoy_key if self._state else secrets.token_hex(32)
        # Saved before any word is sent, so that no vocabulary is left without its token.
        return self._keep(_State(self._connection.address, token, key))

    def _submit(self, state: _State, words: list[str]) -> tuple[dict[str, int], int]:
        request, vocabulary = self._connection.request, _digest(words)
        if vocabulary == state.vocabulary:
            body = request("GET", "users/me/frequencies", token=state.token)
        else:
            self._keep(replace(state, vocabulary="", inputs=""))  # Unknown, should this fail.
            body = request("PUT", "users/me/vocabulary", {"words": words}, token=state.token)
            self._keep(replace(state, vocabulary=vocabulary, inputs=""))
        with self._connection.reading():
            said = json.loads(body)
            users, frequencies = said["users"], said["frequencies"]
            numbers = (users, *frequencies.values())
            if not all(type(number) is int and 0 <= number <= users < 2**53 for number in numbers):
                raise ValueError
            return frequencies, users

    def _fetch_vectors(
        self, words: list[str], paper: PaperInfo, token: str
    ) -> tuple[dict[str, tuple[float, ...]], str]:
        if len(words) > paper.max_vector_words:
            raise ServerRefused("The server gives too few vectors at once: use a smaller k.")
        body = self._connection.request("POST", "users/me/vectors", {"words": words}, token=token)
        with self._connection.reading():
            said = json.loads(body)
            data = base64.b64decode(said["vectors"])
            if not data or len(data) != 2 * len(words) * said["dimensions"]:
                raise ValueError
            rows = struct.iter_unpack(f"<{len(data) // len(words) // 2}e", data)
            return dict(zip(words, rows, strict=True)), said["embedding"]

    def _keep(self, state: _State) -> _State:
        self._save(state.to_bytes())
        self._state = state
        return state


def _require_words(count: int, needed: int) -> None:
    if count < needed:
        raise TooLittleText(
            f"Only {count} of your words can go into a signature, which needs {needed}: give more "
            "messages, or use a server with more users in your language."
        )


def _digest(value: Any) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=16).hexdigest()
