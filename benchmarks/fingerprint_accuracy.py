"""Which of 20 senders: accuracy and calibration on the fixed splits."""

from benchmarks.fingerprint_splits import fixed_split, percent
from benchmarks.harness import table
from textkin import Fingerprinter
from textkin.fingerprint import evaluation


def methods(early, labels, late, truth):
    """Return each method's accuracies, and the default model's calibration error."""
    rows = {}
    for name in (evaluation.BOOSTING, evaluation.NGRAM_SVM):
        scores = evaluation.baseline_scores(name, early, labels, late)
        rows[name] = evaluation.accuracy_by_size(scores, truth)
    for name, style_only in (("textkin, style only", True), ("**textkin**", False)):
        model = Fingerprinter(style_only=style_only).fit(early, labels)
        rows[name] = evaluation.model_accuracy(model, late, truth)
    cells = {name: f"{percent(row[1])}/{percent(row[5])}" for name, row in rows.items()}
    error = evaluation.calibration_error(model.predict_proba(late), truth)
    return cells | {"Its calibration error": f"{error:.3f}"}


if __name__ == "__main__":
    nus, gitter = (methods(*fixed_split(name)) for name in ("nus20", "gitter20"))
    table(["1/5 messages", "nus20", "gitter20"], [[row, nus[row], gitter[row]] for row in nus])
