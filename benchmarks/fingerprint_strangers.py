"""How often `who` is confident of a stranger, and of the right sender."""

from benchmarks.fingerprint_cases import background, calibrate, cases, confident, measured
from benchmarks.fingerprint_splits import percent
from benchmarks.harness import table
from benchmarks.scams import SCAMS

SIZES = (1, 5, 20)


def rows(name, shares):
    for senders in sorted({key[0] for key in shares}):
        strangers = "/".join(percent(shares[senders, size, False]) for size in SIZES)
        own = "/".join(percent(shares[senders, size, True], 0) for size in SIZES)
        yield [name, senders, strangers, own]


def main():
    made = {corpus: cases(corpus, {2: 50, 5: 12, 20: 4}) for corpus in ("nus", "gitter")}
    found = []
    for corpus, other in (("nus", "gitter"), ("gitter", "nus")):
        test = calibrate(measured(made[other], background(other)))
        found += rows(corpus, confident(made[corpus], background(other), test))
    for corpus in ("nus Chinese", "senate"):
        found += rows(corpus, confident(cases(corpus, {2: 16})))
    table(["Corpus", "Known", "Strangers: 1/5/20", "Own: 1/5/20"], found)
    models = [
        case.model() for corpus in made for case in made[corpus][:10] + cases(corpus, {10: 1})
    ]
    verdicts = [v for model in models for v in (*model.verdicts(SCAMS), model.combine(SCAMS))]
    fooled = sum(verdict.confident for verdict in verdicts)
    print(f"Invented scam texts, against real senders: {fooled} of {len(verdicts)} were confident.")


if __name__ == "__main__":
    main()
