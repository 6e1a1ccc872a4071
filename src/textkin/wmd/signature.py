"""A signature, which is weighted vectors without their words, and its file."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from textkin.arrays import Array
from textkin.errors import InvalidValue, ModelMismatch
from textkin.files import StrPath, write_private
from textkin.numbering import Numbering
from textkin.saved import SavedFormat
from textkin.wmd.costs import COSTS, Cost

FORMAT = SavedFormat("signature", 2)
MAX_WORDS = 5000
MAX_DIMENSIONS = 8192
MAX_MODEL_LENGTH = 200
MAX_BYTES = MAX_WORDS * (4 * MAX_DIMENSIONS + 8) + 4096
MAX_COORDINATE = 1e15  # Squared distances must fit in float32.

_WORTH_MERGING = 200  # Vectors; with fewer, a solve takes little longer than looking for repeats.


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


class Space(NamedTuple):
    """What signatures must have in common to be compared. An unnamed model matches any."""

    dimensions: int
    cost: Cost
    model: str | None

    def shared_with(self, other: "Space") -> "Space":
        """Return the space of both, or raise `ModelMismatch`."""
        if self.cost != other.cost:
            raise ModelMismatch(
                f"These signatures have different costs, {self.cost} and {other.cost}",
                "make them all with the same one",
            )
        if self.dimensions != other.dimensions or len({self.model, other.model} - {None}) > 1:
            raise ModelMismatch(
                "These signatures were made with different models",
                "make them all with the same one",
            )
        return other if self.model is None else self


@dataclass(frozen=True, eq=False, init=False, repr=False)
class Signature:
    """k weighted vectors, in the order given. Immutable.

    `vectors` (k by d) are float32, and `weights` (k, float64) sum to one. Under the "cosine"
    `cost` only directions count, so vectors are kept at unit length; under "euclidean" and
    "sqeuclidean" they are kept as given. `model` is the digest of the model that the vectors came
    from: signatures that name different models cannot be compared.

    >>> Signature([[3, 0], [0, 2]], [3, 1]).weights.tolist()
    [0.75, 0.25]
    """

    vectors: Array
    weights: Array
    space: Space

    def __init__(
        self,
        vectors: ArrayLike,
        weights: ArrayLike,
        *,
        model: str | None = None,
        cost: Cost = "cosine",
    ) -> None:
        rows = as_numbers(vectors, "vectors", axes=2)
        space = Space(rows.shape[1], cost, model)
        _check_description(len(rows), space)
        largest = np.abs(rows).max(axis=1, keepdims=True)
        if cost != "cosine":
            check_coordinates(largest)
        elif largest.all():
            rows = rows / largest  # Squares of huge or tiny values would leave the range.
            rows /= np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
        else:
            raise InvalidValue(
                f"Vector {largest.argmin()} is all zeros, so it has no direction", "leave it out"
            )
        self._hold(rows, as_shares(weights, len(rows)), space)

    @classmethod
    def from_checked(cls, vectors: Array, weights: Array, space: Space) -> "Signature":
        """Take over arrays whose values are already as a signature keeps them."""
        signature = cls.__new__(cls)
        signature._hold(vectors, weights, space)
        return signature

    def _hold(self, vectors: Array, weights: Array, space: Space) -> None:
        # Compiled code reads these by address, so their layout is made certain here.
        vectors = np.ascontiguousarray(vectors, np.float32)
        weights = np.ascontiguousarray(weights, np.float64)
        if vectors.shape != (*weights.shape, space.dimensions) or not vectors.size:
            raise InvalidValue("A signature needs vectors of one size, and a weight for each.")
        vectors.flags.writeable = weights.flags.writeable = False
        self.__dict__.update(vectors=vectors, weights=weights, space=space)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_checked, (self.vectors, self.weights, self.space)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Signature of {len(self)} vectors in {self.dimensions} dimensions>"

    @property
    def dimensions(self) -> int:
        """The length of each vector."""
        return self.space.dimensions

    @property
    def cost(self) -> Cost:
        """The name of the cost between vectors."""
        return self.space.cost

    @property
    def model(self) -> str | None:
        """The digest of the model that the vectors came from, if one was named."""
        return self.space.model

    @cached_property
    def addresses(self) -> Array:
        """A row of int64 by which the solver reads this in place: `vectors`, `weights` and k."""
        return np.array([[self.vectors.ctypes.data, self.weights.ctypes.data, len(self)]], np.int64)

    def merged(self) -> "Signature":
        """Return a signature at the same distances, with repeated vectors merged if it is long."""
        return self._merged or self if len(self.weights) > _WORTH_MERGING else self

    @cached_property
    def _merged(self) -> "Signature | None":
        numbers = number_rows(self.vectors, Numbering())
        _, firsts = np.unique(numbers, return_index=True)
        if len(firsts) == len(self):
            return None
        weights = np.bincount(numbers, self.weights)
        return self.from_checked(self.vectors[firsts], weights, self.space)

    def pack(self) -> bytes:
        """Return the bytes of the signature file, in which unit vectors are rounded to float16."""
        header = {"model": self.model, "words": len(self), "dimensions": self.dimensions}
        parts = {
            "vectors": self.vectors.astype(_stored_type(self.cost)).tobytes(),
            "weights": self.weights.astype("<f8").tobytes(),
        }
        if self.cost == "cosine":  # These travel between people, so every release must read them.
            return replace(FORMAT, version=1).pack(header, parts)
        return FORMAT.pack({**header, "cost": self.cost}, parts)

    @classmethod
    def unpack(
        cls, data: bytes, name: str = "The signature", *, max_words: int = MAX_WORDS
    ) -> "Signature":
        """Read a file's bytes, trusting none of them, or raise `DamagedFile` about `name`."""
        with FORMAT.unpack(data, name) as (header, parts):
            words, cost = header["words"], header.get("cost", "cosine")
            space = Space(header["dimensions"], cost, header["model"])
            _check_description(words, space)
            if not type(words) is type(space.dimensions) is int or words > max_words:
                raise ValueError
            vectors = np.frombuffer(parts["vectors"], _stored_type(cost))
            weights = np.frombuffer(parts["weights"], "<f8")
            rows = vectors.reshape(words, space.dimensions)
            return cls(rows, weights, model=space.model, cost=cost)

    def save(self, path: StrPath) -> None:
        """Write the file, for its owner only: whoever has the model can read the words back."""
        write_private(path, self.pack())

    @classmethod
    def load(cls, path: StrPath) -> "Signature":
        """Open a file that `save` wrote."""
        with Path(path).open("rb") as stream:
            return cls.unpack(stream.read(MAX_BYTES), str(path))


def shared_space(space: Space | None, signature: object) -> Space:
    """Return what a signature has in common with a space, or raise an error that says why not."""
    if not isinstance(signature, Signature):
        raise InvalidValue(
            f"A {type(signature).__name__} is not a signature",
            "make one with Signature(vectors, weights)",
        )
    own = signature.space
    return own if space is None or space == own else space.shared_with(own)


def number_rows(vectors: Array, distinct: Numbering[bytes]) -> Array:
    """Return a number for each of a signature's vectors, which is the same for equal ones."""
    return distinct.number(vectors.view(f"V{vectors[0].nbytes}").ravel().tolist())


def is_signature_file(path: Path) -> bool:
    """Say whether a file begins as a signature's does, whatever its name."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        head = stream.read(100)
    return head.startswith(b"PK") and f'"textkin {FORMAT.kind}"'.encode() in head


def check_coordinates(vectors: Array) -> None:
    """Refuse vectors between which Euclidean costs cannot be worked out."""
    if not np.abs(vectors).max(initial=0) <= MAX_COORDINATE:
        raise InvalidValue(
            f"The vectors hold NaN, or a number beyond {MAX_COORDINATE:g}", "give smaller numbers"
        )


def _stored_type(cost: Cost) -> str:
    return "<f2" if cost == "cosine" else "<f4"


def _check_description(words: int, space: Space) -> None:
    dimensions, cost, model = space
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
    if cost not in COSTS:
        raise InvalidValue(f"There is no cost {cost!r}", f"choose one of {', '.join(COSTS)}")
