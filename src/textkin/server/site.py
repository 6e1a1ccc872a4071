"""All that a server works from, made ready once and handed to each worker."""

import gzip
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import URL

from textkin.affinity.stock import stock_lexicon
from textkin.errors import InvalidValue, TooLittleText
from textkin.match.trust import MIN_LEXICON_WORDS
from textkin.server import frequencies
from textkin.server.database import Database
from textkin.server.settings import PaperSettings, RelaySettings
from textkin.words.lexicon import Lexicon

if TYPE_CHECKING:
    from textkin.affinity.model import Model
    from textkin.server.vectors import SecretEmbedding


@dataclass(frozen=True)
class PublicLexicon:
    """A lexicon as everyone downloads it."""

    language: str
    size: int
    digest: str
    plain: bytes
    gzipped: bytes

    @classmethod
    def of(cls, lexicon: Lexicon) -> "PublicLexicon":
        """Keep only what may be published."""
        public = lexicon.public()
        plain = public.to_bytes()
        gzipped = gzip.compress(plain, 6, mtime=0)
        return cls(public.language, len(public.words), public.digest, plain, gzipped)

    def warning(self) -> str | None:
        """Say so if clients will not use it."""
        if self.size >= MIN_LEXICON_WORDS:
            return None
        return (
            f"Only {self.size:,} of the model's words can be made public, and a private match "
            f"needs {MIN_LEXICON_WORDS:,}: build it from a larger corpus, or leave out --model."
        )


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
) -> Site:
    """Load the lexicon or the model, and bring the database up to date."""
    if model and language:
        raise InvalidValue("A model has its own language: give --model or --language, not both.")
    if paper and not model:
        raise InvalidValue(
            "The paper's protocol needs an embedding and reference users from a corpus: "
            "run textkin model CORPUS --preset paper -o seed.model, then add --model seed.model."
        )
    loaded = _load(model) if model else None
    lexicon = PublicLexicon.of(loaded.lexicon if loaded else stock_lexicon(language or "en"))
    with Database(database) as opened:
        opened.migrate()
        embedding = _start_backend(opened, loaded, paper) if loaded and paper else None
    return Site(database, lexicon, relay, paper, embedding)


def _load(path: Path) -> "Model":
    from textkin.affinity.model import Model

    model = Model.load(path)
    if not model.lexicon.public().words:
        raise TooLittleText(
            f"{path} has no word that enough senders use for it to be made public: "
            "build it from a corpus with more senders."
        )
    return model


def _start_backend(database: Database, model: "Model", paper: PaperSettings) -> "SecretEmbedding":
    from textkin.server.vectors import SecretEmbedding

    with database.writing() as connection:
        frequencies.start(connection, model.lexicon if paper.reference_users else None)
        secret = frequencies.read_totals(connection).secret
    return SecretEmbedding(model, jitter=paper.jitter, secret=secret)
