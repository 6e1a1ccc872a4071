"""A trained fingerprint model: its verdicts, their evidence, and its file."""

import dataclasses
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.special import logsumexp

from textkin.arrays import Array, from_parts, to_parts
from textkin.errors import TooLittleText
from textkin.files import StrPath, write_private
from textkin.fingerprint.boosting import BoostedClassifier
from textkin.fingerprint.calibration import Calibration, Groups
from textkin.fingerprint.classifier import NgramClassifier
from textkin.fingerprint.habits import Habit, StyleCard
from textkin.fingerprint.shapes import WIDE, clip, shape_of
from textkin.saved import SavedFormat

Label = str | int | float | bool

CONFIDENT = 0.8
"""The least probability of a confident verdict."""

UNFAMILIAR = 0.05
"""The familiarity below which a verdict is not confident."""

FEW_MESSAGES = 20
"""The messages that a sender needs before a verdict for them can be confident."""

_ENOUGH_TO_DISOWN = 80  # Characters: a shorter text can be anybody's without being a stranger's.
_ENOUGH_TO_BE_FOREIGN = 10
_PIECE = re.compile(f"[aA0]+(?:['’][aA0]+)*|{WIDE}|[^aA0{WIDE}\\s]+")
_FORMAT = SavedFormat("fingerprint model", 1)


@dataclass(frozen=True)
class Verdict:
    """The likeliest sender, with `probabilities` that assume the writer is a known one.

    `familiarity` is the share of the known senders' own messages that look less like any of
    them than this does. `stranger` says that the writer is probably none of them.
    """

    sender: Label
    probabilities: Mapping[Label, float]
    confident: bool
    stranger: bool
    familiarity: float


@dataclass(frozen=True)
class Clue:
    """A word or run of signs, and by how much a sender's log-odds fall without it."""

    text: str
    weight: float


@dataclass(frozen=True, eq=False)
class FingerprintModel:
    """What `Fingerprinter` learns. Using it needs no scikit-learn."""

    senders: tuple[Label, ...]
    cards: tuple[StyleCard, ...]
    classifier: NgramClassifier | BoostedClassifier
    calibration: Calibration

    def log_probabilities(self, texts: Sequence[str]) -> Array:
        """Return a row for each text and a column for each sender."""
        return self.calibration.log_probabilities(self._singly(texts))

    def verdicts(self, texts: Sequence[str]) -> list[Verdict]:
        """Judge each text by itself."""
        return self._judge(self._singly(texts))

    def combine(self, texts: Sequence[str]) -> Verdict:
        """Judge texts that one person wrote; a repeated text counts once."""
        distinct = list(dict.fromkeys(texts))
        if not distinct:
            raise TooLittleText("There are no messages to combine", "give at least one")
        scores = self.classifier.log_odds(distinct)
        return self._judge(Groups.of(scores, np.arange(len(distinct))[None]))[0]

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

    def _singly(self, texts: Sequence[str]) -> Groups:
        return Groups(1, *self.classifier.log_odds(texts))

    def _judge(self, groups: Groups) -> list[Verdict]:
        probabilities = np.exp(self.calibration.log_probabilities(groups))
        familiarity = self.calibration.familiarity(groups)
        unfamiliar = familiarity < UNFAMILIAR
        characters = (groups.lengths - 2) * groups.size
        confident = (probabilities.max(axis=1) >= CONFIDENT) & ~unfamiliar & (characters > 0)
        best = probabilities.argmax(axis=1)
        confident &= np.array([card.messages >= FEW_MESSAGES for card in self.cards])[best]
        stranger = unfamiliar & (characters >= _ENOUGH_TO_DISOWN)
        stranger |= self.calibration.is_foreign(groups) & (characters >= _ENOUGH_TO_BE_FOREIGN)
        columns = (best, probabilities, confident, stranger, familiarity)
        return [
            Verdict(self.senders[first], dict(zip(self.senders, row, strict=True)), *rest)
            for first, row, *rest in zip(*(column.tolist() for column in columns), strict=True)
        ]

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
        return header, arrays | self.calibration._asdict()

    @classmethod
    def _restore(cls, header: dict[str, Any], arrays: dict[str, Array]) -> Self:
        senders = tuple(header["senders"])
        kinds: dict[str, Any] = {"default": NgramClassifier, "paper": BoostedClassifier}
        return cls(
            senders,
            tuple(_card(**card) for card, _ in zip(header["cards"], senders, strict=True)),
            kinds[header["preset"]].restore(header, arrays, len(senders)),
            Calibration(*(arrays[name] for name in Calibration._fields)),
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
            model._judge(Groups(1, np.zeros((1, len(model.senders))), np.ones(1), np.ones(1)))
            return model


def _card(messages: int, sampled: int, habits: list[dict[str, Any]]) -> StyleCard:
    return StyleCard(messages, sampled, tuple(Habit(**habit) for habit in habits))


def _without(text: str, start: int, end: int) -> str:
    """Cover a piece with non-characters; cutting it out would make new evidence at the join."""
    return text[:start] + ("\ufdd0\ufdd1" * end)[: end - start] + text[end:]
