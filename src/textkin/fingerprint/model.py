"""A trained fingerprint model: its verdicts, their evidence, and its file."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import expit, logsumexp

from textkin.arrays import Array, from_parts, to_parts
from textkin.errors import TooLittleText
from textkin.files import StrPath, write_private
from textkin.fingerprint.boosting import BoostedClassifier
from textkin.fingerprint.calibration import Calibration, Groups
from textkin.fingerprint.classifier import NgramClassifier
from textkin.fingerprint.resemblance import Resemblance
from textkin.fingerprint.shapes import WIDE, clip, shape_of
from textkin.fingerprint.strangers import PRIOR, StrangerTest
from textkin.fingerprint.tasks import are_people
from textkin.fingerprint.verdict import CONFIDENT, Clue, Label, Verdict
from textkin.plurals import counted
from textkin.saved import SavedFormat
from textkin.style.cards import Habit, StyleCard

FEW_MESSAGES = 20
"""The messages that a sender needs before a verdict for them can be confident."""

_UNFAMILIAR = 0.05
_ENOUGH_TO_DISOWN = 80  # Characters: a shorter text can be anybody's without being a stranger's.
_ENOUGH_TO_BE_FOREIGN = 10
_LIKELY = 0.95
_BATCH = 16_384  # Enough to share among cores.
_PIECE = re.compile(f"[aA0]+(?:['’][aA0]+)*|{WIDE}|[^aA0{WIDE}\\s]+")
_FORMAT = SavedFormat("fingerprint model", 2)


@dataclass(frozen=True, eq=False)
class FingerprintModel:
    """What `Fingerprinter` learns. Using it needs no scikit-learn.

    Without a `resemblance` it cannot rule out strangers.
    """

    senders: tuple[Label, ...]
    cards: tuple[StyleCard, ...]
    classifier: NgramClassifier | BoostedClassifier
    calibration: Calibration
    resemblance: Resemblance | None
    test: StrangerTest = dataclasses.field(default_factory=StrangerTest.stock)

    def log_probabilities(self, texts: Sequence[str]) -> Array:
        """Return a row for each text and a column for each sender."""
        return self.calibration.log_probabilities(Groups(1, *self.classifier.log_odds(texts)))

    def verdicts(self, texts: Sequence[str], size: int = 1) -> Iterator[Verdict]:
        """Judge each text by itself, or each whole run of `size` successive ones together."""
        step = max(_BATCH // size, 1) * size
        texts = texts[: len(texts) // size * size]
        for first in range(0, len(texts), step):
            yield from self._judge(texts[first : first + step], size)

    def combine(self, texts: Sequence[str]) -> Verdict:
        """Judge texts that one person wrote; a repeated text counts once."""
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            raise TooLittleText("There are no messages to combine", "give at least one")
        return next(self.verdicts(distinct, len(distinct)))

    def explain(self, text: str, sender: Label) -> list[Clue]:
        """Weigh each piece of a text by covering it. Positive weights point to `sender`."""
        text = clip(text)
        spans = [piece.span() for piece in _PIECE.finditer("".join(map(shape_of, text)))]
        logs = self.log_probabilities([text, *(_without(text, *span) for span in spans)])
        column = self.senders.index(sender)
        odds = logs[:, column] - logsumexp(np.delete(logs, column, axis=1), axis=1)
        falls = (odds[0] - odds[1:]).tolist()
        return [
            Clue(text[start:end], fall) for (start, end), fall in zip(spans, falls, strict=True)
        ]

    def _judge(self, texts: Sequence[str], size: int) -> Iterator[Verdict]:
        odds = self.classifier.log_odds(texts)
        groups = Groups.from_members(odds, np.arange(len(texts)).reshape(-1, size))
        probabilities = np.exp(self.calibration.log_probabilities(groups))
        familiarity, best = self.calibration.familiarity(groups), probabilities.argmax(axis=1)
        characters, unfamiliar = (groups.lengths - 2) * size, familiarity < _UNFAMILIAR
        named = self._named
        if self.resemblance:
            measures = self.resemblance.measures(
                texts, odds, (probabilities * named).argmax(axis=1)
            )
            doubts = expit(-PRIOR - self.test.log_ratios(measures, probabilities))
        else:
            doubts = np.where(
                unfamiliar & (characters >= _ENOUGH_TO_DISOWN), _LIKELY, expit(-PRIOR)
            )
        # What the test was not calibrated on sets a least doubt, for kinds of sender too.
        foreign = self.calibration.is_foreign(groups) & (characters >= _ENOUGH_TO_BE_FOREIGN)
        few = self._learnt[best] < FEW_MESSAGES
        alien = foreign & (groups.coverage < self.calibration.usual_coverage / 2)
        unknown = foreign | few | (characters <= 0)
        least = np.select([alien, unknown, unfamiliar], [_LIKELY, 0.5, 0.2])
        chances = probabilities * (1 - np.maximum(np.outer(doubts, named), least[:, None]))
        others = (probabilities - chances).sum(axis=1)
        columns = best, probabilities, familiarity, chances, others
        for top, given, familiar, row, other in zip(*(c.tolist() for c in columns), strict=True):
            yield Verdict(
                sender=self.senders[top],
                probabilities=dict(zip(self.senders, given, strict=True)),
                confident=row[top] >= CONFIDENT,
                stranger=other >= CONFIDENT,
                familiarity=familiar,
                chances=dict(zip(self.senders, row, strict=True)),
                someone_else=other,
                caution=self._caution(top, leads=other < CONFIDENT),
            )

    @cached_property
    def _named(self) -> Array:
        return np.array(are_people(self.senders))

    @cached_property
    def _learnt(self) -> Array:
        if self.resemblance:  # It counts a repeated text once.
            return self.resemblance.tables.learnt
        return np.array([card.messages for card in self.cards])

    def _caution(self, sender: int, leads: bool) -> str | None:
        if not self.resemblance and self._named[sender]:
            if isinstance(self.classifier, BoostedClassifier):
                return "The paper's method cannot rule out strangers: train again without it."
            return "This model is too old to confirm a sender: train it again."
        if leads and (learnt := int(self._learnt[sender])) < FEW_MESSAGES:
            return f"It learnt {self.senders[sender]} from only {counted(learnt, 'message')}."
        return None

    def __reduce__(self) -> tuple[Any, ...]:
        # The classifier's working tables are large, and quick to make again.
        return self._restore, self._saved()

    def save(self, path: StrPath) -> None:
        """Write the model to a file that only its owner can read."""
        header, arrays = self._saved()
        write_private(path, _FORMAT.pack(header, to_parts(arrays)))

    def _saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        settings, arrays = self.classifier.saved()
        header = {
            "preset": "paper" if isinstance(self.classifier, BoostedClassifier) else "default",
            "senders": self.senders,
            "cards": list(map(dataclasses.asdict, self.cards)),
            **settings,
        }
        if self.resemblance:
            header["resemblance"], tables = self.resemblance.saved()
            arrays |= tables
        return header, arrays | self.calibration._asdict()

    @classmethod
    def _restore(cls, header: dict[str, Any], arrays: dict[str, Array]) -> Self:
        senders, style = tuple(header["senders"]), header.get("resemblance")
        kinds: dict[str, Any] = {"default": NgramClassifier, "paper": BoostedClassifier}
        return cls(
            senders,
            tuple(_card(**card) for card, _ in zip(header["cards"], senders, strict=True)),
            kinds[header["preset"]].restore(header, arrays, len(senders)),
            Calibration(*(arrays[name] for name in Calibration._fields)),
            Resemblance.restore(style, arrays, len(senders)) if style else None,
        )

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """Read a saved model, or raise `DamagedFile`."""
        with _FORMAT.unpack(Path(path).read_bytes(), str(path)) as (header, parts):
            arrays = from_parts(parts)
            model = cls._restore(header, arrays)
            if not all(np.isfinite(array).all() for array in arrays.values()):
                raise ValueError("A number is not finite.")
            # A trial finds calibration arrays of the wrong shape.
            model.combine(["a", "b"])
            return model


def _card(messages: int, sampled: int, habits: list[dict[str, Any]]) -> StyleCard:
    return StyleCard(messages, sampled, tuple(Habit(**habit) for habit in habits))


def _without(text: str, start: int, end: int) -> str:
    """Cover a piece with non-characters; cutting it out would make new evidence at the join."""
    return text[:start] + ("\ufdd0\ufdd1" * end)[: end - start] + text[end:]
