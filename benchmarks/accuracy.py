"""Every method's accuracy on the four tasks, and the paper's table I."""

from benchmarks.corpora import HALVES, PARTY, TASKS, labels, messages
from benchmarks.harness import table
from textkin import Model, Recipe
from textkin.affinity.cohort import Cohort
from textkin.affinity.evaluation import NEIGHBOURS, evaluate_halves, evaluate_labels

PUBLISHED = {  # Table I of the paper, on its own 60 senators.
    10: (73.3, 73.3, 75.0, 78.3, 78.3, 75.6),
    50: (85.0, 87.6, 85.0, 85.0, 83.3, 85.0),
    100: (81.7, 83.3, 86.7, 85.0, 81.6, 83.7),
}


def evaluations(**options):
    found = []
    for name in PARTY:
        cohort = Cohort.of(messages(name), **options)
        sizes = tuple(PUBLISHED) if name == "senate" else ()
        found.append(evaluate_labels(cohort, labels(name, "party"), sizes=sizes))
    return found + [evaluate_halves(messages(name), **options) for name in HALVES]


def cell(score):
    low, high = score.interval
    return f"{100 * score.accuracy:.1f} ({100 * low:.0f}-{100 * high:.0f})"


def of(evaluation, method, k=None):
    return next(s for s in evaluation.scores if (s.method, s.k) == (method, k))


def main():
    default = evaluations()
    paper = evaluations(model=Model.fit(messages("nus"), Recipe(preset="paper")))
    match = evaluations(method="match")
    table(
        ["Accuracy in % (95% interval)", *TASKS],
        [
            ["Senders", *(one.senders for one in default)],
            ["**wmd, the default**", *(cell(one.result) for one in default)],
            ["Target for wmd", 93, 97, 83, 70],
            ["profile", *(cell(of(one, "profile")) for one in default)],
            ["match, stock lexicon", *(cell(one.result) for one in match)],
            ["Target for match", 92, 98, 84, 63],
            ["The paper preset, model from NUS", *(cell(one.result) for one in paper)],
            ["tf-idf cosine", *(cell(of(one, "tf-idf")) for one in default)],
            ["Majority class", *(cell(of(one, "majority")) for one in default)],
        ],
    )

    def column(evaluation, k):
        score = of(evaluation, "wmd", k)
        return [f"{100 * share:.1f}" for share in (*score.by_neighbours.values(), score.accuracy)]

    columns = {
        **{f"Published, k={k}": figures for k, figures in PUBLISHED.items()},
        **{f"Preset, k={k}": column(paper[0], k) for k in PUBLISHED},
        **{f"Default, k={k}": column(default[0], k) for k in (*PUBLISHED, Recipe().size)},
    }
    table(
        ["Senators' party, by neighbours", *NEIGHBOURS, "Mean"],
        [[name, *figures] for name, figures in columns.items()],
    )

    rows = []
    for name in PARTY:
        cohort = Cohort.of(messages(name))
        for label in ("gender", "age_group"):
            found = evaluate_labels(cohort, labels(name, label), sizes=())
            rows.append([f"{name} {label.replace('_', ' ')}", *map(cell, found.scores)])
    table(["Other labels", "wmd", "profile", "tf-idf cosine", "Majority class"], rows)


if __name__ == "__main__":
    main()
