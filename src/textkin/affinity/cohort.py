"""The senders of an input who can be scored by one method."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from textkin.affinity import uncertainty
from textkin.affinity.corpus import BLOCKS, Corpus
from textkin.affinity.methods import method_class
from textkin.affinity.methods.described import Described
from textkin.affinity.model import Model
from textkin.affinity.recipe import Method, Recipe
from textkin.errors import InvalidValue, TooLittleText
from textkin.messages.message import Message
from textkin.progress import Progress, silent
from textkin.words.counts import Counts

if TYPE_CHECKING:
    from textkin.style.background import Background


@dataclass(frozen=True, eq=False, repr=False)
class Cohort:
    """The `senders` of a corpus who wrote what a method `needs`, in order of appearance.

    `messages` and `words` cover everyone, and `too_little` names the others.
    """

    corpus: Corpus
    method: Method
    senders: Sequence[str]

    @classmethod
    def of(
        cls,
        messages: Iterable[Message],
        recipe: Recipe | None = None,
        *,
        method: Method = "wmd",
        model: Model | None = None,
        background: "Background | None" = None,
        blocks: int = BLOCKS,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Progress = silent,
    ) -> "Cohort":
        """Read messages for a method, with a given model of words or one fitted on them.

        `background` takes the place of style's stock one. With `blocks` at 1, counts take half
        the memory, and say nothing of chance. `workers` is as for `Model.fit`.
        """
        recipe, kind = recipe or Recipe(), method_class(method)
        if not kind.has_signatures and (recipe.k is not None or recipe.vectors is not None):
            raise InvalidValue(
                f"The {method} method uses neither k nor vectors", "leave them out, or choose wmd"
            )
        source = list(messages) if kind.reads_texts else messages
        corpus = Corpus(source, recipe, model, background, blocks, scheduler, progress)
        return Cohort(corpus, method, kind.enough(corpus))

    def using(self, method: Method) -> "Cohort":
        """Return the cohort of the same messages for another method; no work is done twice."""
        return Cohort(self.corpus, method, method_class(method).enough(self.corpus))

    @cached_property
    def described(self) -> Described:
        """The senders in the form that the method compares."""
        return method_class(self.method).from_corpus(self.corpus, self.senders)

    @property
    def needs(self) -> str:
        """The least text that the method scores, such as "100 usable words"."""
        return method_class(self.method).needs

    @property
    def min_words(self) -> int:
        """The words that the method needs; 0 if it counts messages."""
        return method_class(self.method).min_words

    @property
    def model(self) -> Model:
        """The model of these messages' words."""
        return method_class(self.method).model_for(self.corpus)

    @cached_property
    def counts(self) -> Counts:
        """The words of `senders`."""
        return self.corpus.counts_of(self.senders)

    @property
    def messages(self) -> Mapping[str, int]:
        """Everyone's number of messages."""
        return self.corpus.messages

    @cached_property
    def words(self) -> Mapping[str, int]:
        """Everyone's number of words."""
        counts = self.corpus.counts
        totals = dict(zip(counts.senders, counts.totals.tolist(), strict=True))
        return dict.fromkeys(self.messages, 0) | totals

    @cached_property
    def too_little(self) -> Sequence[str]:
        """Those who get no score."""
        scored = set(self.senders)
        return [sender for sender in self.messages if sender not in scored]

    @cached_property
    def reliability(self) -> float:
        """The share of the variance between pairs' scores that is not chance; 0 for a couple."""
        return uncertainty.reliability(self.described)

    @property
    def is_trusted(self) -> bool:
        """Whether the ranking of pairs is more signal than noise."""
        return self.reliability >= uncertainty.TRUSTED

    def require_pair(self) -> None:
        """Raise `TooLittleText` unless there are two senders to compare."""
        if len(self.messages) == 1:
            raise TooLittleText(
                "All these messages are from one sender, so there is nobody to compare with",
                "give a chat of two or more, or add another person's export",
            )
        if len(self.senders) < 2:
            raise TooLittleText(
                f"{'Only 1' if self.senders else 'None'} of the {len(self.messages):,} senders "
                f"wrote the {self.needs} that a score needs",
                "give a longer export, or several",
            )
