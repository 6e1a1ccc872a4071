"""Invented signatures."""

from pathlib import Path

import numpy as np

from textkin import Signature, distance

STORED = Path(__file__).parent.parent / "stored"


def signatures(
    count, *, k=12, dimensions=16, shared=True, cone=0.0, cost="cosine", scale=1, seed=0
):
    """Return signatures of 1 to k vectors, from one vocabulary or none; some weights are zero."""
    rng = np.random.default_rng(seed)
    vocabulary = rng.normal(size=(4 * k, dimensions)) + cone
    made = []
    for size in rng.integers(1, k + 1, size=count):
        vectors = vocabulary[rng.integers(len(vocabulary), size=size)]
        noise = 0 if shared else 0.3 * rng.normal(size=vectors.shape)
        weights = rng.integers(5, size=size) ** 3 + (np.arange(size) == 0)
        made.append(Signature(scale * (vectors + noise), weights, cost=cost))
    return made


def brute_force(query, candidates, n):
    pairs = enumerate(distance(query, candidate) for candidate in candidates)
    return sorted(pairs, key=lambda pair: pair[::-1])[:n]
