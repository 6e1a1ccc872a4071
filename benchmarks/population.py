"""Large populations, resampled from real histories."""

import json

import numpy as np

from benchmarks.harness import CORPORA
from textkin import Message, read
from textkin.words.counting import count
from textkin.words.counts import Counts
from textkin.words.sparse import Sparse


def draws(messages, senders, each, seed=0):
    """Return each made-up sender's messages: half from each of two real senders, by position."""
    rng = np.random.default_rng(seed)
    _, authors = np.unique([message.sender for message in messages], return_inverse=True)
    by_author, sizes = np.argsort(authors, kind="stable"), np.bincount(authors)
    parents = rng.integers(len(sizes), size=(senders, 2, 1))
    places = rng.integers(sizes[parents], size=(senders, 2, each // 2))
    return by_author[(np.cumsum(sizes) - sizes)[parents] + places].reshape(senders, -1)


def resampled_counts(messages, senders, each, block=5000):
    """Yield the counts of made-up senders, a block at a time."""
    singly = count(Message(str(at), message.text) for at, message in enumerate(messages))
    drawn = draws(messages, senders, each)
    for start in range(0, senders, block):
        picks = drawn[start : start + block]
        texts = singly.matrix.take(picks.ravel())
        rows, shape = texts.each(np.arange(picks.size) // each), (len(picks), texts.width)
        matrix = Sparse.from_counts(rows, texts.columns, texts.values, shape)
        names = [str(start + at) for at in range(len(picks))]
        yield Counts.from_matrix(names, singly.words, matrix, np.full(len(picks), each))


def write_corpus(path, senders, each):
    """Write JSON Lines in which senders take turns, and one message in ten has a new word."""
    messages = read([CORPORA[name] for name in ("senate", "house", "gitter")])
    texts = [json.dumps(message.text, ensure_ascii=False)[1:] for message in messages]
    letters = str.maketrans("0123456789", "bdegiklmou")
    with path.open("w", encoding="utf-8") as stream:
        for turn, picks in enumerate(draws(messages, senders, each).T):
            for sender, pick in enumerate(picks.tolist()):
                new = f"q{turn * senders + sender} ".translate(letters) if turn % 10 == 0 else ""
                stream.write(f'{{"sender": "s{sender}", "text": "{new}{texts[pick]}}}\n')
    return path
