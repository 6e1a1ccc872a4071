"""What it costs to move a unit of weight from one vector to another."""

from typing import Literal, get_args

import numpy as np

from textkin.arrays import Array

Cost = Literal["cosine", "euclidean", "sqeuclidean"]
"""1 - x·y between unit vectors, |x - y| and |x - y|², by the names that SciPy and POT use."""

COSTS: tuple[Cost, ...] = get_args(Cost)
COSINE, EUCLIDEAN, SQUARED = range(3)
"""Places in `COSTS`, by which compiled code knows them."""

_CANCELLED = 1e-6  # A square this far below its terms has lost too many digits to take a root of.


def from_squares(squares: Array, cost: Cost) -> Array:
    """Turn squared distances into costs. Between unit vectors, 1 - x·y is |x - y|²/2."""
    if cost == "cosine":
        return np.minimum(squares / 2, 2)
    return np.sqrt(squares) if cost == "euclidean" else squares


def paired_costs(x: Array, y: Array, cost: Cost) -> Array:
    """Return the cost from each row of `x` to the same row of `y`, in float64."""
    gaps = np.subtract(x, y, dtype=np.float64)
    return from_squares(np.einsum("ij,ij->i", gaps, gaps), cost)


def cost_matrix(x: Array, y: Array, cost: Cost) -> Array:
    """Return the cost from each row of `x` to each row of `y`, in float64."""
    origin = x[0].astype(np.float64)
    x, y = x - origin, y - origin
    terms = np.einsum("ij,ij->i", x, x)[:, None] + np.einsum("ij,ij->i", y, y)
    squares = np.maximum(terms - 2 * (x @ y.T), 0)
    costs = from_squares(squares, cost)
    close = squares < _CANCELLED * terms
    for row in np.flatnonzero(close.any(axis=1)):
        costs[row, close[row]] = paired_costs(x[row], y[close[row]], cost)
    return costs
