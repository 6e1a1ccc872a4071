"""Invented messages and signatures."""

import json
from itertools import product
from pathlib import Path

import numpy as np

from textkin import Message, Signature, distance

STORED = Path(__file__).parent.parent / "stored"
WORDS = ["".join(parts) for parts in product("bdklmprst", "aeiou", "bdklmprst", "aeiou")]


def chatter(senders, each=30, seed=0):
    """Yield messages of ten words, from senders who each favour some words."""
    rng = np.random.default_rng(seed)
    names = [f"Sender {at}" for at in range(senders)] if isinstance(senders, int) else senders
    favourites = rng.integers(len(WORDS), size=len(names))
    for _ in range(each):
        for name, favourite in zip(names, favourites, strict=True):
            places = rng.geometric(0.02, size=10) + favourite * rng.integers(2, size=10)
            yield Message(name, " ".join(WORDS[place % len(WORDS)] for place in places))


def write_chat(path, messages):
    lines = (json.dumps({"sender": message.sender, "text": message.text}) for message in messages)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return path


def signatures(count, *, k=12, dimensions=16, shared=True, cone=0.0, seed=0):
    """Return signatures of 1 to k vectors, from one vocabulary or none; some weights are zero."""
    rng = np.random.default_rng(seed)
    vocabulary = rng.normal(size=(4 * k, dimensions)) + cone
    made = []
    for size in rng.integers(1, k + 1, size=count):
        vectors = vocabulary[rng.integers(len(vocabulary), size=size)]
        noise = 0 if shared else 0.3 * rng.normal(size=vectors.shape)
        weights = rng.integers(5, size=size) ** 3 + (np.arange(size) == 0)
        made.append(Signature(vectors + noise, weights))
    return made


def brute_force(query, candidates, n):
    pairs = enumerate(distance(query, candidate) for candidate in candidates)
    return sorted(pairs, key=lambda pair: pair[::-1])[:n]


def assert_same_counts(first, second):
    assert (first.senders, first.words) == (second.senders, second.words)
    assert first.messages.tolist() == second.messages.tolist()
    for table, part in product(("matrix", "blocks"), ("starts", "columns", "values")):
        assert np.array_equal(*(getattr(getattr(one, table), part) for one in (first, second)))
