"""An input's messages in each form that a method reads, made when first asked for."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from textkin.affinity.model import Model, require_words
from textkin.affinity.recipe import Recipe
from textkin.errors import InvalidValue
from textkin.messages.message import Message, in_time_order
from textkin.progress import Progress, silent
from textkin.words.counting import count
from textkin.words.counts import Counts
from textkin.words.language import identify

if TYPE_CHECKING:
    from textkin.style.background import Background

BLOCKS = 12
"""The most runs of consecutive messages that a sender's are cut into, to measure chance."""


@dataclass(eq=False, repr=False)
class Corpus:
    """Messages, and the choices with which they are scored.

    A stream of messages can be counted, once. Anything else needs a sequence of them.
    """

    source: Iterable[Message]
    recipe: Recipe = field(default_factory=Recipe)
    given_model: Model | None = None
    background: "Background | None" = None
    blocks: int = BLOCKS
    scheduler: str | None = None
    progress: Progress = silent

    def __post_init__(self) -> None:
        if self.given_model is not None:
            self.given_model = self.given_model.using(self.recipe)
            self.recipe = self.given_model.recipe
        if self.recipe.reads_twice or isinstance(self.source, Sequence):
            self.source = list(self.source)

    @cached_property
    def kept(self) -> Iterable[Message]:
        """The messages that the recipe's language filter leaves."""
        return self.recipe.kept(self.source)

    @cached_property
    def messages(self) -> Mapping[str, int]:
        """Everyone's number of messages, in order of appearance, before any are filtered out."""
        if isinstance(self.source, Sequence):
            return Counter([message.sender for message in self.source])
        return dict(zip(self.counts.senders, self.counts.messages.tolist(), strict=True))

    @cached_property
    def texts(self) -> Mapping[str, Sequence[str]]:
        """Each sender's texts, oldest first."""
        if not isinstance(self.kept, Sequence):
            raise InvalidValue("A stream of messages can be read only once", "give a list of them")
        texts = defaultdict(list)
        for message in in_time_order(self.kept):
            texts[message.sender].append(message.text)
        return {sender: texts[sender] for sender in self.messages if sender in texts}

    @cached_property
    def counts(self) -> Counts:
        """Each sender's words."""
        return count(
            self.kept, blocks=self.blocks, scheduler=self.scheduler, progress=self.progress
        )

    def counts_of(self, senders: Sequence[str]) -> Counts:
        """Return the counts of some senders."""
        rows = {sender: row for row, sender in enumerate(self.counts.senders)}
        return self.counts.select([rows[sender] for sender in senders])

    @cached_property
    def model(self) -> Model:
        """The model given, or else one fitted on these messages."""
        if self.given_model is not None:
            return self.given_model
        fitted = Model.from_counts(self.counts, self.kept, self.recipe, self.progress)
        return replace(fitted, has_senders=True)

    @cached_property
    def stock_model(self) -> Model:
        """The corpus-free model of these messages' language."""
        require_words(self.counts)
        language = self.recipe.language or identify(self.counts.whole_bag())
        return Model.stock(language).using(self.recipe)

    def under(self, model: Model) -> "Corpus":
        """Return the same messages, not counted again, with another model."""
        other = copy(self)
        other.model = other.given_model = model
        return other
