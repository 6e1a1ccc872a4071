"""Which of 20 senders: accuracy, calibration and strangers, on the fixed splits."""

import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.fingerprint_splits import fixed_split, percent
from benchmarks.harness import table
from textkin import Fingerprinter
from textkin.fingerprint import evaluation
from textkin.fingerprint.calibration import runs

SPLITS = ("nus20", "gitter20")


def one_and_five(accuracy):
    return [percent(accuracy[1]), percent(accuracy[5])]


def methods(early, labels, late, truth):
    """Return each method's accuracies, and the default model."""
    rows = {}
    for name in (evaluation.BOOSTING, evaluation.NGRAM_SVM):
        scores = evaluation.baseline_scores(name, early, labels, late)
        rows[name] = one_and_five(evaluation.accuracy_by_size(scores, truth))
    for name, style_only in (("textkin, style only", True), ("**textkin**", False)):
        model = Fingerprinter(style_only=style_only).fit(early, labels)
        rows[name] = one_and_five(evaluation.model_accuracy(model, late, truth))
    return rows, model


def confidence(model, late, truth):
    verdicts = model.verdicts(late)
    confident = np.array([verdict.confident for verdict in verdicts])
    right = np.array([verdict.sender for verdict in verdicts]) == truth
    fives = runs(truth, 5)
    pooled = np.array([list(model.combine(late[five]).probabilities.values()) for five in fives])
    error = evaluation.calibration_error(model.predict_proba(late), truth)
    return {
        ("Expected calibration error, one message", "≤ 0.05"): f"{error:.3f}",
        ("The same, five messages", ""): (
            f"{evaluation.calibration_error(pooled, truth[fives[:, 0]]):.3f}"
        ),
        ("Single messages with a confident verdict", ""): percent(confident.mean()),
        ("Accuracy on those", ""): percent(right[confident].mean()),
    }


def strangers(early, labels, late, truth):
    unknown = np.random.default_rng(0).choice(20, 5, replace=False)
    kept = ~np.isin(labels, unknown)
    model = Fingerprinter().fit(early[kept], labels[kept])
    rows = {}
    for size, name in ((1, "one message"), (5, "five messages"), (20, "20 messages")):
        groups = runs(truth, size)
        known = ~np.isin(truth[groups[:, 0]], unknown)
        verdicts = [model.combine(late[group]) for group in groups]
        flagged = np.array([verdict.stranger for verdict in verdicts])
        auc = roc_auc_score(known, [verdict.familiarity for verdict in verdicts])
        rows[f"Known or unknown writer, {name}: AUC", ""] = f"{auc:.3f}"
        rows[f"Called a stranger, {name}: unknown, known writers", ""] = (
            f"{percent(flagged[~known].mean(), 0)}, {percent(flagged[known].mean(), 0)}"
        )
    return rows


def main():
    accuracies, others = [], []
    for split in map(fixed_split, SPLITS):
        rows, model = methods(*split)
        accuracies.append(rows)
        others.append(confidence(model, *split[2:]) | strangers(*split))
    table(
        ["Accuracy", *(f"{name}, {n}" for name in SPLITS for n in ("1 message", "5"))],
        [
            *([name, *accuracies[0][name], *accuracies[1][name]] for name in accuracies[0]),
            ["Target", "≥ 68%", "≥ 92%", "≥ 56%", "≥ 87%"],
        ],
    )
    table(
        ["textkin", *SPLITS, "Target"],
        [[key[0], others[0][key], others[1][key], key[1]] for key in others[0]],
    )


if __name__ == "__main__":
    main()
