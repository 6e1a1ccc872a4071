"""Error rates of verification on each corpus, with background and calibration from the other."""

from benchmarks.harness import table
from benchmarks.verify_cases import OTHER, Results, apart, cases, people

HEADER = ["Corpus", "Known, partners", "False `same`", "False `different`", "Right", "Cllr"]


def row(corpus, known, partners, count):
    options = {"known": known, "partners": partners, "lengths": (1, 5, 5, 20, 20)}
    results = Results(cases(people(corpus), count, **options), **apart(corpus))
    shares = results.false("same"), results.false("different"), results.right(20)
    return [corpus, f"{known},{partners}", *(f"{s:.1%}" for s in shares), f"{results.cllr(20):.2f}"]


def main():
    sizes = [(200, 1, 300), (200, 0, 150), (50, 1, 150), (50, 0, 150)]
    table(HEADER, [row(corpus, *size) for corpus in OTHER for size in sizes])


if __name__ == "__main__":
    main()
