"""AUC beside the field's baselines, from 200 known messages and one partner's."""

import numpy as np

from benchmarks.harness import table
from benchmarks.verify_baselines import Delta, Impostors, LambdaG
from benchmarks.verify_cases import OTHER, Results, apart, cases, people
from textkin.fingerprint.verify.metrics import auc

LENGTHS = (1, 1, 1, 5, 5, 20, 20)


def areas(corpus):
    """Give the baselines reference authors from the corpus that our background is from."""
    listed = list(cases(people(corpus), 130, lengths=LENGTHS, seed=1))
    references = [own[:200] for own in people(OTHER[corpus]).values() if len(own) >= 100][:60]
    ours = Results(listed, **apart(corpus))
    found = {"textkin": [ours.auc(length) for length in ours.lengths]}
    peers = {
        "Burrows's Delta": Delta(references, 50),
        "Cosine Delta": Delta(references, 300, cosine=True),
        "General Impostors": Impostors(references),
        "LambdaG": LambdaG(references),
    }
    own, lengths = listed[0].own, np.repeat(LENGTHS, 2)
    for name, peer in peers.items():
        scores = np.array([peer(case) for case in listed])
        found[name] = [
            auc(*(scores[:, (own == side) & (lengths == length)].ravel() for side in (True, False)))
            for length in ours.lengths
        ]
    return found


def main():
    found = [areas(corpus) for corpus in OTHER]
    rows = [[name, *("/".join(f"{a:.3f}" for a in f[name]) for f in found)] for name in found[0]]
    table(["AUC at 1/5/20 messages", *OTHER], rows)


if __name__ == "__main__":
    main()
