"""The two yes-or-no tasks: one sender against the rest, and human or automated."""

import numpy as np
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score

from benchmarks.fingerprint_splits import fixed_split, labelled, percent
from benchmarks.harness import table
from textkin import Fingerprinter
from textkin.fingerprint.evaluation import ngram_svm


def one_against_the_rest():
    early, labels, late, truth = fixed_split("nus20")
    areas = [
        [
            roc_auc_score(truth == s, ngram_svm().fit(early, labels == s).decision_function(late)),
            roc_auc_score(
                truth == s, Fingerprinter().fit(early, labels == s).predict_proba(late)[:, 1]
            ),
        ]
        for s in range(0, 20, 4)
    ]
    return ["Owner: AUC", *(f"{area:.3f}" for area in np.mean(areas, axis=0))]


def automated(language):
    texts, labels = labelled(f"automated/{language}.jsonl.gz")
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = (cross_val_score(m, texts, labels, cv=folds) for m in (ngram_svm(), Fingerprinter()))
    return [f"Automated, {language}", *(percent(score.mean(), 2) for score in scores)]


if __name__ == "__main__":
    rows = [one_against_the_rest(), *map(automated, ("en", "tr", "id"))]
    table(["Task", "n-gram SVM", "textkin"], rows)
