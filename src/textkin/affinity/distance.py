"""The affinity paper's score for two signatures, and the solver's calls that it rests on."""

from textkin.affinity.scale import to_scores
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


def to_similarity(distance: float, cost: Cost = "cosine", model: str | None = None) -> float:
    """Turn a Word Mover's Distance d into a score from 0 to 1.

    Under cosine cost that is on the scale of the model with this digest, or else 1 - d/2
    (equation 4). Under the costs that have no upper limit it is 1/(1 + d).
    """
    return float(to_scores(distance, model)) if cost == "cosine" else 1 / (1 + distance)


def similarity(a: Signature, b: Signature) -> float:
    """Return the score of two signatures, from 0 to 1."""
    return to_similarity(distance(a, b), a.cost, a.model or b.model)
