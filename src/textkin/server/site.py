"""All that a server works from, made ready once and handed to each worker."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import URL

from textkin.affinity.stock import stock_lexicon
from textkin.errors import DamagedFile, InvalidValue, Remedy, TextkinError, TooLittleText
from textkin.match.trust import MIN_LEXICON_WORDS
from textkin.server import accounts, frequencies
from textkin.server.database import Database
from textkin.server.settings import PaperSettings, RelaySettings
from textkin.words.lexicon import Lexicon
from textkin.words.tfidf import PAPER_K

if TYPE_CHECKING:
    from textkin.affinity.model import Model
    from textkin.server.vectors import SecretEmbedding


@dataclass(frozen=True)
class PublicLexicon:
    """A lexicon as everyone downloads it."""

    language: str
    digest: str
    plain: bytes
    gzipped: bytes

    @classmethod
    def from_lexicon(cls, public: Lexicon) -> "PublicLexicon":
        """Pack what `Lexicon.public` returned."""
        plain = public.to_bytes()
        return cls(public.language, public.digest, plain, gzip.compress(plain, 6, mtime=0))


@dataclass(frozen=True)
class Site:
    """There is an `embedding` only if the operator asked for the `paper` protocol."""

    database: URL
    lexicon: PublicLexicon
    relay: RelaySettings
    paper: PaperSettings | None = None
    embedding: "SecretEmbedding | None" = None


def prepare(
    database: URL,
    *,
    model: Path | None,
    language: str | None,
    relay: RelaySettings,
    paper: PaperSettings | None,
    warn: Callable[[TextkinError], object],
) -> Site:
    """Load the lexicon or the model, and bring the database up to date."""
    if model and language:
        raise InvalidValue("A model has its own language", Remedy("name none", "language"))
    language = language or "en"
    loaded = _load(model, language) if model or paper else None
    if loaded and paper and _is_too_small_to_sign(loaded.lexicon.public()):
        warn(
            TooLittleText(
                f"{model} has too few shared words to fill a signature, so it is not used"
            )
        )
        loaded = _load(None, loaded.lexicon.language)
    public = loaded.lexicon.public() if loaded else stock_lexicon(language)
    if not public.words:
        raise TooLittleText(
            f"{model} has no word that enough senders use for it to be made public",
            "build it from a corpus with more senders",
            Remedy("give no model", "model"),
        )
    if len(public.words) < MIN_LEXICON_WORDS:
        warn(
            TooLittleText(
                f"Only {len(public.words):,} of the model's words can be public, and comparing "
                f"subjects needs {MIN_LEXICON_WORDS:,}",
                "use a larger corpus",
                Remedy("give no model", "model"),
            )
        )
    with Database(database) as opened:
        opened.migrate()
        embedding = _start_backend(opened, loaded, paper, warn) if loaded and paper else None
    return Site(database, PublicLexicon.from_lexicon(public), relay, paper, embedding)


def _load(path: Path | None, language: str) -> "Model":
    from textkin.affinity.model import Model

    return Model.load(path) if path else Model.stock(language)


def _is_too_small_to_sign(public: Lexicon) -> bool:
    return len(set(public.words) - public.stop_words) < PAPER_K


def _start_backend(
    database: Database, model: "Model", paper: PaperSettings, warn: Callable[[TextkinError], object]
) -> "SecretEmbedding":
    from textkin.server.vectors import SecretEmbedding

    users, counts = frequencies.reference_users(model.lexicon) if paper.reference_users else (0, {})
    with database.writing() as connection:
        frequencies.start(connection, users, counts)
        accounts.shorten_terms(connection, paper)
        if damaged := accounts.erase_damaged(connection, paper):
            warn(
                DamagedFile(f"Damaged vocabularies erased: {damaged}", "check the database's disk")
            )
        totals = frequencies.read_totals(connection)
    if not model.lexicon.documents:
        warn(
            TooLittleText(
                "Without a corpus the paper's protocol compares words and not their meanings",
                Remedy(
                    "for its own cold start, give a model made with the paper's preset", "model"
                ),
            )
        )
    if totals.reference != users:
        warn(
            InvalidValue(
                f"The counts in {database.name} began with {totals.reference:,} other reference "
                "users, who stay",
                "to begin anew, use another database",
            )
        )
    return SecretEmbedding(model, jitter=paper.jitter, secret=totals.secret)
