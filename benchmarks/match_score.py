"""A private match's score: its bias with the amount of text, its least text and percentiles."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
from scipy.stats import spearmanr

from benchmarks.corpora import HALVES, counted, messages
from benchmarks.harness import table
from textkin import Model, Network
from textkin.affinity.cohort import Cohort
from textkin.affinity.evaluation import own_half_first
from textkin.affinity.methods import describe
from textkin.words import profile
from textkin.words.percentiles import PERCENTILES

STOCK = Model.stock("en")
SIZES = (300, 1000, 3000, 10_000)


def length_bias(name, model):
    network = Network.of(messages(name), method="match", model=model)
    return f"{spearmanr(network.counts.totals, network.similarities.sum(axis=1))[0]:+.2f}"


def thinned(counts, words, random):
    """Keep about `words` of each sender's words, at random."""
    matrix = counts.matrix.copy()
    chances = np.repeat(np.minimum(1, words / counts.totals), np.diff(matrix.indptr))
    matrix.data = random.binomial(matrix.data, chances)
    return describe("match", STOCK, replace(counts, matrix=matrix))


def thinning(name):
    """Return the mean score of the busiest senders with everyone else, as their text is cut."""
    random = np.random.default_rng(0)
    everyone = Cohort.of(messages(name), method="match").counts
    rows = np.flatnonzero(everyone.totals >= SIZES[-1])
    others = np.arange(len(everyone.senders)) != rows[:, None]
    known = describe("match", STOCK, everyone)
    cut = [thinned(everyone.select(rows), words, random) for words in SIZES]
    return [f"{profiles.similarities(known)[others].mean():.3f}" for profiles in cut]


def least_text():
    random = np.random.default_rng(0)
    earlier, later = counted("gitter")
    rows = np.flatnonzero(np.minimum(earlier.totals, later.totals) >= 3000)
    earlier, later = earlier.select(rows), later.select(rows)
    known = describe("match", STOCK, earlier)
    others = ~np.eye(len(rows), dtype=bool)
    lines = []
    for words in (50, 100, 200, 300, 500, 1000, 3000):
        draws = [thinned(later, words, random).similarities(known) for _ in range(5)]
        noise = np.sqrt(np.var(draws, axis=0, ddof=1)[others].mean())
        found = np.mean([own_half_first(scores) for scores in draws])
        lines.append([words, f"{noise:.3f}", f"{found:.0%}"])
    spread = describe("match", STOCK, later).similarities(known)[others].std()
    noise_title = f"Chance error (pairs differ by {spread:.3f})"
    table(["Words", noise_title, f"Finds own half among {len(rows)}"], lines)


def percentiles(model_of):
    """Average the two corpora's percentiles, so that the larger does not decide them."""
    found = []
    for name in HALVES:
        scores = Network.of(messages(name), method="match", model=model_of(name)).similarities
        found.append(np.percentile(scores[np.triu_indices(len(scores), 1)], PERCENTILES))
    return [f"{score:.3f}" for score in np.mean(found, axis=0)]


def main():
    with patch.object(profile, "anchor", lambda words, lexicon: 0.0):
        uncorrected = [length_bias(name, STOCK) for name in HALVES]
        drifts = [[f"{name}, without the anchor", *thinning(name)] for name in HALVES]
    own = {name: Model.fit(messages(name)) for name in HALVES}
    table(
        ["Rank correlation of word count and mean score", *HALVES],
        [
            ["Stock lexicon", *(length_bias(name, STOCK) for name in HALVES)],
            ["Target", "", "within ±0.2"],
            ["Stock lexicon, without the anchor", *uncorrected],
            ["The corpus's own lexicon", *(length_bias(name, own[name]) for name in HALVES)],
        ],
    )
    table(
        ["Mean score of the same people, by words kept", *SIZES],
        sorted([*drifts, *([name, *thinning(name)] for name in HALVES)]),
    )
    least_text()
    table(
        ["Percentile of pairs", *PERCENTILES],
        [
            ["Stock lexicon", *percentiles(lambda name: STOCK)],
            ["The corpus's own lexicon", *percentiles(own.get)],
        ],
    )


if __name__ == "__main__":
    main()
