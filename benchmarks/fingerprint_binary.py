"""The two yes-or-no tasks: one sender against the rest, and human or automated."""

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_score

from benchmarks.fingerprint_splits import fixed_split, labelled, percent
from benchmarks.harness import table
from textkin import Fingerprinter
from textkin.fingerprint.boosting import paper_boosting, present
from textkin.fingerprint.evaluation import ngram_svm
from textkin.fingerprint.features import feature_table

LANGUAGES = {"English": ("en", "99%"), "Turkish": ("tr", "99.7%"), "Indonesian": ("id", "97%")}


def one_against_the_rest():
    early, labels, late, truth = fixed_split("nus20")
    features = feature_table([*early, *late])
    features = features[:, present(features[: len(early)])]
    words = CountVectorizer(max_features=1000).fit(early).transform([*early, *late])
    both = hstack([features, words]).tocsr().astype(np.float32)

    def boosted(columns):
        return lambda y: (
            paper_boosting().fit(columns[: len(early)], y).decision_function(columns[len(early) :])
        )

    methods = {
        "The paper's boosting": boosted(features),
        "The same, with counts of the 1,000 commonest words": boosted(both),
        "textkin, style only": lambda y: (
            Fingerprinter(style_only=True).fit(early, y).predict_proba(late)[:, 1]
        ),
        "**textkin**": lambda y: Fingerprinter().fit(early, y).predict_proba(late)[:, 1],
    }

    def mean_auc(method, senders):
        return np.mean([roc_auc_score(truth == s, method(labels == s)) for s in senders])

    some = {name: mean_auc(method, range(0, 20, 4)) for name, method in methods.items()}
    rest = mean_auc(methods["**textkin**"], [sender for sender in range(20) if sender % 4])
    rows = [[name, f"{auc:.3f}", ""] for name, auc in some.items()]
    rows[-1][-1] = f"{(5 * some['**textkin**'] + 15 * rest) / 20:.3f}"
    header = ["One sender against the rest, nus20: mean AUC", "Every fourth sender", "All 20"]
    table(header, [*rows, ["Target", "", "≥ 0.95"]])


def automated():
    corpora = {name: labelled(f"automated/{c}.jsonl.gz") for name, (c, _) in LANGUAGES.items()}
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    rows = []
    for name, (texts, labels) in corpora.items():
        scores = [
            cross_val_score(model, texts, labels, cv=folds).mean()
            for model in (ngram_svm(), Fingerprinter())
        ]
        others = zip(*(corpus for other, corpus in corpora.items() if other != name), strict=True)
        guesses = Fingerprinter().fit(*map(np.concatenate, others)).predict(texts)
        rows.append(
            [
                name,
                percent(np.bincount(labels).max() / len(labels)),
                *(percent(score, 2) for score in scores),
                f"≥ {LANGUAGES[name][1]}",
                percent(np.mean(guesses == labels)),
                percent(balanced_accuracy_score(labels, guesses)),
            ]
        )
    header = ["Majority", "n-gram SVM", "textkin", "Target", "Trained on the other two"]
    table(["Human or automated", *header, "The same, balanced"], rows)


if __name__ == "__main__":
    one_against_the_rest()
    automated()
