"""The exact solver, in two forms with the same functions: `plain` and `tuned`.

Both guess an optimal tree, and leave it to `simplex` to prove or to finish. `plain` needs only
NumPy. `tuned` calls compiled code, and `solver_for` alone imports it.
"""

from types import ModuleType

from textkin import jit
from textkin.wmd.solving import plain

LOOPED = 0.4
"""Seconds to add to a job of a kind that comes in long loops, so that the third one compiles."""

_chosen: dict[str, ModuleType] = {}


def solver_for(entry: str, seconds: float) -> ModuleType:
    """Return the solver for a job that takes `plain` about `seconds`.

    `entry` is the name in `entries` of the compiled function that the job would call.
    """
    if entry not in _chosen:
        if not jit.enabled():
            return plain
        from textkin.wmd.solving import entries, tuned

        if not jit.worthwhile(getattr(entries, entry), seconds):
            return plain
        _chosen[entry] = tuned
    return _chosen[entry]
