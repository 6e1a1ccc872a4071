"""Invented messages and signatures."""

import json
from itertools import product
from pathlib import Path

import numpy as np

from textkin import Message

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


def assert_same_counts(first, second):
    assert (first.senders, first.words) == (second.senders, second.words)
    assert first.messages.tolist() == second.messages.tolist()
    for table, part in product(("matrix", "blocks"), ("starts", "columns", "values")):
        assert np.array_equal(*(getattr(getattr(one, table), part) for one in (first, second)))
