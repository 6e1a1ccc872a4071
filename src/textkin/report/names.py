"""Names cut short for the map and the heatmap, such that no two look the same."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import takewhile
from operator import eq

_JOINER, _RIGHT_TO_LEFT = "\u200d", "\u200f"


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Return a different label of about `most` letters for each name.

    A long name keeps its start, and a phone number its end. Names that would then look the same
    keep the part where they differ.
    """
    letters = [_letters(name) for name in names]

    def cut(rivals: list[int], at: int) -> str:
        own = letters[at]
        if len(own) <= most:
            return names[at]
        if not any(map(str.isalpha, names[at])):
            return "".join(own[:3]).rstrip() + "…" + "".join(own[4 - most :]).lstrip()
        return "".join(own[: most - 1]).rstrip() + "…"

    def cut_around_difference(rivals: list[int], at: int) -> str:
        own = letters[at]
        same = max(
            sum(takewhile(bool, map(eq, own, letters[other]))) for other in rivals if other != at
        )
        head = most // 3
        room = most - head - 1
        word = max((place + 1 for place in range(same) if own[place] == " "), default=0)
        start = max(word if same - word < room - 1 else min(same, len(own) - room), head)
        tail = own[start:] if len(own) - start <= room else [*own[start : start + room - 1], "…"]
        return "".join([*own[:head], "…", *tail]) if len(own) > most else names[at]

    def number(rivals: list[int], at: int) -> str:
        return f"{''.join(letters[at][: most - 4])}… #{at + 1}"

    labels = [""] * len(names)
    ways: list[Callable[[list[int], int], str]] = [cut, cut_around_difference, number]
    for way in ways:
        alike = defaultdict(list)
        for at, label in enumerate(labels):
            alike[label].append(at)
        for label, rivals in alike.items():
            for at in rivals if len(rivals) > 1 or not label else ():
                labels[at] = way(rivals, at)
    return list(map(_directed, labels))


def _directed(label: str) -> str:
    """Keep the ellipsis of a right-to-left name at its end, which is on the left."""
    kinds = map(unicodedata.bidirectional, label)
    first = next((kind for kind in kinds if kind in ("L", "R", "AL")), "L")
    return label + _RIGHT_TO_LEFT if first != "L" and label.endswith("…") else label


def _letters(name: str) -> list[str]:
    """Split into what a reader takes for letters, so that no accent or emoji is cut in two."""
    letters: list[str] = []
    for character in name:
        clings = unicodedata.category(character) in ("Mn", "Mc", "Me", "Sk", "Cf")
        if letters and (
            clings or letters[-1].endswith(_JOINER) or _is_flag(letters[-1] + character)
        ):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _is_flag(text: str) -> bool:
    return len(text) == 2 and all("\U0001f1e6" <= half <= "\U0001f1ff" for half in text)
