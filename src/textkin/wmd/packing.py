"""Moving to `textkin.wmd.signature` and `textkin.affinity.distance`."""

from typing import Any

from textkin.wmd.distances import distance
from textkin.wmd.signature import Signature


def to_similarity(distance: Any) -> Any:
    """Stand in until the last caller has moved."""
    return 1 - distance / 2


class PlainSignature(Signature):
    """Stand in until the last caller has moved."""

    @classmethod
    def of(cls, *arguments: Any, **options: Any) -> Any:
        """Stand in until the last caller has moved."""
        return cls(*arguments, **options)

    def similarity(self, other: Any) -> Any:
        """Stand in until the last caller has moved."""
        return to_similarity(distance(self, other))
