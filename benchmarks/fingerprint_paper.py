"""The paper's tables 1 and 2 and its two charts, rebuilt from its own feature tables."""

import pandas as pd

from benchmarks.harness import DATA, ROOT, table
from textkin.fingerprint.chart import importance_svg
from textkin.fingerprint.comparison import compare

# Accuracy, then the precision, recall and F-score of the + class and of the - class.
PUBLISHED = {
    "owner": [
        (0.609, 0.000, 0.000, 0.000, 0.609, 1.000, 0.757),
        (0.714, 0.643, 0.612, 0.619, 0.763, 0.779, 0.768),
        (0.715, 0.641, 0.635, 0.631, 0.769, 0.766, 0.764),
        (0.619, 0.708, 0.049, 0.091, 0.617, 0.984, 0.759),
        (0.686, 0.656, 0.485, 0.528, 0.723, 0.815, 0.757),
        (0.736, 0.673, 0.641, 0.653, 0.777, 0.796, 0.785),
    ],
    "automated": [
        (0.835, 0.000, 0.000, 0.000, 0.835, 1.000, 0.910),
        (0.984, 0.964, 0.937, 0.950, 0.988, 0.993, 0.990),
        (0.989, 0.968, 0.966, 0.967, 0.993, 0.994, 0.993),
        (0.947, 1.000, 0.679, 0.805, 0.940, 1.000, 0.969),
        (0.982, 0.939, 0.953, 0.946, 0.991, 0.987, 0.989),
        (0.993, 0.984, 0.973, 0.978, 0.995, 0.997, 0.996),
    ],
}


def rebuild(task):
    frame = pd.read_csv(DATA / "sandrih" / f"{task}.csv.gz")
    labels = frame.pop("class").map({0: "+", 1: "-"})
    comparison = compare(frame.to_numpy(), labels.tolist(), frame.columns.tolist())
    rows = []
    for (name, result), theirs in zip(comparison.results.items(), PUBLISHED[task], strict=True):
        ours = (result.accuracy, *result.classes["+"], *result.classes["-"])
        rows.append([name, *(f"{a:.3f} ({b:.3f})" for a, b in zip(ours, theirs, strict=True))])
    scores = [f"{score} {sign}" for sign in "+−" for score in ("Precision", "Recall", "F")]
    table([f"+ is {task}", "Accuracy", *scores], rows)
    gap = 100 * (comparison.results["Gradient boosting"].accuracy - PUBLISHED[task][-1][0])
    print(f"The boosting's accuracy is {gap:+.2f} points from the paper's (target: within 1).\n")
    chart = f"fingerprints-{task}.svg"
    (ROOT / "docs" / chart).write_text(importance_svg(comparison.importances), encoding="utf-8")
    print(f"![The most important features of the {task} task]({chart})\n")


if __name__ == "__main__":
    for task in PUBLISHED:
        rebuild(task)
