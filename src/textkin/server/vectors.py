"""Vectors from the secret embedding, with the jitter of the paper's footnote 6."""

import hashlib
import hmac
from collections.abc import Container, Sequence
from dataclasses import replace

import numpy as np

from textkin.affinity.model import Model
from textkin.arrays import Array


class SecretEmbedding:
    """Moves each vector by `jitter` times its length, in a direction that only `secret` gives.

    The direction depends on the word and not on who asks or when. Fresh noise would average out
    over repeated requests, and noise for each user over accounts, which cost nothing.
    """

    def __init__(self, model: Model, *, jitter: float, secret: bytes) -> None:
        self._embedding, self._jitter = model.embedding, jitter
        self._blank = replace(model.embedding, words=(), table=model.embedding.table[:0])
        self._public = frozenset(model.lexicon.public().words)
        self._key = hmac.digest(secret, f"{model.digest} {jitter!r}".encode(), "sha256")
        self.dimensions: int = model.vectors(["a"]).shape[1]
        self.stamp = hashlib.sha256(self._key).hexdigest()[:32] if jitter else model.digest

    def vectors(self, words: Sequence[str], published: Container[str] = ()) -> Array:
        """Return a row of little-endian float16 for each word.

        A word that is neither in the public lexicon nor `published` is treated as unseen. Its own
        vector would tell that the corpus holds it, and which other words its few users write.
        """
        rows = self._embedding.vectors(words)
        if rare := [word for word in words if word not in self._public and word not in published]:
            rows[np.isin(words, rare)] = self._blank.vectors(rare)
        if self._jitter:
            lengths = np.linalg.norm(rows, axis=1, keepdims=True)
            rows = rows + self._jitter * lengths * self._directions(words)
        return rows.astype("<f2")

    def _directions(self, words: Sequence[str]) -> Array:
        size = 2 * self.dimensions
        noise = b"".join(hashlib.shake_256(self._key + w.encode()).digest(size) for w in words)
        rows = np.frombuffer(noise, "<i2").reshape(len(words), -1) + 0.5
        directions: Array = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return directions
