"""Number things in order of first appearance."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import TypeVar

import numpy as np

from textkin.arrays import Array

Key = TypeVar("Key")


class Numbering(defaultdict[Key, int]):
    """A dictionary that gives each new key the next number, from 0."""

    def __init__(self) -> None:
        super().__init__(count().__next__)

    def number(self, keys: Iterable[Key]) -> Array:
        """Return the number of each key."""
        return np.fromiter(map(self.__getitem__, keys), np.int32)
