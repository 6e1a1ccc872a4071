"""A device's account with the paper's backend (the paper's figure 1)."""

import base64
import hashlib
import json
import secrets
import struct
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from textkin.client.client import Client
from textkin.client.http import is_local
from textkin.errors import InvalidValue, TooLittleText
from textkin.match import PaperSignature
from textkin.match.errors import UnknownAccount
from textkin.match.paper import MAX_SIGNATURE_WORDS, choose_words
from textkin.match.scores import amount_of
from textkin.saved import SavedFormat
from textkin.wmd import Signature
from textkin.words.profile import require_words
from textkin.words.tfidf import PAPER_K

MIN_SIGNATURE_WORDS = 10

_FORMAT = SavedFormat("account", 1)


@dataclass(frozen=True)
class _State:
    """`vocabulary` hashes what the server holds, and `inputs` all that went into `signature`."""

    server: str
    token: str = field(default="", repr=False)
    decoy_key: str = field(default_factory=secrets.token_hex, repr=False)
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
        address = self._connection.address
        self._state = _State.from_bytes(saved, name) if saved else _State(address)
        if self._state.server != address:
            raise InvalidValue(f"{name} belongs to another server than {address}", "use that one")
        if address.lower().startswith("http://") and not is_local(address):
            raise InvalidValue(
                f"{address} is not encrypted, so anyone on the way would read your words",
                "use an https address",
            )

    def submit(self, bag: Mapping[str, int]) -> tuple[dict[str, int], int]:
        """Register if need be, and see that the server holds this vocabulary, without counts.

        Returns the published document frequencies of its words, and the number of users.
        """
        limit = self._client.paper_info().max_vocabulary
        words = sorted(sorted(bag, key=lambda word: (-bag[word], word))[:limit])
        if self._state.token:
            with suppress(UnknownAccount):
                return self._submit(words)
        self._register()
        return self._submit(words)

    def signature(self, bag: Mapping[str, int], *, k: int = PAPER_K) -> PaperSignature:
        """Return the signature of the `k` words with the highest tf-idf.

        It is made anew only if the embedding, the published frequencies or the bag has changed.
        Either way the server keeps the vocabulary for another term.
        """
        if not 0 < k <= MAX_SIGNATURE_WORDS:
            raise InvalidValue(f"k is {k}", f"choose from 1 to {MAX_SIGNATURE_WORDS}")
        paper, lexicon = self._client.paper_info(), self._client.unchecked_lexicon()
        # Text that is too short or in another language should not be disclosed in vain.
        amount = amount_of(require_words(bag, lexicon))
        needed = min(k, MIN_SIGNATURE_WORDS)
        _require_signable(len((bag.keys() & lexicon.positions) - lexicon.stop_words), needed)
        counts = self.submit(bag)
        inputs = _digest([paper.embedding, paper.frequencies, k, sorted(bag.items())])
        if self._state.inputs != inputs:
            signature = self._sign(bag, counts, k, paper.min_share).pack()
            self._change(inputs=inputs, signature=signature)
        return replace(PaperSignature.from_bytes(self._state.signature), amount=amount)

    def leave(self) -> None:
        """Have the server erase the account and its vocabulary, then forget it here."""
        if self._state.token:
            self._connection.request("DELETE", "users/me", token=self._state.token)
            self._save(b"")
            self._state = _State(self._state.server)

    def _register(self) -> None:
        with self._connection.reading():
            token = json.loads(self._connection.request("POST", "users"))["token"]
            if not (token.isascii() and token.isprintable()):
                raise ValueError
        self._state = replace(self._state, token=token, vocabulary="")

    def _submit(self, words: list[str]) -> tuple[dict[str, int], int]:
        request, token, vocabulary = self._connection.request, self._state.token, _digest(words)
        if vocabulary == self._state.vocabulary:
            body = request("GET", "users/me/frequencies", token=token)
        else:
            # Saved first: no word may be sent under a token that could be lost, and should the
            # request fail, it is not known which vocabulary the server holds.
            self._change(vocabulary="", inputs="")
            body = request("PUT", "users/me/vocabulary", {"words": words}, token=token)
            self._change(vocabulary=vocabulary)
        with self._connection.reading():
            said = json.loads(body)
            users, frequencies = said["users"], said["frequencies"]
            numbers = (users, *frequencies.values())
            if not all(type(number) is int and 0 <= number <= users < 2**53 for number in numbers):
                raise ValueError
            return frequencies, users

    def _sign(
        self, bag: Mapping[str, int], counts: tuple[dict[str, int], int], k: int, p_min: float
    ) -> Signature:
        needed = min(k, MIN_SIGNATURE_WORDS)
        lexicon, key = self._client.unchecked_lexicon(), self._state.decoy_key.encode()
        weights, asked = choose_words(bag, *counts, lexicon, key=key, k=k, p_min=p_min)
        _require_signable(len(weights), needed)
        vectors, embedding = self._fetch_vectors(asked)
        known = {word: weight for word, weight in weights.items() if any(vectors[word])}
        _require_signable(len(known), needed)
        rows = [vectors[word] for word in known]
        return Signature(rows, list(known.values()), model=embedding)

    def _fetch_vectors(self, words: list[str]) -> tuple[dict[str, tuple[float, ...]], str]:
        token = self._state.token
        body = self._connection.request("POST", "users/me/vectors", {"words": words}, token=token)
        with self._connection.reading():
            said = json.loads(body)
            data = base64.b64decode(said["vectors"])
            whole = data and len(data) == 2 * len(words) * int(said["dimensions"])
            if not whole or not said["embedding"].isascii():
                raise ValueError
            rows = struct.iter_unpack(f"<{len(data) // len(words) // 2}e", data)
            return dict(zip(words, rows, strict=True)), said["embedding"]

    def _change(self, **values: Any) -> None:
        state = replace(self._state, **values)
        self._save(state.to_bytes())
        self._state = state


def _require_signable(count: int, needed: int) -> None:
    if count < needed:
        raise TooLittleText(
            f"Only {count} of your words can go into a signature, which needs {needed}",
            "give more messages, or use a server with more users in your language",
        )


def _digest(value: Any) -> str:
    return hashlib.blake2b(json.dumps(value).encode(), digest_size=16).hexdigest()
