"""Exact top 10 from an index, against a scan with POT."""

import math
import time
from itertools import islice

import numpy as np
import ot

from benchmarks.harness import CORPORA, best_time, table
from benchmarks.population import resampled_counts
from textkin import Index, Model, Recipe, Signature, read
from textkin.affinity.distance import distance_block, distance_matrix
from textkin.words.counting import count

SIZES = (1_000, 10_000, 100_000)
UNSHARED_SIZE = 10_000
QUERIES = 10
POT_SAMPLE = 50
TOP = 10


def population():
    """Return made-up senders' signatures of 150 words, and those of real senators."""
    house = read(CORPORA["house"])
    model = Model.fit(house, Recipe(k=150))
    senators = model.signatures(model.characteristic(count(read(CORPORA["senate"]))))
    made_up = (
        model.signatures([words])[0]
        for counts in resampled_counts(house, SIZES[-1], each=200)
        for words in model.characteristic(counts)
    )
    return made_up, senators[:QUERIES]


def shortened(signature, k):
    return Signature(signature.vectors[:k], signature.weights[:k]) if k < 150 else signature


def jittered(signatures):
    """Move every vector by a tenth of its length, so that no two are the same."""
    rng = np.random.default_rng(0)
    for signature in signatures:
        noise = rng.standard_normal(signature.vectors.shape, np.float32)
        yield Signature(
            signature.vectors + noise * 0.1 / signature.dimensions**0.5, signature.weights
        )


def pot_seconds_a_pair(queries, index):
    sample = [(s.weights, s.vectors.astype(float)) for s in islice(index, POT_SAMPLE)]
    start = time.perf_counter()
    for query in queries:
        vectors = query.vectors.astype(float)
        for weights, others in sample:
            ot.emd2(query.weights, weights, 1 - vectors @ others.T)
    return (time.perf_counter() - start) / len(queries) / len(sample)


def check(index, query):
    """Stop unless the index gives what solving every pair gives."""
    members = iter(index)
    blocks = iter(lambda: list(islice(members, 2000)), [])
    distances = np.hstack([distance_block([query], block)[0] for block in blocks])
    order = np.argsort(distances, kind="stable")[:TOP]
    positions, values = zip(*index.nearest(query, TOP), strict=True)
    assert positions == tuple(order) and np.allclose(values, distances[order], rtol=0, atol=1e-12)


def rows(label, index, senators, target):
    for kind, queries in ("member", list(islice(index, QUERIES))), ("stranger", senators):
        index.nearest(queries[0], TOP)
        times = [best_time(lambda q=query: index.nearest(q, TOP), 2) for query in queries]
        check(index, queries[np.argmax(times)])
        scan = pot_seconds_a_pair(queries, index) * len(index)
        mean, worst = np.mean(times), max(times)
        yield [
            label,
            f"{len(index):,}",
            kind,
            f"{mean * 1e3:,.1f}",
            f"{worst * 1e3:,.1f}",
            f"{scan:,.1f}",
            f"{scan / mean:,.0f}x",
            target,
        ]


def million(k, index):
    """Scale the times of pairs and of searches up to a million senders."""
    sample, senders = list(islice(index, 100)), 1_000_000
    pair = best_time(lambda: distance_matrix(sample, 1), 2) / math.comb(len(sample), 2)
    search = best_time(lambda: [index.neighbours(at, TOP) for at in range(20)], 1) / 20
    hours = pair * math.comb(senders, 2) / 3600, search * senders / len(index) * senders / 3600
    size = senders * (12 * k + 4 * sample[0].dimensions + 8) / 1e9
    return [f"k = {k}", f"{size:.1f}", *(f"{value:,.0f}" for value in hours)]


def main():
    made_up, senators = population()
    indexes = {50: Index(), 150: Index()}
    shared, unshared = {k: [] for k in indexes}, []
    queries = {k: [shortened(senator, k) for senator in senators] for k in indexes}
    for size in SIZES:
        known = len(indexes[150])
        indexes[150].add(islice(made_up, size - known))
        indexes[50].add(shortened(indexes[150][at], 50) for at in range(known, size))
        for k, index in indexes.items():
            shared[k] += rows(f"k = {k}", index, queries[k], "200x" if size == SIZES[-1] else "")
            if size == UNSHARED_SIZE:
                unshared += rows(
                    f"k = {k}, no vector shared", Index(jittered(index)), queries[k], ""
                )
    header = [
        "Signatures",
        "Size",
        "Query",
        "Mean ms",
        "Worst ms",
        "POT scan, s",
        "Faster",
        "Target",
    ]
    table(header, [*shared[50], *shared[150], *unshared])
    header = ["A million senders", "Index, GB", "All pairs, core-hours", "Ten nearest, core-hours"]
    table(header, [million(k, index) for k, index in indexes.items()])


if __name__ == "__main__":
    main()
