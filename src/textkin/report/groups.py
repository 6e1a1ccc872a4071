"""The colour and shape that stand for each label."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

MOST_GROUPS = 12

# Okabe and Ito's palette for colour-blind readers, without its yellow and black.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_GREY = "#999999"
# Each is about as large as a circle of radius 1. They tell groups apart in a grey print.
_CIRCLE = "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0z"
_SHAPES = (
    _CIRCLE,
    "M0-1.3L1.2.9H-1.2z",
    "M-.9-.9h1.8v1.8h-1.8z",
    "M0-1.25L1.25 0 0 1.25-1.25 0z",
    "M0 1.3L1.2-.9H-1.2z",
)
_CROSS = "M-.4-1.1h.8v.7h.7v.8h-.7v.7h-.8v-.7h-.7v-.8h.7z"


class Group(NamedTuple):
    """An entry of the legend; `shape` is an SVG path around the origin."""

    name: str
    size: int
    colour: str
    shape: str


def assign_groups(labels: Sequence[str | None]) -> tuple[list[Group], list[int]]:
    """Return the legend, and each sender's place in it.

    The commonest labels get a marker each, and the rest share one with the unlabelled.
    """
    sizes = Counter(label for label in labels if label)
    if not sizes:
        return [Group("", len(labels), _COLOURS[0], _CIRCLE)], [0] * len(labels)
    names = sorted((name for name, _ in sizes.most_common(MOST_GROUPS)), key=_natural)
    groups = [
        Group(name, sizes[name], _COLOURS[at % len(_COLOURS)], _SHAPES[at % len(_SHAPES)])
        for at, name in enumerate(names)
    ]
    places = [names.index(label) if label in names else len(names) for label in labels]
    if rest := places.count(len(names)):
        groups.append(
            Group("Other" if len(sizes) > len(names) else "No label", rest, _GREY, _CROSS)
        )
    return groups, places


def _natural(name: str) -> str:
    """Sort "Year 9" before "Year 10"."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(12), name)
