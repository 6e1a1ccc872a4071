"""A lexicon and an embedding, which together turn messages into signatures."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from textkin.affinity.counting import count
from textkin.affinity.counts import Counts
from textkin.affinity.embedding import Embedding
from textkin.affinity.keyness import corpus_lexicon, key_words, paper_words
from textkin.affinity.language import in_language
from textkin.affinity.recipe import DEFAULT_K, Preset, Recipe
from textkin.affinity.stock import stock_lexicon
from textkin.affinity.training import train_fasttext
from textkin.affinity.usage import DIMENSIONS, usage_embedding
from textkin.arrays import Array, from_parts, to_parts
from textkin.errors import TooLittleText
from textkin.files import StrPath, write_private
from textkin.messages.message import Message
from textkin.saved import SavedFormat
from textkin.words.lexicon import Lexicon
from textkin.words.tfidf import PAPER_K

if TYPE_CHECKING:
    from textkin.affinity.signature import Signature

MIN_WORDS = 100
_FORMAT = SavedFormat("model", 1)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A lexicon and an embedding."""

    lexicon: Lexicon
    embedding: Embedding
    preset: Preset = "default"
    k: int = DEFAULT_K

    @classmethod
    def fit(cls, messages: Iterable[Message], recipe: Recipe | None = None) -> "Model":
        """Build a model from a corpus."""
        recipe = recipe or Recipe()
        kept = list(messages)
        paper = recipe.preset == "paper"
        if paper:
            kept = in_language(kept, recipe.language)
        counts = count(kept)
        counts = counts.select(np.flatnonzero(counts.totals))
        if not counts.senders:
            raise TooLittleText("These messages hold no words: give a longer export.")
        embedding = train_fasttext([m.text for m in kept]) if paper else usage_embedding(counts)
        k = recipe.k or (PAPER_K if paper else DEFAULT_K)
        return cls(
            corpus_lexicon(counts, recipe.language), embedding, recipe.preset or "default", k
        )

    @classmethod
    def stock(cls, language: str) -> "Model":
        """Return a language's stock lexicon, with vectors that only tell words apart."""
        nothing = np.empty((0, DIMENSIONS), np.float16)
        return cls(stock_lexicon(language), Embedding([], nothing, nothing))

    @cached_property
    def digest(self) -> str:
        """Names the embedding: only signatures with the same digest can be compared."""
        return hashlib.blake2b(self._to_bytes(), digest_size=16).hexdigest()

    def vectors(self, words: Sequence[str]) -> Array:
        """Return a row for each word, seen or unseen."""
        return self.embedding.vectors(words)

    def characteristic(self, counts: Counts) -> list[dict[str, float]]:
        """Return each sender's signature words and weights."""
        return (paper_words if self.preset == "paper" else key_words)(counts, self.lexicon, self.k)

    def signatures(self, chosen: Sequence[dict[str, float]]) -> list["Signature"]:
        """Return a signature for each result of `characteristic`."""
        from textkin.affinity.signature import Signature

        return [
            Signature(self.vectors(list(w)), list(w.values()), model=self.digest) for w in chosen
        ]

    def sign(self, messages: Iterable[Message]) -> "Signature":
        """Return the signature of some messages, taken as one person's."""
        counts = count(message._replace(sender="") for message in messages)
        return self.signatures(self.characteristic(counts))[0]

    def save(self, path: StrPath) -> None:
        """Write the model, for its owner's eyes only."""
        write_private(path, self._to_bytes())

    def _to_bytes(self) -> bytes:
        parts = to_parts({"vectors": self.embedding.table, "buckets": self.embedding.buckets})
        parts["words.txt"] = "\n".join(self.embedding.words).encode()
        parts["lexicon"] = self.lexicon.to_bytes()
        return _FORMAT.pack({"preset": self.preset, "k": self.k}, parts)

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        """Read a saved model."""
        with _FORMAT.unpack(Path(path).read_bytes(), str(path)) as (header, parts):
            arrays = from_parts(parts)
            embedding = Embedding(
                parts["words.txt"].decode().split(), arrays["vectors"], arrays["buckets"]
            )
            return cls(
                Lexicon.from_bytes(parts["lexicon"], str(path)),
                embedding,
                header["preset"],
                header["k"],
            )
