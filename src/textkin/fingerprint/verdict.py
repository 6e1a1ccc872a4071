"""The answer to who wrote a message."""

from collections.abc import Mapping
from dataclasses import dataclass

Label = str | int | float | bool

CONFIDENT = 0.9
"""The chance from which a verdict is confident, of a sender or of a stranger."""

_SHOWN = 3


@dataclass(frozen=True)
class Verdict:
    """The likeliest known sender, with `probabilities` that assume the writer is a known one.

    `chances` do not assume that: with `someone_else` they sum to 1. `confident` says that the
    sender's chance is at least `CONFIDENT`, and `stranger` that someone else's is. `familiarity`
    is the share of the known senders' own messages that look less like any of them than this
    does. `caution` is why the chances were held down, if they were.
    """

    sender: Label
    probabilities: Mapping[Label, float]
    confident: bool
    stranger: bool
    familiarity: float
    chances: Mapping[Label, float]
    someone_else: float
    caution: str | None

    @property
    def sentence(self) -> str:
        """The leading candidates and their chances, in a line."""
        ranked = sorted(self.chances.items(), key=lambda item: -item[1])[:_SHOWN]
        named = [item for item in ranked if item[1] >= 0.01 or item[0] == self.sender]
        first, *rest = (
            f"{name} {_percent(chance)}"
            for name, chance in sorted(
                [*named, ("someone else", self.someone_else)], key=lambda item: -item[1]
            )
        )
        if self.someone_else > ranked[0][1]:
            first = first.capitalize()
        word = "probably nobody it knows" if self.stranger else "not confident"
        line = f"{first}, {'confident' if self.confident else word} (then {', '.join(rest)})"
        return f"{line}. {self.caution}" if self.caution else line


@dataclass(frozen=True)
class Clue:
    """A word or run of signs, and by how much a sender's log-odds fall without it."""

    text: str
    weight: float


def _percent(chance: float) -> str:
    """Round down, so that what is not confident never reads as 90%."""
    if chance < 0.01:
        return "under 1%"
    return "over 99%" if chance > 0.99 else f"{int(chance * 100 + 1e-9)}%"
