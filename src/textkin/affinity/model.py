"""A lexicon and an embedding, which together turn messages into signatures."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import repeat
from pathlib import Path

import numpy as np

from textkin.affinity.presets import Chooser
from textkin.affinity.rates import MIN_WORDS, corpus_lexicon
from textkin.affinity.recipe import Recipe
from textkin.affinity.scale import FROM_ZERO
from textkin.affinity.stock import stock_lexicon
from textkin.affinity.themes import Themes
from textkin.affinity.vectors.embedding import DIMENSIONS, Embedding
from textkin.affinity.vectors.kinds import salience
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

_FORMAT = SavedFormat("model", 2)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """What signatures are made with. It holds its corpus's words, so it is private.

    For each word of the lexicon, `centre` is the typical sender's square-root rate and `salience`
    how much the word says about likeness. A model made for one analysis `has_senders`: those
    being scored are already among its documents. One that `respells` finds a word under any
    spelling that its language's table merges. One that scores `from_zero` says so in its digest.
    """

    lexicon: Lexicon
    embedding: Embedding
    centre: Array
    salience: Array
    recipe: Recipe
    themes: Themes = field(default_factory=Themes.none)
    from_zero: bool = False
    respells: bool = True
    has_senders: bool = False

    @classmethod
    def fit(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        workers: int | None = None,
        progress: Progress = silent,
    ) -> "Model":
        """Build a model from a corpus, with no labels and no download.

        `workers` is a limit on cores, of which this needs only one.
        """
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
        weights, rules = salience(lexicon), recipe.rules
        settled = replace(recipe, vectors=None, language=lexicon.language)
        if recipe.vectors is not None:
            embedding = read_vectors(recipe.vectors, lexicon)
            weights *= [word in embedding for word in lexicon.words]
            return cls(lexicon, embedding, centre, weights, settled)
        embedding, themes = rules.fit(counts, lexicon, (message.text for message in messages))
        return cls(lexicon, embedding, centre, weights, settled, themes, rules.from_zero)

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
        return FROM_ZERO * self.from_zero + digest.hexdigest()[:32]

    def vectors(self, words: Sequence[str]) -> Array:
        """Return a row for each word, seen or unseen."""
        return self.embedding.vectors(self._listed(words))

    def places(self, counts: Counts) -> Array:
        """Return the position in the lexicon of each counted word, or -1."""
        places = map(self.lexicon.positions.get, self._listed(counts.words), repeat(-1))
        return np.fromiter(places, np.intp, len(counts.words))

    def _listed(self, words: Sequence[str]) -> Sequence[str]:
        return self.lexicon.listed(words) if self.respells else words

    def chooser(self, counts: Counts) -> Chooser:
        """Return how the signature words of these senders are chosen."""
        return self.recipe.rules.chooser(self, counts)

    def characteristic(
        self, counts: Counts, rows: Iterable[int] | None = None
    ) -> list[dict[str, float]]:
        """Return the weighted words and themes of every sender, or of those at `rows`."""
        rows = range(len(counts.senders)) if rows is None else rows
        choose, names, chosen = self.chooser(counts), [*counts.words, *self.themes.names], []
        for columns, weights in (choose(*counts.matrix[row]) for row in rows):
            words = map(names.__getitem__, columns.tolist())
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
        if self.themes.share:
            arrays |= {"axes": self.themes.axes, "origin": self.themes.origin}
        words = "\n".join(self.embedding.words).encode()
        return {"lexicon": self.lexicon.to_bytes(), "words.txt": words, **to_parts(arrays)}

    def to_bytes(self) -> bytes:
        """Return the model file."""
        rules = {
            "themes": self.themes.share,
            "from_zero": self.from_zero,
            "respells": self.respells,
        }
        return _FORMAT.pack({"recipe": vars(self.recipe), **rules}, self._parts())

    @classmethod
    def from_bytes(cls, data: bytes, name: str = "The model") -> "Model":
        """Read a model file, or raise `DamagedFile` about `name`."""
        with _FORMAT.unpack(data, name) as (header, parts):
            if header["version"] == 1:
                header |= {"themes": 0.0, "from_zero": False, "respells": False}
            arrays, themes = from_parts(parts), Themes.none()
            if share := header["themes"]:
                themes = Themes(arrays["axes"], arrays["origin"], share)
            lexicon = Lexicon.from_bytes(parts["lexicon"], name)
            words = parts["words.txt"].decode().split()
            table, buckets = arrays["vectors"], arrays["buckets"]
            centre, weights = arrays["centre"], arrays["salience"]
            if table.shape != (len(words), buckets.shape[1]) or not (
                centre.shape == weights.shape == (len(lexicon.words),)
                and themes.axes.shape[1:] == themes.origin.shape
                and 0 <= share < 1
            ):
                raise ValueError
            embedding = Embedding(words, table, buckets)
            recipe, rules = Recipe(**header["recipe"]), (header["from_zero"], header["respells"])
            return cls(lexicon, embedding, centre, weights, recipe, themes, *map(bool, rules))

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
