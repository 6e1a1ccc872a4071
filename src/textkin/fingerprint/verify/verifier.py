"""Whether a person wrote some messages, with the evidence, in plain words."""

import math
from collections import deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from textkin.errors import InvalidValue, Remedy, TooLittleText
from textkin.fingerprint.splits import evenly, texts_by_sender
from textkin.fingerprint.verify.calibration import Calibration
from textkin.fingerprint.verify.comparison import FEWEST_KNOWN, Comparison, distinct
from textkin.fingerprint.verify.evidence import Evidence
from textkin.messages import Message, find_sender
from textkin.messages.tables import listed
from textkin.plurals import counted
from textkin.style.background import Background
from textkin.style.vectors import Styles

DECISIVE = 10
"""The ratio from which the verdict is ``same``; up to its inverse, it is ``different``."""

FEWEST_FOR_SAME = 3
ADVICE = (
    "Style can be copied. Before you act on a request, ask the person by another channel, "
    "such as a call to the number that you already had."
)

_MOST_ASKED, _ENOUGH_KNOWN = 200, 50
_MOST_RIVALS, _GLIMPSE = 30, 200
_STRONGEST = 10_000  # There were too few cases to calibrate anything beyond it.
_FURTHER = (2, 5, 10, 15, 20, 30, 40)


@dataclass(frozen=True)
class Verification:
    """An answer, from `messages` distinct messages.

    `ratio` is how many times likelier this way of typing is if the person wrote them than if
    someone else did. When unsure, `more_messages` is about how many more would settle it, or None
    if more of the same would not. `rival` is another sender who could have written them.
    Show `advice` with every answer: none makes a request safe.
    """

    verdict: Literal["same", "different", "unsure"]
    ratio: float
    sentence: str
    evidence: tuple[Evidence, ...]
    messages: int
    more_messages: int | None = None
    rival: str | None = None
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
        self._recent: deque[Comparison] = deque(maxlen=4)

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
        self._others = {sender: distinct(own) for sender, own in (others or {}).items()}
        return self

    def check(self, texts: Iterable[str]) -> Verification:
        """Judge texts that all come from one writer. A text that is repeated counts once.

        Any that were among the known texts are taken out of those, so none vouches for itself.
        """
        if not self._known:
            raise InvalidValue("This verifier knows nobody yet", "call fit first")
        every = distinct(texts)
        asked = evenly(every, _MOST_ASKED)
        comparison = self._compare(self._known, self._others.values(), every)
        if found := comparison.obstacle(asked, self._name):
            sentence = f"Cannot tell: {found.reason}"
            return Verification("unsure", found.ratio, sentence, (), len(asked))
        log_ratios, rival = comparison.log_ratios(asked, (0, *_FURTHER)), None
        if log_ratios[0] > 0 and (nearest := self._nearest(asked)) is not None:
            # "Someone else" may be in the chat, and among many a near double hardly shows.
            rest = [own for name, own in self._others.items() if name != nearest]
            theirs = self._compare(self._others[nearest], [self._known, *rest], every)
            if not theirs.obstacle(asked):
                fits = theirs.log_ratios(asked, (0, *_FURTHER))
                # The two ratios are too rough to rank them: a rival who fits can only cast doubt.
                log_ratios = np.maximum(log_ratios - 2 * np.logaddexp(0, fits), 0)
                rival = nearest if fits[0] > 0 and log_ratios[0] < math.log(DECISIVE) else None
        now, *later = log_ratios.tolist()
        ratio = min(max(math.exp(now), 1 / _STRONGEST), _STRONGEST)
        verdict, more = _verdict(now, len(asked)), None
        if verdict == "unsure":
            more = _more_needed(later, len(asked), len(comparison.known))
        sentence = _sentence(verdict, ratio, self._name, len(asked), more)
        sentence += f" It also fits how {rival} types." * (rival is not None) + self._copied(every)
        evidence = comparison.habits.evidence(asked)
        return Verification(verdict, ratio, sentence, evidence, len(asked), more, rival)

    def _compare(
        self, known: list[str], others: Iterable[list[str]], asked: list[str]
    ) -> Comparison:
        """Reuse a recent comparison of the same texts, which has done its learning."""
        new = Comparison.from_latest(known, others, asked, self._background, self._calibration)
        if new not in self._recent:
            self._recent.append(new)
        return self._recent[self._recent.index(new)]

    def _nearest(self, asked: list[str]) -> str | None:
        """Return the other sender whose style is most like that of the texts."""
        busiest = sorted(self._others, key=lambda name: -len(self._others[name]))[:_MOST_RIVALS]
        unwanted = set(asked)
        left = (
            [t for t in self._others[name][-_GLIMPSE:] if t not in unwanted] for name in busiest
        )
        texts = {n: own for n, own in zip(busiest, left, strict=True) if len(own) >= FEWEST_KNOWN}
        if len(texts) < 2:
            return next(iter(texts), None)
        styles, wanted = (Styles.from_texts(t, self._background) for t in (texts, {"": asked}))
        return styles.senders[int(wanted.similarities(styles).argmax())]

    def _copied(self, asked: list[str]) -> str:
        """Say so if another sender sent most of these very texts."""
        for name, own in self._others.items():
            found = set(asked).intersection(own)
            if 2 * len(found) > len(asked) and len("".join(found)) > 20:  # Anyone may write "ok".
                return f" The chat has {len(found)} of these from {name}."
        return ""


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


def _more_needed(later: list[float], asked: int, known: int) -> int | None:
    """Return the first of `_FURTHER` at which the `later` log ratios decide."""
    for further, log_ratio in zip(_FURTHER, later, strict=True):
        if _verdict(log_ratio, asked + further) != "unsure":
            return further
    # Texts that lean neither way mostly do once they are many, if enough is known.
    return _FURTHER[-1] if known >= _ENOUGH_KNOWN and asked < _FURTHER[-1] else None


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
        else f"It would take more known messages by {name} to settle it."
    )
    return f"Cannot tell: {weighed} {outlook}"
