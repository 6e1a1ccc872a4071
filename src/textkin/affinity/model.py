"""A lexicon and an embedding, which together turn messages into signatures."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from textkin.affinity.presets import Chooser
from textkin.affinity.rates import MIN_WORDS, corpus_lexicon
from textkin.affinity.recipe import Recipe
from textkin.affinity.stock import stock_lexicon
from textkin.affinity.vectors.embedding import Embedding
from textkin.affinity.vectors.usage import DIMENSIONS, salience, usage_factors
from textkin.affinity.vectors.vector_files import read_vectors
from textkin.arrays import Array, from_parts, to_parts
from textkin.errors import InvalidValue, TooLittleText
from textkin.files import StrPath, write_private
from textkin.messages.message import Message
from textkin.progress import Progress, silent
from textkin.saved import SavedFormat
from textkin.wmd.signature import Signature
from textkin.words.counting import count
from textkin.words.counts import Counts
from textkin.words.language import UNKNOWN, identify
from textkin.words.lexicon import RATE_UNIT, Lexicon
from textkin.words.profile import WrongLanguage, in_language_of

_FORMAT = SavedFormat("model", 1)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What signatures are made with. It holds its corpus's words, so it is private.

    For each word of the lexicon, `centre` is the typical sender's square-root rate and `salience`
    how much the word says about likeness. A model made for one analysis `has_senders`: those
    being scored are already among its documents.
    """

    lexicon: Lexicon
    embedding: Embedding
    centre: Array
    salience: Array
    recipe: Recipe
    has_senders: bool = False

    @classmethod
    def fit(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        progress: Progress = silent,
    ) -> "Model":
        """Build a model from a corpus, with no labels and no download."""
        recipe = recipe or Recipe()
        kept = recipe.kept(messages)
        counts = count(kept, progress=progress)
        return cls.from_counts(counts, kept, recipe, progress)

    @classmethod
    def from_counts(
        cls, counts: Counts, messages: Iterable[Message], recipe: Recipe, progress: Progress
    ) -> "Model":
        """Build a model from counted messages, which only the paper preset reads again."""
        require_words(counts)
        progress("Fitting the model", 0, None)
        lexicon, centre = corpus_lexicon(counts, recipe.language or identify(counts.whole_bag()))
        factors = usage_factors(counts, lexicon)
        weights = salience(factors, lexicon)
        if recipe.vectors is not None:
            embedding = read_vectors(recipe.vectors, lexicon)
            weights *= [word in embedding for word in lexicon.words]
        else:
            embedding = recipe.rules.embedding(factors, lexicon, (m.text for m in messages))
        settled = replace(recipe, vectors=None, language=lexicon.language)
        return cls(lexicon, embedding, centre, weights, settled)

    @classmethod
    def stock(cls, language: str) -> "Model":
        """Return a language's corpus-free model, whose vectors only tell words apart."""
        lexicon = stock_lexicon(language)
        centre = np.sqrt(np.array(lexicon.rates) / RATE_UNIT).astype(np.float32)
        embedding = Embedding.from_table([], np.empty((0, DIMENSIONS)))
        return cls(
            lexicon, embedding, centre, np.ones_like(centre), Recipe(language=lexicon.language)
        )

    def using(self, recipe: Recipe) -> "Model":
        """Return the same model with the choices that `recipe` makes put before its own."""
        if recipe.vectors is not None:
            raise InvalidValue("A saved or stock model has its own vectors", "leave out the others")
        if recipe.language not in (None, self.lexicon.language):
            raise InvalidValue(
                f"The model's language is {self.lexicon.language}, not {recipe.language}",
                "leave out the language, or give a model for it",
            )
        chosen = {name: value for name, value in vars(recipe).items() if value is not None}
        return replace(self, recipe=replace(self.recipe, **chosen))

    @cached_property
    def digest(self) -> str:
        """Names the lexicon and embedding: signatures with different digests cannot be compared."""
        digest = hashlib.sha256()
        for part in self._parts().values():
            digest.update(part)
        return digest.hexdigest()[:32]

    def vectors(self, words: Sequence[str]) -> Array:
        """Return a row for each word, seen or unseen."""
        return self.embedding.vectors(words)

    def places(self, counts: Counts) -> Array:
        """Return the position in the lexicon of each counted word, or -1."""
        return counts.places(self.lexicon.positions)

    def chooser(self, counts: Counts) -> Chooser:
        """Return how the signature words of these senders are chosen."""
        recipe, places, new = self.recipe, self.places(counts), not self.has_senders
        return recipe.rules.chooser(counts, places, self.lexicon, self.salience, recipe.size, new)

    def characteristic(
        self, counts: Counts, rows: Iterable[int] | None = None
    ) -> list[dict[str, float]]:
        """Return the signature words and weights of every sender, or of those at `rows`."""
        rows = range(len(counts.senders)) if rows is None else rows
        choose, chosen = self.chooser(counts), []
        for columns, weights in (choose(*counts.matrix[row]) for row in rows):
            words = map(counts.words.__getitem__, columns.tolist())
            chosen.append(dict(zip(words, weights.tolist(), strict=True)))
        return chosen

    def usable_words(self, counts: Counts) -> Array:
        """Return how many of each sender's words the model can use.

        Raises `WrongLanguage` if the text as a whole is in another language than the model.
        """
        if self.has_senders:
            return counts.totals
        bag, own = counts.whole_bag(), self.lexicon.language
        if not in_language_of(bag, self.lexicon) and (found := identify(bag)) not in (own, UNKNOWN):
            raise WrongLanguage(
                f"These messages are mostly in another language ({found}) than the model ({own})",
                "give a model for theirs",
            )
        usable = (self.places(counts) >= 0) | self.recipe.rules.takes_new_words
        return counts.matrix.holding(
            counts.matrix.values * usable[counts.matrix.columns]
        ).row_sums()

    def signatures(self, chosen: Iterable[Mapping[str, float]]) -> list[Signature]:
        """Return a signature for each result of `characteristic`."""
        return [
            Signature(self.vectors(list(words)), list(words.values()), model=self.digest)
            for words in chosen
        ]

    def sign(self, messages: Iterable[Message]) -> Signature:
        """Return the signature of some messages, taken as one person's."""
        counts = count(m._replace(sender="") for m in self.recipe.kept(messages))
        total = int(self.usable_words(counts).sum())
        if total < MIN_WORDS:
            raise TooLittleText(
                f"A signature needs {MIN_WORDS} words that the model can use, and these messages "
                f"hold {total}",
                "give a longer export",
            )
        chosen = self.characteristic(counts)
        if not chosen[0]:
            raise TooLittleText("None of these words stands out under this model", "give more text")
        return self.signatures(chosen)[0]

    def _parts(self) -> dict[str, bytes]:
        arrays = {
            "vectors": self.embedding.table,
            "buckets": self.embedding.buckets,
            "centre": self.centre,
            "salience": self.salience,
        }
        words = "\n".join(self.embedding.words).encode()
        return {"lexicon": self.lexicon.to_bytes(), "words.txt": words, **to_parts(arrays)}

    def to_bytes(self) -> bytes:
        """Return the model file."""
        return _FORMAT.pack({"recipe": vars(self.recipe)}, self._parts())

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The model") -> "Model":
        """Read a model file, or raise `DamagedFile` about `name`."""
        with _FORMAT.unpack(data, name) as (header, parts):
            arrays = from_parts(parts)
            lexicon = Lexicon.from_bytes(parts["lexicon"], name)
            words = parts["words.txt"].decode().split()
            table, buckets = arrays["vectors"], arrays["buckets"]
            centre, weights = arrays["centre"], arrays["salience"]
            if table.shape != (len(words), buckets.shape[1]) or not (
                centre.shape == weights.shape == (len(lexicon.words),)
            ):
                raise ValueError
            embedding = Embedding(words, table, buckets)
            return cls(lexicon, embedding, centre, weights, Recipe(**header["recipe"]))

    def save(self, path: StrPath) -> None:
        """Write the model file, for its owner only."""
        write_private(path, self.to_bytes())

    @classmethod
    def load(cls, path: StrPath) -> "Model":
        """Open a file that `save` wrote."""
        return cls.from_bytes(Path(path).read_bytes(), str(path))


def require_words(counts: Counts) -> None:
    """Raise `TooLittleText` if nothing was counted."""
    if not counts.words:
        raise TooLittleText("These messages hold no words", "give a longer export")
