"""Test a model on later messages, beside the baselines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.fingerprint.boosting import BoostedClassifier
from textkin.fingerprint.calibration import runs
from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.fingerprinter import Fingerprinter
from textkin.fingerprint.left_out import StrangerScores, leave_senders_out
from textkin.fingerprint.shapes import clip
from textkin.fingerprint.splits import split_by_time
from textkin.fingerprint.tasks import Examples
from textkin.progress import Progress, silent
from textkin.threads import ahead

MAJORITY, BOOSTING, NGRAM_SVM = "most frequent sender", "the paper's boosting", "n-gram SVM"
GROUP_SIZES = (1, 2, 3, 5, 10)

# Messages times senders up to which a baseline takes some seconds and not minutes.
_QUICK = {BOOSTING: 100_000, NGRAM_SVM: 2_000_000}
_CALIBRATION_BINS = 15


@dataclass(frozen=True)
class Evaluation:
    """Scores on held-out messages.

    `accuracy` is by method, textkin last, and then by the number of successive messages of one
    sender that are judged together. `repeats` late messages were left out as copies of early
    ones. `strangers` is from `leave_senders_out`. The other fields are for textkin and single
    messages.
    """

    trained: int
    repeats: int
    accuracy: Mapping[str, Mapping[int, float]]
    skipped: tuple[str, ...]
    confusion: Confusion
    calibration_error: float
    confident_share: float
    confident_accuracy: float | None
    strangers: Mapping[int, StrangerScores]


def ngram_svm() -> Any:
    """Return the field's usual baseline: a linear SVM on tf-idf of character 1- to 4-grams."""
    grams = TfidfVectorizer(analyzer="char", ngram_range=(1, 4), lowercase=False, sublinear_tf=True)
    return make_pipeline(grams, LinearSVC(random_state=0))


def evaluate(
    examples: Examples,
    fingerprinter: Fingerprinter,
    *,
    all_baselines: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Fit on each label's earlier four fifths and test on the rest.

    A baseline that would take minutes is skipped, unless `all_baselines`.
    """
    senders = sorted(set(examples.labels))
    labels = np.searchsorted(senders, examples.labels)
    train, test = split_by_time(examples.texts, labels)
    if not len(test):
        raise TooLittleText("No later message differs from the earlier ones", "add a longer chat")
    early, late = ([examples.texts[i] for i in rows] for rows in (train, test))
    names = [examples.labels[i] for i in train]
    cells = len(train) * len(senders)
    skipped = tuple(name for name, most in _QUICK.items() if cells > most and not all_baselines)
    baselines = {
        name: ahead(partial(baseline_scores, name, early, labels[train], late))
        for name in _QUICK
        if name not in skipped
    }
    model = fingerprinter.fit(early, names, progress=progress).model_
    scores = {MAJORITY: np.tile(np.bincount(labels[train]), (len(test), 1))}
    for name, baseline in baselines.items():
        progress(f"Baseline: {name}", 0, None)
        scores[name] = baseline.result()
    truth = labels[test]
    accuracy = {name: accuracy_by_size(values, truth) for name, values in scores.items()}
    accuracy["textkin"] = model_accuracy(fingerprinter, late, truth)
    probabilities = np.exp(model.log_probabilities(late))
    guesses = probabilities.argmax(axis=1)
    confident = np.array([verdict.confident for verdict in model.verdicts(late)])
    return Evaluation(
        len(train),
        len(labels) - len(train) - len(test),
        accuracy,
        skipped,
        Confusion.from_guesses(senders, truth, guesses),
        calibration_error(probabilities, truth),
        float(confident.mean()),
        float((guesses == truth)[confident].mean()) if confident.any() else None,
        leave_senders_out(examples, fingerprinter, progress=progress),
    )


def baseline_scores(name: str, early: Sequence[str], labels: Array, late: Sequence[str]) -> Array:
    """Fit `BOOSTING` or `NGRAM_SVM`, and return scores that add up over messages."""
    if name == BOOSTING:
        classifier = BoostedClassifier.fit(early, labels, (), seed=10, progress=silent)
        scores: Array = classifier.log_odds(late).values + np.log(np.bincount(labels))
        return scores
    fitted = ngram_svm().fit(list(map(clip, early)), labels)
    margins: Array = fitted.decision_function(list(map(clip, late)))
    return np.column_stack([-margins, margins]) if margins.ndim == 1 else margins


def accuracy_by_size(scores: Array, truth: Array) -> dict[int, float]:
    """Return the accuracy of summed scores, for each of `GROUP_SIZES` that the texts can fill."""
    groups = {size: runs(truth, size) for size in GROUP_SIZES}
    return {
        size: float(np.mean(scores[members].sum(axis=1).argmax(axis=1) == truth[members[:, 0]]))
        for size, members in groups.items()
        if len(members)
    }


def model_accuracy(fitted: Fingerprinter, texts: Sequence[str], truth: Array) -> dict[int, float]:
    """Return `accuracy_by_size` with messages pooled as `Fingerprinter.combine` pools them."""
    calibration = fitted.model_.calibration
    evidence = fitted.model_.classifier.log_odds(texts).values
    return {
        size: accuracy_by_size(
            evidence / size**calibration.pooling + calibration.prior / size, truth
        )[size]
        for size in accuracy_by_size(evidence, truth)
    }


def calibration_error(probabilities: Array, truth: Array) -> float:
    """Return the mean gap between the top probability and the accuracy, over 15 equal bins."""
    top, right = probabilities.max(axis=1), probabilities.argmax(axis=1) == truth
    bins = np.minimum(top * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, top - right)).sum() / len(truth))
