"""Where each sender goes on the map and along the heatmap."""

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from textkin.arrays import Array

_MOST_STEPS = 300
_TOLERANCE = 1e-4


def cluster_order(similarities: Array, ties: Array | None = None) -> Array:
    """Order senders by average-linkage clustering, so that those alike are side by side.

    The order follows from the scores alone, and not from the order in which senders are given;
    `ties` has a number for each, to order those whom the scores do not, such as the only two.
    """
    totals = similarities.sum(axis=1)
    start = np.lexsort((totals if ties is None else ties, -totals))
    distances = _distances(similarities[np.ix_(start, start)])
    tree = hierarchy.linkage(distances, "average", optimal_ordering=True)
    order: Array = start[hierarchy.leaves_list(tree)]
    return order


def map_positions(similarities: Array) -> Array:
    """Return n x 2 positions within [-1, 1], by multidimensional scaling of 1 - similarity.

    Even the closest pairs are far from identical, and a plane can only show the distance that all
    pairs share by spreading everyone over a disc. So most of it is subtracted first.
    """
    distances = _distances(similarities)
    targets = squareform(distances - 0.8 * np.minimum(distances, np.quantile(distances, 0.01)))
    # Points that start in one place would never part.
    nudge = np.random.default_rng(0).normal(0, 1e-3 * targets.max(), (len(targets), 2))
    positions = _majorize(_classical(targets) + nudge, targets)
    positions -= positions.mean(axis=0)
    positions = positions @ np.linalg.svd(positions, full_matrices=False)[2].T
    positions *= np.where(positions[0] > 0, -1, 1)
    positions -= (positions.min(axis=0) + positions.max(axis=0)) / 2
    scaled: Array = positions / (np.abs(positions).max() or 1)
    return scaled


def faithfulness(similarities: Array, positions: Array) -> float:
    """Return the share of the variance of the scores that distance on the map accounts for."""
    scores, shown = _distances(similarities), pdist(positions)
    return float(np.corrcoef(scores, shown)[0, 1] ** 2) if scores.std() and shown.std() else 1.0


def _distances(similarities: Array) -> Array:
    condensed: Array = squareform(1 - similarities, checks=False)
    return condensed


def _classical(targets: Array) -> Array:
    """Torgerson's scaling: the two leading axes of the doubly centred squared distances."""
    gram = -(targets**2) / 2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(gram)
    positions: Array = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    return positions


def _majorize(positions: Array, targets: Array) -> Array:
    """Lower the stress by SMACOF's Guttman transform until it settles."""
    previous = np.inf
    for _ in range(_MOST_STEPS):
        shown = squareform(pdist(positions))
        stress = ((shown - targets) ** 2).sum()
        if stress >= previous * (1 - _TOLERANCE):
            break
        previous = stress
        pull = np.divide(targets, shown, out=np.zeros_like(shown), where=shown > 0)
        positions = (pull.sum(axis=1, keepdims=True) * positions - pull @ positions) / len(targets)
    return positions
