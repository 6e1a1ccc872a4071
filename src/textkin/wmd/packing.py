"""The signature file, and the similarity of two of them, without NumPy."""

import math
import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import Any, TypeVar

from textkin.errors import InvalidValue, ModelMismatch
from textkin.saved import SavedFormat
from textkin.wmd.simplex import least_cost

FORMAT = SavedFormat("signature", 1)
MAX_WORDS = 5000
MAX_DIMENSIONS = 8192
MAX_MODEL_LENGTH = 200
MAX_BYTES = MAX_WORDS * (2 * MAX_DIMENSIONS + 8) + 4096

_Distance = TypeVar("_Distance", bound=Any)  # A float or, where there is NumPy, an array.


def check_description(words: int, dimensions: int, model: object) -> None:
    """Refuse a size or a model digest that no signature may have."""
    if not (0 < words <= MAX_WORDS and 0 < dimensions <= MAX_DIMENSIONS):
        raise InvalidValue(
            f"A signature cannot hold {words} vectors of {dimensions} dimensions",
            f"give 1 to {MAX_WORDS} vectors of 1 to {MAX_DIMENSIONS}",
        )
    if model is not None and not (isinstance(model, str) and len(model) <= MAX_MODEL_LENGTH):
        raise InvalidValue(
            f"A signature's model is a string of at most {MAX_MODEL_LENGTH} characters",
            "pass the model's digest",
        )


def check_same_space(models: Iterable[str | None], dimensions: Iterable[int]) -> None:
    """Refuse signatures whose vectors cannot be compared; an unnamed model matches any."""
    if len(set(models) - {None}) > 1 or len(set(dimensions)) > 1:
        raise ModelMismatch(
            "These signatures were made with different models", "make them all with the same one"
        )


def to_similarity(distance: _Distance) -> _Distance:
    """Turn a Word Mover's Distance into a score from 0 to 1 (equation 4)."""
    similarity: _Distance = 1 - distance / 2
    return similarity


@dataclass(frozen=True)
class PlainSignature:
    """A signature as lists: unit vectors, and weights that sum to one.

    Build one with `of` or `unpack`, which check and normalise what they are given.
    """

    vectors: list[list[float]] = field(repr=False)
    weights: list[float] = field(repr=False)
    model: str | None

    @classmethod
    def of(
        cls,
        vectors: Sequence[Sequence[float]],
        weights: Sequence[float],
        *,
        model: str | None = None,
    ) -> "PlainSignature":
        """Make a signature from vectors of any length but zero, and a weight for each."""
        check_description(len(vectors), len(vectors[0]) if vectors else 0, model)
        if len(weights) != len(vectors) or len(set(map(len, vectors))) > 1:
            raise InvalidValue("A signature needs vectors of one size, and a weight for each.")
        lengths = [math.hypot(*vector) for vector in vectors]
        total = sum(weights)
        if min(weights) < 0 or not all(0 < size < math.inf for size in [*lengths, total]):
            raise InvalidValue(
                "A signature needs finite, non-zero vectors, and finite weights that are not "
                "negative and not all zero."
            )
        units = [[x / size for x in vector] for vector, size in zip(vectors, lengths, strict=True)]
        return cls(units, [weight / total for weight in weights], model)

    @classmethod
    def unpack(
        cls, data: bytes, name: str = "The signature", *, max_words: int = MAX_WORDS
    ) -> "PlainSignature":
        """Read a file's bytes, trusting none of them; anything amiss raises `DamagedFile`."""
        with FORMAT.unpack(data, name) as (header, parts):
            words, dimensions = header["words"], header["dimensions"]
            check_description(words, dimensions, header["model"])
            sizes = len(parts["vectors"]), len(parts["weights"])
            whole = type(words) is type(dimensions) is int
            if not whole or words > max_words or sizes != (2 * words * dimensions, 8 * words):
                raise ValueError
            vectors = list(struct.iter_unpack(f"<{dimensions}e", parts["vectors"]))
            weights = struct.unpack(f"<{words}d", parts["weights"])
            return cls.of(vectors, weights, model=header["model"])

    def pack(self) -> bytes:
        """Return the file's bytes: float16 vectors, float64 weights and no words."""
        words, dimensions = len(self.vectors), len(self.vectors[0])
        row = struct.Struct(f"<{dimensions}e")
        parts = {
            "vectors": b"".join(row.pack(*vector) for vector in self.vectors),
            "weights": struct.pack(f"<{words}d", *self.weights),
        }
        return FORMAT.pack({"model": self.model, "words": words, "dimensions": dimensions}, parts)

    def similarity(self, other: "PlainSignature") -> float:
        """Return equation 4's score, from the uncompiled solver."""
        check_same_space((self.model, other.model), (len(self.vectors[0]), len(other.vectors[0])))
        cost = [1.0 - sum(map(mul, x, y)) for x in self.vectors for y in other.vectors]
        return to_similarity(min(max(least_cost(cost, self.weights, other.weights), 0.0), 2.0))
