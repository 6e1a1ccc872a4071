"""Six people with uneven histories: how stable the scores are, and how true `clear` is.

Twin: one person under two names is the top pair. Retest: rank correlation with the scores from
everyone's next messages, volumes reversed. Busiest: the two busiest are the top pair. Volume: rank
correlation with the product of volumes. Covered: the later score is within the two errors' reach.
Holds: a clear nearest person is nearest later too. False: on one person's shuffled messages.
"""

import sys
from collections import defaultdict

import numpy as np
from scipy.stats import spearmanr

from benchmarks.corpora import HALVES, background_without, histories
from benchmarks.harness import table
from textkin import Message, Network

VOLUMES = np.array([240, 150, 100, 60, 40, 30])
TRIALS = 300
PAIRS = np.triu_indices(6, 1)
TWINS = [(a, b) for a, b in zip(*PAIRS, strict=True) if VOLUMES[a] + VOLUMES[b] <= 270]

ROWS = {
    "twin": "{:.0%}",
    "retest": "{:.2f}",
    "busiest": "{:.0%}",
    "volume": "{:+.2f}",
    "covered": "{:.0%}",
    "clear": "{:.0%}",
    "holds": "{:.0%}",
    "trusted": "{:.0%}",
    "false clear": "{:.1%}",
    "false trust": "{:.0%}",
}


def measure(people, trials, seed=0, **options):
    """Return the mean of each of `ROWS` over groups drawn from each person's distinct texts."""
    rng, found = np.random.default_rng(seed), defaultdict(list)
    enough = [texts for texts in people if len(texts) >= 270]
    prolific = [texts for texts in people if len(texts) >= VOLUMES.sum()]

    def score(group):
        messages = [Message(str(at), text) for at, texts in enumerate(group) for text in texts]
        return Network.of(messages, workers=1, **options)

    def nearest(network):
        return [network.neighbours(sender, 1)[0] for sender in network.senders]

    for _ in range(trials):
        six = [enough[at] for at in rng.choice(len(enough), 6, replace=False)]
        group = [texts[:n] for texts, n in zip(six, VOLUMES, strict=True)]
        now = score(group)
        later = score(t[n : n + m] for t, n, m in zip(six, VOLUMES, VOLUMES[::-1], strict=True))
        a, b = TWINS[rng.integers(len(TWINS))]
        group[b] = six[a][VOLUMES[a] :][: VOLUMES[b]]
        twins = score(group)
        one = prolific[rng.integers(len(prolific))][: VOLUMES.sum()]
        dealt = np.split(rng.permutation(len(one)), np.cumsum(VOLUMES)[:-1])
        shuffled = score([one[at] for at in hand] for hand in dealt)

        found["false clear"] += [near.clear for near in nearest(shuffled)]
        found["false trust"].append(shuffled.is_trusted)
        if any(network.too_little for network in (now, later, twins)):
            continue
        scores, again = now.similarities[PAIRS], later.similarities[PAIRS]
        found["twin"].append(twins.similarities[a, b] == twins.similarities[PAIRS].max())
        found["retest"].append(spearmanr(scores, again)[0])
        found["busiest"].append(scores.argmax() == 0)
        found["volume"].append(spearmanr(scores, np.outer(VOLUMES, VOLUMES)[PAIRS])[0])
        found["covered"] += list(
            abs(scores - again) <= 1.96 * np.hypot(now.errors, later.errors)[PAIRS]
        )
        found["trusted"].append(now.is_trusted)
        for sender, near in zip(now.senders, nearest(now), strict=True):
            found["clear"].append(near.clear)
            if near.clear:
                found["holds"].append(later.nearest(sender, 1)[0][0] == near.sender)
    return {name: np.mean(values) for name, values in found.items()}


def main(methods):
    columns = {
        f"{method}/{name}": measure(
            histories(name).values(),
            TRIALS,
            method=method,
            background=background_without(name) if method == "style" else None,
        )
        for method in methods
        for name in HALVES
    }
    rows = [
        [key.capitalize(), *(form.format(found[key]) for found in columns.values())]
        for key, form in ROWS.items()
    ]
    table(["Six people", *columns], rows)


if __name__ == "__main__":
    main(sys.argv[1:] or ["style", "wmd"])
