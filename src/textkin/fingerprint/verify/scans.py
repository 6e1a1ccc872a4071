"""Search a whole chat for one person behind two accounts, and for an account that changed hands.

A quick measure proposes the likeliest cases and a verification weighs each. The ratio that counts
as a finding rises with the number of comparisons, so that a large chat raises no more false
alarms than a small one. The bars were set on groups from ``nus`` and ``gitter``.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

import numpy as np

from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.fingerprint.splits import evenly
from textkin.fingerprint.verify.calibration import Calibration
from textkin.fingerprint.verify.comparison import Comparison
from textkin.fingerprint.verify.evidence import Evidence
from textkin.fingerprint.verify.traits import Traits, traits
from textkin.messages.message import Message, in_time_order
from textkin.progress import Progress, silent
from textkin.style.background import Background
from textkin.style.features import spell
from textkin.style.vectors import Styles

Finding = TypeVar("Finding")

_FEWEST_FOR_DOUBLE, _FEWEST_BEFORE, _FEWEST_AFTER = 30, 30, 20
_KNOWN, _ASKED = 400, 100
_STRETCH, _BEFORE = 600, 200  # One change is proposed in each stretch of an account's messages.
_MESSAGES_A_COMPARISON = 300
_COMMON = 200
_ALIKE = 0.95
_ALONE = math.log(8.5)


@dataclass(frozen=True)
class Double:
    """Two accounts that type like one person. `evidence` is of the first's habits in the second."""

    senders: tuple[str, str]
    sentence: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Change:
    """An account whose typing changed at about `time`, after `position` of its messages."""

    sender: str
    time: datetime | None
    position: int
    sentence: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True)
class Scan(Generic[Finding]):
    """The `findings` among the senders `checked`. Those `skipped` have too few messages."""

    findings: tuple[Finding, ...]
    checked: tuple[str, ...]
    skipped: tuple[str, ...]


def find_doubles(
    messages: Iterable[Message],
    *,
    background: Background | None = None,
    calibration: Calibration | None = None,
    progress: Progress = silent,
) -> Scan[Double]:
    """Find pairs of accounts that are probably one person."""
    texts = {name: list(own) for name, own in _accounts(messages)[1].items()}
    names = [name for name in texts if len(texts[name]) >= _FEWEST_FOR_DOUBLE]
    if len(names) < 2:
        raise TooLittleText(
            f"This needs two senders with {_FEWEST_FOR_DOUBLE} different messages each",
            "give a longer chat",
        )
    scores = Styles.from_texts({name: texts[name] for name in names}, background).similarities()
    np.fill_diagonal(scores, 0)
    pairs = sorted({(min(pair), max(pair)) for pair in enumerate(scores.argmax(axis=1).tolist())})
    bar = 2.2 + 0.75 * math.log(math.comb(len(names), 2))
    findings = []
    for done, pair in enumerate(pairs):
        progress("Comparing accounts", done, len(pairs))
        first, second = sorted((names[row] for row in pair), key=lambda name: -len(texts[name]))
        # A third account of the same person would be no foil.
        alike = np.flatnonzero(scores[list(pair)].min(axis=0) > max(scores[pair] - 0.02, _ALIKE))
        suspects = {first, second, *(names[row] for row in alike)}
        rest = [own for name, own in texts.items() if name not in suspects]
        forth, back, *alone = (
            _Weighing(texts[known], others, evenly(texts[asked], _ASKED), background, calibration)
            for others in (rest, [])
            for known, asked in ((first, second), (second, first))
        )
        if (there := forth.log_ratio()) < bar / 2 or there + back.log_ratio() < 2 * bar:
            continue
        # Two formal writers among casual ones pass so far. One person matches with no foil, too.
        if np.mean([weighing.log_ratio() for weighing in alone]) >= _ALONE:
            sentence = f"{first} and {second} type like one person."
            evidence = forth.evidence(f"{first}'s", f"{second}'s")
            findings.append(Double((first, second), sentence, evidence))
    return _scan(findings, names, texts)


def find_changes(
    messages: Iterable[Message],
    *,
    background: Background | None = None,
    calibration: Calibration | None = None,
    progress: Progress = silent,
) -> Scan[Change]:
    """Find when accounts began to type like someone else, as a new keyboard can make them do."""
    sent, places = _accounts(messages)
    texts = {name: list(own) for name, own in places.items()}
    names = [name for name in texts if len(texts[name]) >= _FEWEST_BEFORE + _FEWEST_AFTER]
    if not names:
        raise TooLittleText(
            f"This needs a sender with {_FEWEST_BEFORE + _FEWEST_AFTER} different messages",
            "give a longer chat",
        )
    comparisons = sum(max(len(texts[name]) / _MESSAGES_A_COMPARISON, 1) for name in names)
    bar = 2.4 + 0.55 * math.log(comparisons)
    findings = []
    for done, name in enumerate(names):
        progress("Looking for changes", done, len(names))
        own, rest, since = texts[name], [texts[other] for other in texts if other != name], 0
        for cut in _likeliest_cuts(own):
            if cut - since < _FEWEST_BEFORE:
                continue
            before, after = own[since:cut], own[cut:][:_ASKED]
            forth = _Weighing(before, rest, after, background, calibration)
            back = _Weighing(after, rest, evenly(before, _ASKED), background, calibration)
            # Someone who only widens their range fails the second test: their past still fits.
            if forth.log_ratio() <= -bar and back.log_ratio() <= -math.log(2):
                since, position = cut, places[name][own[cut]]
                time = sent[name][position].time
                when = f"{time:%Y-%m-%d}" if time else f"their message {position + 1:,}"
                sentence = f"From about {when}, {name} types like someone else."
                evidence = forth.evidence("earlier", "the next")
                findings.append(Change(name, time, position, sentence, evidence))
    return _scan(findings, names, texts)


class _Weighing:
    def __init__(
        self,
        known: Sequence[str],
        others: Sequence[Sequence[str]],
        asked: Sequence[str],
        background: Background | None,
        calibration: Calibration | None,
    ) -> None:
        sample, self._asked = evenly(known, _KNOWN), asked
        self._comparison = Comparison.from_latest(sample, others, asked, background, calibration)

    def log_ratio(self) -> float:
        if self._comparison.obstacle(self._asked):
            return 0.0
        return float(self._comparison.log_ratios(self._asked)[0])

    def evidence(self, known: str, these: str) -> tuple[Evidence, ...]:
        return self._comparison.habits.evidence(self._asked, known, these)


def _accounts(
    messages: Iterable[Message],
) -> tuple[dict[str, list[Message]], dict[str, dict[str, int]]]:
    """Return each sender's messages in order, and where each of their texts first comes."""
    sent = defaultdict(list)
    for message in messages:
        sent[message.sender].append(message)
    places: dict[str, dict[str, int]] = {name: {} for name in sent}
    for name, own in sent.items():
        own[:] = in_time_order(own)
        for position, message in enumerate(own):
            places[name].setdefault(message.text.strip(), position)
        places[name].pop("", None)
    return sent, places


def _scan(findings: list[Finding], checked: list[str], everyone: Iterable[str]) -> Scan[Finding]:
    return Scan(tuple(findings), tuple(checked), tuple(sorted({*everyone} - {*checked})))


def _likeliest_cuts(texts: Sequence[str]) -> Iterator[int]:
    """Yield the place in each stretch at which the style before differs most from that after."""
    every = np.arange(_FEWEST_BEFORE, len(texts) - _FEWEST_AFTER + 1)
    for cuts in np.array_split(every, math.ceil(len(every) / _STRETCH)):
        starts, stops = np.maximum(cuts - _BEFORE, 0), np.minimum(cuts + _ASKED, len(texts))
        part = texts[starts[0] : stops[-1]]
        rows = np.hstack([_rows(found, len(part)) for found in traits(part, spell(part))[:2]])
        sums = np.vstack([np.zeros(rows.shape[1]), rows.cumsum(axis=0)])
        first, middle, last = (sums[places - starts[0]] for places in (starts, cuts, stops))
        before, after = (cuts - starts)[:, None], (stops - cuts)[:, None]
        squares = ((middle - first) / before - (last - middle) / after) ** 2
        yield int(cuts[(squares / (1 / before + 1 / after)).sum(axis=1).argmax()])


def _rows(found: Traits, messages: int) -> Array:
    """Return which of the commonest traits each message has, less what its length explains."""
    common = np.argsort(-np.bincount(found.columns), kind="stable")[:_COMMON]
    places = np.full(len(found.codes), len(common))
    places[common] = np.arange(len(common))
    rows = np.zeros((messages, len(common) + 1))
    rows[found.messages, places[found.columns]] = 1
    rows = rows[:, :-1]
    lengths = rows.sum(axis=1, keepdims=True) / max(rows.sum() / messages, 1)
    rows = (rows - lengths * rows.mean(axis=0)) / np.sqrt(lengths + 0.3)
    return np.asarray(rows / (rows.var(axis=0) + 0.02) ** 0.35)
