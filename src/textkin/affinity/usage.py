"""The default embedding: words are close when the same people use them."""

import numpy as np

from textkin.affinity.counts import Counts
from textkin.affinity.embedding import Embedding, identity

DIMENSIONS = 100


def usage_embedding(counts: Counts) -> Embedding:
    """Fit vectors."""
    kept = np.argsort(-counts.matrix.sum(axis=0), kind="stable")[:20000]
    roots = np.sqrt(counts.matrix[:, kept].toarray() / counts.totals[:, None]).astype(np.float32)
    roots -= roots.mean(axis=0)
    _, senders = np.linalg.eigh(roots @ roots.T)
    usage = roots.T @ senders[:, ::-1][:, :20]
    usage /= np.maximum(np.linalg.norm(usage, axis=1, keepdims=True), 1e-12)
    words = [counts.words[at] for at in kept]
    table = 0.5 * identity(words, DIMENSIONS)
    table[:, : usage.shape[1]] += usage
    return Embedding(words, table.astype(np.float16), np.empty((0, DIMENSIONS), np.float16))
