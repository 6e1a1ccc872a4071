"""The paper's comparison of classifiers, as in its tables 1 and 2."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC

from textkin.arrays import Array
from textkin.errors import TooLittleText
from textkin.fingerprint.boosting import paper_boosting, present
from textkin.fingerprint.confusion import Confusion
from textkin.fingerprint.features import feature_names, feature_table
from textkin.fingerprint.splits import evenly
from textkin.fingerprint.tasks import Examples
from textkin.progress import Progress, silent

MOST_TEXTS = 6000
"""About the paper's corpus; an RBF SVM's time grows with the square."""

_FOLDS = 5


@dataclass(frozen=True)
class Result:
    """Means over the folds: the accuracy, and each class's precision, recall and F-score."""

    accuracy: float
    classes: Mapping[str, tuple[float, ...]]


@dataclass(frozen=True)
class Comparison:
    """Each classifier's result, and each feature's mean importance to the boosting."""

    results: Mapping[str, Result]
    importances: Mapping[str, float]


def _classifiers() -> dict[str, Any]:
    # The paper leaves gamma open; 2 gives its figures.
    return {
        "Majority": DummyClassifier(),
        "Linear SVM (C=0.025)": LinearSVC(C=0.025, dual=False),
        "Linear SVM (C=1)": LinearSVC(C=1, dual=False),
        "RBF SVM": SVC(gamma=2),
        "Neural net": MLPClassifier(alpha=1, random_state=10),
        "Gradient boosting": paper_boosting(),
    }


def compare_texts(
    examples: Examples, abbreviations: Sequence[str] = (), *, progress: Progress = silent
) -> Comparison:
    """Run `compare` on the paper's features of at most `MOST_TEXTS`, spread evenly over time."""
    texts, labels = (evenly(items, MOST_TEXTS) for items in (examples.texts, examples.labels))
    table, names = feature_table(texts, abbreviations), feature_names(abbreviations)
    return compare(table, labels, names, progress=progress)


def compare(
    table: Array, labels: Sequence[str], names: Sequence[str], *, progress: Progress = silent
) -> Comparison:
    """Cross-validate the paper's six classifiers in five stratified, unshuffled folds."""
    classes, numbers, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if sizes.min() < _FOLDS:
        raise TooLittleText(
            f"{classes[sizes.argmin()]} has too few messages for {_FOLDS} folds",
            "add more, or leave that sender out",
        )
    columns = present(table)
    table = table[:, columns]
    confusions: dict[str, list[Confusion]] = {name: [] for name in _classifiers()}
    importances = np.zeros(len(names))
    for fold, (train, test) in enumerate(StratifiedKFold(_FOLDS).split(table, numbers)):
        progress("Comparing classifiers", fold, _FOLDS)
        for name, classifier in _classifiers().items():
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                guesses = classifier.fit(table[train], numbers[train]).predict(table[test])
            confusions[name].append(
                Confusion.from_guesses(classes.tolist(), numbers[test], guesses)
            )
            importances[columns] += np.nan_to_num(getattr(classifier, "feature_importances_", 0))
    return Comparison(
        {name: _mean(folds) for name, folds in confusions.items()},
        dict(zip(names, (importances / _FOLDS).tolist(), strict=True)),
    )


def _mean(folds: list[Confusion]) -> Result:
    classes = {
        name: tuple(np.mean([fold.scores(i) for fold in folds], axis=0).tolist())
        for i, name in enumerate(folds[0].senders)
    }
    return Result(float(np.mean([fold.accuracy for fold in folds])), classes)
