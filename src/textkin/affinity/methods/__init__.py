"""The ways to score senders. A new one is a subclass of `Described` and a line of `METHODS`."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from textkin.errors import InvalidValue

if TYPE_CHECKING:
    from textkin.affinity.methods.described import Described

METHODS = {
    "wmd": ("signatures:Signatures", "characteristic words"),
    "profile": ("rates:RootRates", "the rates of all words"),
    "style": ("style:StyleVectors", "how people type"),
    "match": ("match:MatchProfiles", "the score of a private match"),
    "subjects": ("subjects:SubjectProfiles", "a private match's second score"),
}
"""Each method's module and class, which are imported on first use, and what it compares."""


def method_class(method: str) -> "type[Described]":
    """Return the class that describes senders for a method."""
    if method not in METHODS:
        raise InvalidValue(f"There is no method {method!r}", f"choose one of {', '.join(METHODS)}")
    found: type[Described] = resolve_name(f"{__name__}.{METHODS[method][0]}")
    return found
