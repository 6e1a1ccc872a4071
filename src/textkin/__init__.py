"""Who texts like whom, who wrote this, and how alike two people are.

Names are imported on first use, so that the parts that need only the standard library also
run where NumPy does not.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "Fingerprinter": "fingerprint.fingerprinter",
    "Index": "affinity.index",
    "Message": "messages",
    "Model": "affinity.model",
    "Network": "affinity.network",
    "Recipe": "affinity.recipe",
    "Report": "report.report",
    "Signature": "wmd.signature",
    "TextkinError": "errors",
    "distance": "affinity.distance",
    "distance_matrix": "affinity.distance",
    "read": "messages",
    "similarity": "affinity.distance",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
