"""One person's known texts beside other senders', ready to weigh texts in question."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.fingerprint.verify.calibration import Calibration
from textkin.fingerprint.verify.contrast import Contrast
from textkin.fingerprint.verify.evidence import Habits
from textkin.fingerprint.verify.familiar import Language, words_of
from textkin.plurals import counted
from textkin.style.background import Background

FEWEST_KNOWN = 10

_MOST_KNOWN, _MOST_OTHERS, _FEWEST_OTHERS, _MOST_PARTNERS = 500, 400, 20, 10
# In chat, strangers write in an unexpected language several times as often as the person does.
_FOREIGN = 0.125


class Obstacle(NamedTuple):
    """A `reason` that follows "Cannot tell:", and the likelihood ratio of that reason itself."""

    reason: str
    ratio: float = 1.0


def distinct(texts: Iterable[str]) -> list[str]:
    """Return each text once, trimmed, and none that is empty. A string alone is one text."""
    try:
        trimmed = dict.fromkeys(map(str.strip, [texts] if isinstance(texts, str) else texts))
    except TypeError:
        raise InvalidValue("Some texts are not strings", "give a list of strings") from None
    trimmed.pop("", None)
    return list(trimmed)


@dataclass(frozen=True, repr=False)
class Comparison:
    """The `known` texts of a person and those of their `partners`, each oldest first."""

    known: list[str]
    partners: list[list[str]]
    background: Background
    calibration: Calibration

    @classmethod
    def from_latest(
        cls,
        known: Sequence[str],
        others: Iterable[Sequence[str]],
        asked: Sequence[str],
        background: Background | None = None,
        calibration: Calibration | None = None,
    ) -> "Comparison":
        """Choose among distinct texts, leaving out those `asked`: none may vouch for itself."""
        unwanted = set(map(_key, asked))

        def latest(own: Sequence[str], most: int) -> list[str]:
            return list(islice((t for t in reversed(own) if _key(t) not in unwanted), most))

        busiest = sorted(others, key=len, reverse=True)[:_MOST_PARTNERS]
        partners = [latest(own, _MOST_OTHERS) for own in busiest]
        taken = set(islice(filter(None, chain(*zip_longest(*partners))), _MOST_OTHERS))
        return cls(
            latest(known, _MOST_KNOWN)[::-1],
            [[text for text in own[::-1] if text in taken] for own in partners if own],
            background or Background.stock(),
            calibration or Calibration.stock(),
        )

    @cached_property
    def others(self) -> list[str]:
        """The partners' texts, if enough. Beside another language, any stranger would seem near."""
        alike = (own for own in self.partners if not self._language.is_foreign(own, words_of(own)))
        texts = list(dict.fromkeys(chain(*alike)))
        return texts if len(texts) >= _FEWEST_OTHERS else []

    @cached_property
    def contrast(self) -> Contrast:
        """What was learnt from the texts."""
        return Contrast(self.known, self.others, self.background)

    @cached_property
    def habits(self) -> Habits:
        """What gives the evidence in words."""
        return Habits(self.known, self.others, self.contrast.languages, self.background)

    @cached_property
    def _language(self) -> Language:
        return Language(self.known)

    def obstacle(self, asked: Sequence[str], name: str = "this person") -> Obstacle | None:
        """Say why the typing of these texts cannot be weighed, if that is so."""
        if not (bag := words_of(asked)):
            return Obstacle("there are no words to go by.")
        if len(self.known) < FEWEST_KNOWN or not self._language.has_words:
            return Obstacle(
                f"there is too little else by {name} ({counted(len(self.known), 'message')}). "
                f"It takes {FEWEST_KNOWN} different messages with words, and works well from 50."
            )
        if self._language.is_foreign(asked, bag):
            reason = f"this does not seem to be in a language that {name} is known to write."
            return Obstacle(reason, _FOREIGN)
        return None

    def log_ratios(self, asked: Sequence[str], further: Sequence[int] = (0,)) -> Array:
        """Return the log ratio that texts would have with `further` messages just like them."""
        measures = self.contrast.measures([asked])
        shifts = np.repeat(measures.shifts, len(further), axis=0)
        amounts = measures.amounts * (1 + np.array(further) / len(asked))
        return self.calibration.log_ratios(measures._replace(shifts=shifts, amounts=amounts))


def _key(text: str) -> str:
    return " ".join(text.split())
