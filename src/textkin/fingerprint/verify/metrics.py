"""How good a set of likelihood ratios is, given which cases were truly the same person.

Both measures take natural logarithms of ratios.
"""

import numpy as np
from numpy.typing import ArrayLike


def auc(same: ArrayLike, different: ArrayLike) -> float:
    """Return the chance that a case of `same` outscores one of `different`; a tie counts half.

    >>> auc([2, 0], [0, -1])
    0.875
    """
    own, ranked = np.asarray(same), np.sort(different)
    below = np.searchsorted(ranked, own, "left") + np.searchsorted(ranked, own, "right")
    return float(below.mean() / (2 * len(ranked)))


def cllr(same: ArrayLike, different: ArrayLike) -> float:
    """Return the log-likelihood-ratio cost in bits: 0 is perfect, and always saying 1 costs 1.

    >>> cllr([0], [0])
    1.0
    """
    missed = np.logaddexp(0, -np.asarray(same, dtype=float)).mean()
    accepted = np.logaddexp(0, np.asarray(different, dtype=float)).mean()
    return float((missed + accepted) / (2 * np.log(2)))
