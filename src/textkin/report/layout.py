"""Where each sender goes on the map and along the heatmap."""

import numpy as np

from textkin.arrays import Array

_MOST_STEPS, _FEWEST_STEPS = 300, 15
_MOST_WORK = 15_000_000  # Pairs times steps. A crowd's map changes little after its first steps.
_TOLERANCE = 1e-4


def cluster_order(similarities: Array, ties: Array | None = None) -> Array:
    """Order senders by average-linkage clustering, so that those alike are side by side.

    The order follows from the scores alone, and not from the order in which senders are given;
    `ties` has a number for each, to order those whom the scores do not, such as the only two.
    """
    totals = np.sort(similarities, axis=1).sum(axis=1)
    start = np.lexsort((totals if ties is None else ties, -totals))
    scores = similarities[np.ix_(start, start)]
    means = np.where(np.eye(len(start), dtype=bool), -np.inf, scores)
    clusters = {at: [at] for at in range(len(start))}
    chain: list[int] = []
    while len(clusters) > 1:  # Follow nearest neighbours until two are each other's.
        last = chain.pop() if chain else next(iter(clusters))
        nearest = int(means[last].argmax())
        if not chain or means[last, nearest] > means[last, chain[-1]]:
            chain += [last, nearest]
            continue
        kept = chain.pop()
        first, second = clusters[kept], clusters.pop(last)
        merged = np.average(means[[kept, last]], axis=0, weights=[len(first), len(second)])
        means[kept] = means[:, kept] = merged
        means[:, last] = -np.inf
        joins = [(a, b) for a in (first, first[::-1]) for b in (second, second[::-1])]
        left, right = max(joins, key=lambda join: scores[join[0][-1], join[1][0]])
        clusters[kept] = left + right
    order: Array = start[clusters.popitem()[1]]
    return order


def map_positions(similarities: Array) -> Array:
    """Return n x 2 positions within [-1, 1], by multidimensional scaling of 1 - similarity.

    Even the closest pairs are far from identical, and a plane can only show the distance that all
    pairs share by spreading everyone over a disc. So most of it is subtracted first.
    """
    distances = 1 - similarities
    targets = distances - 0.8 * np.minimum(distances, np.quantile(below_diagonal(distances), 0.01))
    # In a small group there is room to keep even the closest pair's dots apart.
    targets = np.maximum(targets, np.minimum(distances, 0.4 * targets.max() / len(targets)))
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
    scores, shown = below_diagonal(similarities), below_diagonal(_gaps(positions))
    return float(np.corrcoef(scores, shown)[0, 1] ** 2) if np.ptp(scores) and shown.std() else 1.0


def below_diagonal(square: Array) -> Array:
    """Return each pair's entry once, row by row."""
    pairs: Array = square[np.tri(len(square), k=-1, dtype=bool)]
    return pairs


def _gaps(positions: Array) -> Array:
    across, down = (np.square(np.subtract.outer(axis, axis)) for axis in positions.T)
    gaps: Array = np.sqrt(across + down)
    return gaps


def _classical(targets: Array) -> Array:
    """Torgerson's scaling: the two leading axes of the doubly centred squared distances."""
    gram = -(targets**2) / 2
    gram -= gram.mean(axis=0)
    gram -= gram.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(gram)
    positions: Array = vectors[:, :-3:-1] * np.sqrt(values[:-3:-1].clip(0))
    # An eigenvector's sign differs between linear algebra libraries.
    return np.where(positions[0] > 0, -positions, positions)


def _majorize(positions: Array, targets: Array) -> Array:
    """Lower the stress by SMACOF's Guttman transform until it settles."""
    previous = np.inf
    for _ in range(np.clip(_MOST_WORK // targets.size, _FEWEST_STEPS, _MOST_STEPS)):
        shown = _gaps(positions)
        misses = (shown - targets).ravel()
        stress = misses @ misses
        if stress >= previous * (1 - _TOLERANCE):
            break
        previous = stress
        pull = np.divide(targets, shown, out=shown, where=shown > 0)
        positions = (pull.sum(axis=1, keepdims=True) * positions - pull @ positions) / len(targets)
    return positions
