"""Lower bounds on the Word Mover's Distance between a query and a segment's signatures."""

import numpy as np

from textkin.arrays import Array
from textkin.wmd.costs import cost_matrix, from_squares
from textkin.wmd.indexing.segments import Segment
from textkin.wmd.signature import Signature
from textkin.wmd.solving.plain import column_potentials


class Query:
    """A signature made ready for bounds on its distance to vectors no longer than `longest`.

    No cost is above `dearest`, and no bound is more than `slack` above the distance. In units of
    2**-25 of `dearest`, a float32 cost errs by at most 2d + 12; a potential errs by 4 more, and
    their weighted sum by k + 24. `slack` is about twice the total.
    """

    def __init__(self, signature: Signature, longest: float) -> None:
        self._signature = signature
        k, dimensions = signature.vectors.shape
        rounding = (2 * dimensions + k + 64) * 2.0**-24
        reach = longest + np.linalg.norm(signature.vectors, axis=1).max().item() + 1e-15
        self.dearest = from_squares(np.array(reach**2), signature.cost).item()
        self.slack = rounding * self.dearest
        self._centre = (signature.weights @ signature.vectors).astype(np.float32)
        self._centre_rounding = rounding * reach**2

    def centre_bounds(self, segment: Segment) -> Array:
        """Return the cost from this centre to each: a bound, by Jensen's inequality."""
        centre = self._centre
        squares = segment.centre_squares - 2 * (segment.centres @ centre) + centre @ centre
        surely = np.maximum(squares.astype(np.float64) - self._centre_rounding, 0)
        return from_squares(surely, self._signature.cost)

    def expect(self, segment: Segment, count: int) -> None:
        """Get ready to bound about `count` of a segment's signatures."""

    def dual_bounds(self, segment: Segment, chosen: Array, cutoff: float) -> Array:
        """Return a bound for each chosen signature, no tighter than it takes to pass `cutoff`.

        Whatever the columns' potentials v are, no plan costs less than b.v + a.u, where u is the
        least of each row's costs less v.
        """
        own, found = self._signature, []
        for at in chosen:
            other = segment.signature(at, own.space)
            costs = cost_matrix(own.vectors, other.vectors, own.cost)
            v = costs.min(axis=0)
            if other.weights @ v <= cutoff:
                v = column_potentials(costs, own.weights, other.weights)
            u = (costs - v).min(axis=1)
            found.append(own.weights @ u + other.weights @ (costs - u[:, None]).min(axis=0))
        return np.array(found)
