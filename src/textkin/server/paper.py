"""The HTTP interface of the paper's backend (its section IV-B)."""

import asyncio
import base64
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, TypeVar

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from textkin.server import accounts, frequencies
from textkin.server.frequencies import Frequencies
from textkin.server.limits import Limits
from textkin.server.refusals import described
from textkin.server.settings import MAX_VECTOR_WORDS, MAX_VOCABULARY, PaperSettings
from textkin.server.storage import Storage
from textkin.server.tokens import Token

if TYPE_CHECKING:
    from textkin.server.vectors import SecretEmbedding

T = TypeVar("T")
Word = Annotated[str, Field(min_length=1, max_length=64, pattern=r"^[^\x00-\x20\x7f-\xa0]+$")]


class Vocabulary(BaseModel):
    """The words that a user has used, in any order."""

    words: list[Word] = Field(min_length=1, max_length=MAX_VOCABULARY, fail_fast=True)


class WantedWords(BaseModel):
    """A signature's words, mixed with decoys."""

    words: list[Word] = Field(min_length=1, max_length=MAX_VECTOR_WORDS, fail_fast=True)


@dataclass(frozen=True)
class Registration:
    """The token is the account, and the server cannot show it again."""

    token: str


@dataclass(frozen=True)
class Vectors:
    """`vectors` is base64 of little-endian float16, a row for each word in the order asked."""

    embedding: str
    dimensions: int
    vectors: str
    quota_left: int


@dataclass(frozen=True)
class PaperInfo:
    """A signature is stale once the `embedding` or `frequencies` stamp has changed."""

    embedding: str
    frequencies: str
    dimensions: int
    min_share: float
    jitter: float
    quota: int
    keep_days: float
    max_vocabulary: int = MAX_VOCABULARY
    max_vector_words: int = MAX_VECTOR_WORDS


@dataclass(frozen=True)
class Backend:
    """What one worker's backend works with."""

    settings: PaperSettings
    storage: Storage
    embedding: "SecretEmbedding"
    limits: Limits

    async def info(self) -> PaperInfo:
        """Describe the backend as it is now."""
        totals = await self.storage.read(frequencies.read_totals)
        return PaperInfo(
            embedding=self.embedding.stamp,
            frequencies=totals.version,
            dimensions=self.embedding.dimensions,
            min_share=self.settings.min_share,
            jitter=self.settings.jitter,
            quota=self.settings.quota,
            keep_days=self.settings.keep_days,
        )


async def mending(storage: Storage, settings: PaperSettings, work: Callable[[], Awaitable[T]]) -> T:
    """Return what `work` gives, erasing first any damaged vocabulary that it meets.

    The owner's device then finds its account gone, and submits its words anew.
    """
    try:
        return await work()
    except accounts.DamagedVocabulary:
        if erased := await storage.write(accounts.erase_damaged, settings):
            logging.getLogger("textkin.server").warning(
                "Damaged vocabularies erased: %d. Check the database's disk.", erased
            )
        return await work()


async def _backend(request: Request) -> Backend:
    backend: Backend = request.app.state.backend
    return backend


ThisBackend = Annotated[Backend, Depends(_backend)]

routes = APIRouter(prefix="/v1/users", tags=["paper"])


@routes.post("", status_code=201)
async def register(backend: ThisBackend, request: Request) -> Registration:
    """Make an anonymous account. It is erased after a day unless it submits a vocabulary."""
    backend.limits.openings.spend(request.scope)
    return Registration(await backend.storage.write(accounts.register))


@routes.put("/me/vocabulary", responses=described("unauthorized"))
async def submit_vocabulary(body: Vocabulary, token: Token, backend: ThisBackend) -> Frequencies:
    """Replace your vocabulary, and get its published counts. Yours are in the next batch."""
    storage, settings, words = backend.storage, backend.settings, frozenset(body.words)
    await mending(storage, settings, lambda: storage.write(accounts.submit, token, words, settings))
    return await storage.read(accounts.own_frequencies, token, settings)


@routes.get("/me/frequencies", responses=described("unauthorized"))
async def own_frequencies(token: Token, backend: ThisBackend) -> Frequencies:
    """Get the published counts of your own words, and have them kept for another term."""
    storage, settings = backend.storage, backend.settings
    await storage.write(accounts.renew, token, settings)
    return await mending(
        storage, settings, lambda: storage.read(accounts.own_frequencies, token, settings)
    )


@routes.post("/me/vectors", responses=described("unauthorized", "quota_exceeded", "rate_limited"))
async def word_vectors(body: WantedWords, token: Token, backend: ThisBackend) -> Vectors:
    """Get vectors for any words. Repeating your last request costs none of your daily quota."""
    settings, storage, embedding = backend.settings, backend.storage, backend.embedding
    left = await storage.write(accounts.spend_quota, token, body.words, settings.quota)
    published = await storage.read(frequencies.truncated, body.words, settings.min_share)
    rows = await asyncio.to_thread(embedding.vectors, body.words, published.frequencies)
    encoded = base64.b64encode(rows.tobytes()).decode()
    return Vectors(embedding.stamp, embedding.dimensions, encoded, left)


@routes.delete("/me", status_code=204, responses=described("unauthorized"))
async def leave(token: Token, backend: ThisBackend) -> None:
    """Erase your account, your vocabulary and your share of the counts."""
    storage, settings = backend.storage, backend.settings
    await mending(storage, settings, lambda: storage.write(accounts.leave, token, settings))
