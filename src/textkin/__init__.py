"""Who texts like whom, who wrote this, and how alike two people are.

Names are imported on first use, so that each job loads only what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

_HOMES = {
    "Fingerprinter": "fingerprint.fingerprinter",
    "Index": "affinity.index",
    "Message": "messages",
    "Model": "affinity.model",
    "Network": "affinity.network",
    "Recipe": "affinity.recipe",
    "Report": "report.report",
    "Signature": "wmd",
    "TextkinError": "errors",
    "Verifier": "fingerprint.verify.verifier",
    "distance": "wmd",
    "distance_matrix": "wmd",
    "read": "messages",
    "similarity": "affinity.distance",
}

if TYPE_CHECKING:
    from textkin import wmd as wmd
    from textkin.affinity.distance import similarity as similarity
    from textkin.affinity.index import Index as Index
    from textkin.affinity.model import Model as Model
    from textkin.affinity.network import Network as Network
    from textkin.affinity.recipe import Recipe as Recipe
    from textkin.errors import TextkinError as TextkinError
    from textkin.fingerprint.fingerprinter import Fingerprinter as Fingerprinter
    from textkin.fingerprint.verify.verifier import Verifier as Verifier
    from textkin.messages import Message as Message
    from textkin.messages import read as read
    from textkin.report.report import Report as Report
    from textkin.wmd import Signature as Signature
    from textkin.wmd import distance as distance
    from textkin.wmd import distance_matrix as distance_matrix
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name == "wmd":
            return import_module(f"{__name__}.wmd")
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *_HOMES})
