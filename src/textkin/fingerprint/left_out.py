"""Test a model on strangers, by leaving senders out of its training."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np
from sklearn.base import clone

from textkin.fingerprint.calibration import runs
from textkin.fingerprint.fingerprinter import Fingerprinter, WeakFingerprint
from textkin.fingerprint.splits import evenly, split_by_time
from textkin.fingerprint.strangers import PRIOR
from textkin.fingerprint.tasks import OWNER, Examples, are_people
from textkin.fingerprint.verdict import Label, Verdict
from textkin.fingerprint.verify.metrics import auc, cllr
from textkin.progress import Progress, silent

RUN_SIZES = (1, 5, 20)

_TURNS, _MOST_LEARNT = 5, 40_000  # Fewer turns are taken where they would learn more messages.
_MOST_RUNS, _FEWEST_RUNS = 400, 3


@dataclass(frozen=True)
class StrangerScores:
    """How runs of one length fared, from `known` senders and from those `left_out`.

    Those two are the runs' log likelihood ratios. `false_acceptance` is the share of strangers'
    runs that were confidently given to a person, and `true_acceptance` the share of the others
    that were confidently given to their writer.
    """

    false_acceptance: float
    true_acceptance: float
    auc: float
    cllr: float
    known: list[float]
    left_out: list[float]

    @classmethod
    def from_verdicts(cls, known: Sequence[tuple[Verdict, str]], others: Sequence[Verdict]) -> Self:
        """Score verdicts on known senders, each with the right label, and on strangers."""
        ratios = [_log_ratio(v) for v, _ in known], list(map(_log_ratio, others))
        return cls(
            float(np.mean([v.confident and v.sender in _people(v) for v in others])),
            float(np.mean([v.confident and v.sender == label for v, label in known])),
            auc(*ratios),
            cllr(*ratios),
            *ratios,
        )


def leave_senders_out(
    examples: Examples, fingerprinter: Fingerprinter, *, progress: Progress = silent
) -> dict[int, StrangerScores]:
    """Train without some senders in turn, and judge their runs and the others' later ones.

    Returns scores by the length of a run, and none if too few senders would be left.
    """
    names = sorted(set(examples.labels))
    people = list(compress(names, are_people(names)))
    labels, senders = np.array(examples.labels), np.array(examples.senders or examples.labels)
    numbers = np.unique(senders, return_inverse=True)[1]
    early, late = split_by_time(examples.texts, numbers)
    able = Counter(senders[labels != OWNER] if people == [OWNER] else senders)
    ranked = [sender for sender, _ in able.most_common()] if people else []
    known: dict[int, list[tuple[Verdict, str]]] = defaultdict(list)
    others: dict[int, list[Verdict]] = defaultdict(list)
    turns = min(_TURNS, len(ranked), max(_MOST_LEARNT // len(early), 1))
    for turn in range(turns):
        progress("Leaving senders out", turn, turns)
        absent = np.isin(senders, ranked[turn::_TURNS])
        rows = early[~absent[early]]
        if len(set(labels[rows])) < 2:
            continue
        with warnings.catch_warnings(action="ignore", category=WeakFingerprint):
            model = clone(fingerprinter).fit([examples.texts[i] for i in rows], labels[rows]).model_
        own = late[~absent[late] & np.isin(labels[late], people)]
        for size in RUN_SIZES:
            for asked in (own, np.flatnonzero(absent)):
                chosen = evenly(asked[runs(numbers[asked], size)].tolist(), _MOST_RUNS)
                verdicts = model.verdicts([examples.texts[i] for run in chosen for i in run], size)
                if asked is own:
                    known[size] += zip(verdicts, (labels[run[0]] for run in chosen), strict=True)
                else:
                    others[size] += verdicts
    return {
        size: StrangerScores.from_verdicts(known[size], others[size])
        for size in RUN_SIZES
        if min(len(known[size]), len(others[size])) >= _FEWEST_RUNS
    }


def _people(verdict: Verdict) -> list[Label]:
    return list(compress(verdict.chances, are_people(list(verdict.chances))))


def _log_ratio(verdict: Verdict) -> float:
    chance = np.clip(sum(verdict.chances[person] for person in _people(verdict)), 1e-6, 1 - 1e-6)
    return round(float(np.log(chance / (1 - chance))) - PRIOR, 3)
