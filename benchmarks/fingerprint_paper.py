"""The accuracies of the paper's tables 1 and 2, and its two charts, from its own feature tables."""

import pandas as pd

from benchmarks.harness import DATA, ROOT, table
from textkin.fingerprint.chart import importance_svg
from textkin.fingerprint.comparison import compare

# The paper's accuracies, in the order of `compare`.
PUBLISHED = {
    "owner": (0.609, 0.714, 0.715, 0.619, 0.686, 0.736),
    "automated": (0.835, 0.984, 0.989, 0.947, 0.982, 0.993),
}


def rebuild(task):
    frame = pd.read_csv(DATA / "sandrih" / f"{task}.csv.gz")
    labels = frame.pop("class").map({0: "+", 1: "-"})
    comparison = compare(frame.to_numpy(), labels.tolist(), frame.columns.tolist())
    chart = ROOT / "docs" / f"fingerprints-{task}.svg"
    chart.write_text(importance_svg(comparison.importances), encoding="utf-8")
    pairs = zip(comparison.results.items(), PUBLISHED[task], strict=True)
    return {name: f"{result.accuracy:.3f} ({theirs:.3f})" for (name, result), theirs in pairs}


if __name__ == "__main__":
    owner, automated = map(rebuild, PUBLISHED)
    rows = [[name, owner[name], automated[name]] for name in owner if name != "Majority"]
    table(["Ours (the paper's)", "Owner", "Automated"], rows)
