"""Error rates of verification on each corpus, with background and calibration from the other."""

from benchmarks.harness import table
from benchmarks.scams import SCAMS
from benchmarks.verify_cases import OTHER, Results, apart, cases, people
from textkin.fingerprint.verify.verifier import Verifier

HEADER = ["Corpus", "Known, partners", "False `same`", "False `different`", "Right", "Cllr"]


def row(corpus, known, partners, count):
    options = {"known": known, "partners": partners, "lengths": (1, 5, 5, 20, 20)}
    results = Results(cases(people(corpus), count, seed=2, **options), **apart(corpus))
    shares = results.false("same"), results.false("different"), results.right(20)
    return [corpus, f"{known},{partners}", *(f"{s:.1%}" for s in shares), f"{results.cllr(20):.2f}"]


def scams_accepted(corpus):
    """Try ten senders, with a partner and without, on each text alone, in fives and all at once."""
    runs = [SCAMS[i : i + size] for size in (1, 5, 20) for i in range(0, len(SCAMS), size)]
    verdicts = []
    for case in cases(people(corpus), 10):
        for others in (case.others, None):
            verifier = Verifier(**apart(corpus)).fit(case.known, others)
            verdicts += [verifier.check(run).verdict for run in runs]
    return verdicts.count("same"), len(verdicts)


def main():
    sizes = [(200, 1, 300), (200, 0, 150), (50, 1, 150), (50, 0, 150)]
    table(HEADER, [row(corpus, *size) for corpus in OTHER for size in sizes])
    accepted, tried = map(sum, zip(*map(scams_accepted, OTHER), strict=True))
    print(f"Invented scams called `same`: {accepted} of {tried:,}.")


if __name__ == "__main__":
    main()
