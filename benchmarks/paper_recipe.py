"""The paper preset on senators' party, beside the paper's table I for its own 60 senators."""

from benchmarks.corpora import labels, messages
from benchmarks.harness import table
from textkin import Model, Recipe
from textkin.affinity.cohort import Cohort
from textkin.affinity.evaluation import evaluate_labels

PUBLISHED = {10: 0.756, 50: 0.850, 100: 0.837}


def main():
    cohort = Cohort.of(messages("senate"), model=Model.fit(messages("nus"), Recipe(preset="paper")))
    scores = evaluate_labels(cohort, labels("senate", "party"), sizes=PUBLISHED).scores
    ours = {score.k: score.accuracy for score in scores}
    rows = {"Published": PUBLISHED, "Preset": ours}
    table(
        ["Party", *(f"k={k}" for k in PUBLISHED)],
        [[name, *(f"{row[k]:.1%}" for k in PUBLISHED)] for name, row in rows.items()],
    )


if __name__ == "__main__":
    main()
