"""A sender's signature: weighted word vectors, without the words."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from textkin.arrays import Array
from textkin.errors import InvalidValue
from textkin.files import StrPath, write_private
from textkin.wmd.packing import MAX_BYTES, PlainSignature, check_description


def as_numbers(values: ArrayLike, name: str, *, axes: int) -> Array:
    """Return finite float64 values in C order, or say what is wrong with the argument `name`."""
    shape = "a list of numbers" if axes == 1 else "a table of numbers, with rows of one length"
    try:
        array = np.asarray(values)
        if array.ndim != axes or array.dtype.kind not in "biufO":
            raise TypeError
        array = np.ascontiguousarray(array, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidValue(f"The {name} must be {shape}.") from error
    if not np.isfinite(array).all():
        raise InvalidValue(f"The {name} hold NaN or infinity", "give finite numbers")
    return array


def as_shares(weights: ArrayLike, count: int) -> Array:
    """Return `count` weights scaled to sum to one."""
    array = as_numbers(weights, "weights", axes=1)
    if len(array) != count:
        raise InvalidValue(f"There are {len(array)} weights for {count} items", "give one for each")
    if not array.any() or array.min() < 0:
        raise InvalidValue(
            "The weights are negative or all zero", "give zero or more, and some more"
        )
    shares: Array = array / array.max()  # The sum of huge weights would overflow.
    shares /= shares.sum()
    return shares


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Signature:
    """k weighted vectors, in the order given. Immutable.

    Only directions and shares count, so `vectors` (k by d, float32) are kept at unit length and
    `weights` (k, float64) sum to one. `model` is the digest of the model that the vectors came
    from: signatures that name different models cannot be compared.
    """

    vectors: Array
    weights: Array
    model: str | None

    def __init__(self, vectors: ArrayLike, weights: ArrayLike, *, model: str | None = None) -> None:
        rows = as_numbers(vectors, "vectors", axes=2)
        check_description(rows.shape[0], rows.shape[1], model)
        largest = np.abs(rows).max(axis=1, keepdims=True)
        if not largest.all():
            raise InvalidValue(
                f"Vector {largest.argmin()} is all zeros, so it has no direction", "leave it out"
            )
        rows = rows / largest  # Squares of huge or tiny values would leave the range.
        rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
        shares = as_shares(weights, len(rows))
        self.__setstate__({"vectors": rows, "weights": shares, "model": model})

    def __getstate__(self) -> dict[str, Any]:
        return {"vectors": self.vectors, "weights": self.weights, "model": self.model}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vectors = np.ascontiguousarray(state["vectors"], np.float32)
        weights = np.ascontiguousarray(state["weights"], np.float64)
        vectors.flags.writeable = weights.flags.writeable = False
        self.__dict__.update(vectors=vectors, weights=weights, model=state["model"])

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Signature of {len(self)} vectors in {self.dimensions} dimensions>"

    @property
    def dimensions(self) -> int:
        """The length of each vector."""
        return int(self.vectors.shape[1])

    @cached_property
    def addresses(self) -> Array:
        """A row of int64 by which the solver reads this in place: `vectors`, `weights` and k."""
        row = np.array([[self.vectors.ctypes.data, self.weights.ctypes.data, len(self)]], np.int64)
        row.flags.writeable = False
        return row

    def pack(self) -> bytes:
        """Return the bytes of the signature file, in which vectors are rounded to float16."""
        return PlainSignature(self.vectors.tolist(), self.weights.tolist(), self.model).pack()

    @classmethod
    def unpack(cls, data: bytes, name: str = "The signature") -> "Signature":
        """Read the bytes of a signature file, or raise `DamagedFile` about `name`."""
        plain = PlainSignature.unpack(data, name)
        return cls(plain.vectors, plain.weights, model=plain.model)

    def save(self, path: StrPath) -> None:
        """Write the file, for its owner only: whoever has the model can read the words back."""
        write_private(path, self.pack())

    @classmethod
    def load(cls, path: StrPath) -> "Signature":
        """Open a file that `save` wrote."""
        with Path(path).open("rb") as stream:
            return cls.unpack(stream.read(MAX_BYTES), str(path))
