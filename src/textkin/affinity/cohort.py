"""From messages to a model and the senders who can be scored with it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from textkin.affinity.corpus import MIN_WORDS, language_of
from textkin.affinity.methods import Described, describe
from textkin.affinity.model import Model, kept_messages
from textkin.affinity.recipe import Method, Recipe
from textkin.arrays import Array
from textkin.errors import InvalidValue, TooLittleText
from textkin.messages.message import Message
from textkin.progress import Progress, silent
from textkin.words import profile
from textkin.words.counting import count
from textkin.words.counts import Counts
from textkin.words.lexicon import PUBLIC_SENDERS


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    """The senders of an input, counted and ready for one method.

    `counts` holds those with enough text. `messages` and `words` cover everyone, and
    `too_little` names the others, who have fewer than `min_words` words that the method can use.
    """

    counts: Counts
    model: Model
    method: Method
    messages: Mapping[str, int]
    words: Mapping[str, int]
    too_little: Sequence[str]
    min_words: int

    @classmethod
    def of(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        method: Method = "wmd",
        model: Model | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> "Cohort":
        """Count a stream of messages and, unless a model is given, fit one on them.

        With no model, the match method takes the stock lexicon, as a server does.
        """
        recipe = recipe or Recipe()
        if method != "wmd" and (recipe.k is not None or recipe.vectors is not None):
            raise InvalidValue(
                f"The {method} method uses neither k nor vectors", "leave them out, or choose wmd"
            )
        if model is not None:
            model = model.using(recipe)
            recipe = model.recipe
        sent: Counter[str] = Counter()
        if recipe.filters:  # Those who lose every message to the filter are still named.
            messages = list(messages)
            sent.update(message.sender for message in messages)
        kept = kept_messages(messages, recipe)
        counts = count(kept, workers=workers, scheduler=scheduler, progress=progress)
        if model is None and method == "match" and counts.matrix.nnz:
            model = Model.stock(recipe.language or language_of(counts)).using(recipe)
        elif model is None:
            model = replace(Model.from_counts(counts, kept, recipe, progress), has_senders=True)
        scored = counts.select(np.flatnonzero(_enough(counts, model, method)))
        words = dict.fromkeys(sent, 0) | dict(
            zip(counts.senders, counts.totals.tolist(), strict=True)
        )
        have_enough = set(scored.senders)
        return cls(
            counts=scored,
            model=model,
            method=method,
            messages=dict(sent) or dict(zip(counts.senders, counts.messages.tolist(), strict=True)),
            words=words,
            too_little=[sender for sender in words if sender not in have_enough],
            min_words=profile.MIN_WORDS if method == "match" else MIN_WORDS,
        )

    @property
    def senders(self) -> Sequence[str]:
        """Those with enough text, in order of appearance."""
        return self.counts.senders

    def describe(self, rows: Sequence[int] | None = None) -> Described:
        """Prepare all of `senders`, or those at `rows`, for comparison."""
        return describe(self.method, self.model, self.counts, rows)

    def require_pair(self) -> None:
        """Raise `TooLittleText` unless there are two senders to compare."""
        if len(self.words) == 1:
            raise TooLittleText(
                "All these messages are from one sender, so there is nobody to compare with",
                "give a chat of two or more, or add another person's export",
            )
        if len(self.senders) < 2:
            raise TooLittleText(
                f"{'Only 1' if self.senders else 'None'} of the {len(self.words):,} senders wrote "
                f"the {self.min_words} usable words that a score needs",
                "give a longer export, or several",
            )


def _enough(counts: Counts, model: Model, method: Method) -> Array:
    usable = model.usable_words(counts)
    if method == "match":
        lexicon = model.lexicon.public()
        if not lexicon.words:
            raise TooLittleText(
                f"A match uses only words that {PUBLIC_SENDERS} of a model's senders share, and "
                "this model has none",
                "leave it out, or build it from a larger corpus",
            )
        enough = counts.over(lexicon.positions).sum(axis=1) >= profile.MIN_WORDS
        for row in np.flatnonzero(enough).tolist():
            enough[row] = profile.in_language_of(counts.bag(row), lexicon)
        return np.asarray(enough)
    enough = usable >= MIN_WORDS
    rows = np.flatnonzero(enough)
    talkers, best_word = counts.select(rows), model.using(Recipe(k=1))
    enough[rows] = [bool(words) for words in best_word.characteristic(talkers)]
    return enough
