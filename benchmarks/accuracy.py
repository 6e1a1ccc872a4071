"""Each method's accuracy on party and on finding a person's other half."""

from benchmarks.corpora import HALVES, PARTY, background_without, labels, messages
from benchmarks.harness import table
from textkin.affinity.cohort import Cohort
from textkin.affinity.evaluation import evaluate_halves, evaluate_labels

METHODS = ("wmd", "style", "profile", "tf-idf")


def main():
    found = {}
    for name in PARTY:
        cohort = Cohort.of(messages(name), method="style", blocks=1)
        found[name] = evaluate_labels(cohort, labels(name, "party"))
    for name in HALVES:
        background = background_without(name)
        found[name] = evaluate_halves(messages(name), method="style", background=background)
    columns = [{s.method: s.accuracy for s in one.scores} for one in found.values()]
    rows = [[method, *(f"{column[method]:.1%}" for column in columns)] for method in METHODS]
    table(["Accuracy", *found], [["Senders", *(one.senders for one in found.values())], *rows])


if __name__ == "__main__":
    main()
