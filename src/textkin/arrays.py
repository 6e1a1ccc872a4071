"""NumPy arrays as the parts of a saved file."""

import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def to_parts(arrays: Mapping[str, Array]) -> dict[str, bytes]:
    """Encode each array as a ``NAME.npy`` part."""
    parts = {}
    for name, array in arrays.items():
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        parts[f"{name}.npy"] = buffer.getvalue()
    return parts


def from_parts(parts: Mapping[str, bytes]) -> dict[str, Array]:
    """Decode the ``NAME.npy`` parts; pickled objects are refused."""
    return {
        name.removesuffix(".npy"): np.load(io.BytesIO(content), allow_pickle=False)
        for name, content in parts.items()
        if name.endswith(".npy")
    }
