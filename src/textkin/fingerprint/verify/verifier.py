"""Whether a person wrote some messages, with the evidence, in plain words."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from textkin.errors import InvalidValue, Remedy, TooLittleText
from textkin.fingerprint.splits import evenly, texts_by_sender
from textkin.fingerprint.verify.calibration import Calibration
from textkin.fingerprint.verify.comparison import Comparison, distinct
from textkin.fingerprint.verify.evidence import Evidence
from textkin.messages import Message, find_sender
from textkin.messages.tables import listed
from textkin.plurals import counted
from textkin.style.background import Background

DECISIVE = 15
"""The ratio from which the verdict is ``same``; up to its inverse, it is ``different``."""

FEWEST_FOR_SAME = 3
ADVICE = (
    "Style can be copied. Before you act on a request, ask the person by another channel, "
    "such as a call to the number that you already had."
)

_MOST_ASKED, _ENOUGH_KNOWN = 200, 50
_STRONGEST = 10_000  # There were too few cases to calibrate anything beyond it.
_FURTHER = (2, 5, 10, 15, 20, 30, 40)


@dataclass(frozen=True)
class Verification:
    """An answer, from `messages` distinct messages.

    `ratio` is how many times likelier this way of typing is if the person wrote them than if
    someone else did. When unsure, `more_messages` is about how many more would settle it, or None
    if more of the same would not. Show `advice` with every answer: none makes a request safe.
    """

    verdict: Literal["same", "different", "unsure"]
    ratio: float
    sentence: str
    evidence: tuple[Evidence, ...]
    messages: int
    more_messages: int | None = None
    advice: str = ADVICE


class Verifier:
    """Learns how one person types, and checks whether other messages are theirs.

    `background` and `calibration` replace the stock ones.
    """

    def __init__(
        self, *, background: Background | None = None, calibration: Calibration | None = None
    ) -> None:
        self._background, self._calibration = background, calibration
        self._known: list[str] = []
        self._last: Comparison | None = None

    def fit(
        self,
        texts: Iterable[str],
        others: Mapping[str, Iterable[str]] | None = None,
        *,
        name: str = "this person",
    ) -> Self:
        """Learn from the person's texts and those of other senders, each oldest first.

        The latest count. `name` is what answers call the person.
        """
        if not isinstance(others, Mapping | None):
            raise InvalidValue("others is not a mapping", "give each other sender's name and texts")
        known = distinct(texts)
        if not known:
            raise TooLittleText(f"There is no known text by {name}", "give some of their messages")
        self._name, self._known = name, known
        self._others = [distinct(own) for own in (others or {}).values()]
        return self

    def check(self, texts: Iterable[str]) -> Verification:
        """Judge texts that all come from one writer. A text that is repeated counts once.

        Any that were among the known texts are taken out of those, so none vouches for itself.
        """
        asked = distinct(texts)
        if not self._known:
            raise InvalidValue("This verifier knows nobody yet", "call fit first")
        comparison = Comparison.from_latest(
            self._known, self._others, asked, self._background, self._calibration
        )
        if comparison == self._last:
            comparison = self._last  # It has done its learning.
        self._last = comparison
        asked = evenly(asked, _MOST_ASKED)
        if found := comparison.obstacle(asked, self._name):
            return Verification(
                "unsure", found.ratio, f"Cannot tell: {found.reason}", (), len(asked)
            )
        now, *later = comparison.log_ratios(asked, (0, *_FURTHER))
        ratio = min(max(math.exp(now), 1 / _STRONGEST), _STRONGEST)
        evidence = comparison.habits.evidence(asked)
        verdict, more = _verdict(now, len(asked)), None
        if verdict == "unsure":
            settled = (
                further
                for further, then in zip(_FURTHER, later, strict=True)
                if _verdict(then, len(asked) + further) != "unsure"
            )
            # Texts that lean neither way mostly do once they are many, if enough is known.
            hopeful = len(comparison.known) >= _ENOUGH_KNOWN and len(asked) < _FURTHER[-1]
            more = next(settled, _FURTHER[-1] if hopeful else None)
        sentence = _sentence(verdict, ratio, self._name, len(asked), more)
        return Verification(verdict, ratio, sentence, evidence, len(asked), more)


def one_writer(
    messages: Iterable[Message], others: Collection[str] = (), *, writer: str | None = None
) -> list[str]:
    """Return the texts in question from a conversation, which may hold the replies too.

    They are those of `writer`, or else of the one sender who is not among the `others`.
    """
    texts = texts_by_sender(messages)
    if writer is not None:
        return texts[find_sender(writer, texts)]
    left = [name for name in texts if name not in others or len(texts) == 1]
    if texts and len(left) != 1:
        raise InvalidValue(
            f"The messages in question have several senders ({listed(texts)})",
            Remedy("say whose to check", "writer"),
        )
    return texts[left[0]] if left else []


def _verdict(log_ratio: float, messages: int) -> Literal["same", "different", "unsure"]:
    if log_ratio <= -math.log(DECISIVE):
        return "different"
    return "same" if log_ratio >= math.log(DECISIVE) and messages >= FEWEST_FOR_SAME else "unsure"


def _sentence(verdict: str, ratio: float, name: str, messages: int, more: int | None) -> str:
    times = max(ratio, 1 / ratio)
    amount = f"{'over' if times >= _STRONGEST else 'about'} {float(f'{times:.1g}'):,.0f} times"
    likelier, other = (name, "someone else") if ratio > 1 else ("someone else", name)
    weighed = f"the typing is {amount} likelier from {likelier} than from {other}."
    if verdict != "unsure":
        return f"This {'reads' if verdict == 'same' else 'does not read'} like {name}: {weighed}"
    if times < 1.5:
        weighed = f"the typing fits {name} and someone else about equally."
    elif times >= DECISIVE:
        weighed += f" But {counted(messages, 'message')} would be easy to imitate."
    outlook = (
        f"About {more} more messages would probably settle it."
        if more
        else f"More of these may not settle it; more by {name} and by others could."
    )
    return f"Cannot tell: {weighed} {outlook}"
