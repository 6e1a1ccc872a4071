"""The affinity paper's score for two signatures, and the solver's calls that it rests on."""

from typing import Any, TypeVar, cast

from textkin.wmd import (
    Plan,
    Signature,
    distance,
    distance_block,
    distance_matrix,
    solve_transport,
    transport_plan,
)
from textkin.wmd.costs import Cost

__all__ = [
    "Plan",
    "distance",
    "distance_block",
    "distance_matrix",
    "similarity",
    "solve_transport",
    "to_similarity",
    "transport_plan",
]

_Distance = TypeVar("_Distance", bound=Any)  # A float or an array.


def to_similarity(distance: _Distance, cost: Cost = "cosine") -> _Distance:
    """Turn a Word Mover's Distance d into a score from 0 to 1.

    That is 1 - d/2 (equation 4), or 1/(1 + d) under the costs that have no upper limit.
    """
    return cast(_Distance, 1 - distance / 2 if cost == "cosine" else 1 / (1 + distance))


def similarity(a: Signature, b: Signature) -> float:
    """Return the score of two signatures, from 0 to 1."""
    return to_similarity(distance(a, b), a.cost)
