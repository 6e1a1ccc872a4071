"""The shipped verifier on corpora that played no part in it, and on invented scams."""

from benchmarks.harness import table
from benchmarks.scams import SCAMS
from benchmarks.verify_accuracy import HEADER, row
from benchmarks.verify_cases import OTHER, apart, cases, people
from textkin.fingerprint.verify.verifier import Verifier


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
    corpora = ("nus Chinese", "bundestag", "senate")
    table(HEADER, [row(corpus, 200, partners, 100) for corpus in corpora for partners in (1, 0)])
    accepted, tried = map(sum, zip(*map(scams_accepted, OTHER), strict=True))
    print(f"Invented scams called `same`: {accepted} of {tried:,}.")


if __name__ == "__main__":
    main()
