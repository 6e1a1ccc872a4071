"""The shipped verifier on corpora that played no part in it."""

from benchmarks.harness import table
from benchmarks.verify_accuracy import HEADER, row


def main():
    corpora = ("nus Chinese", "bundestag", "senate")
    table(HEADER, [row(corpus, 200, partners, 160) for corpus in corpora for partners in (1, 0)])


if __name__ == "__main__":
    main()
