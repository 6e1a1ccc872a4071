"""How textkin compiles: without the GIL, and with a cache on disk that cannot go stale."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

_SOLVER_SOURCES = (
    "transport/simplex.py",
    "affinity/jit.py",
    "affinity/lanes.py",
    "affinity/solver.py",
)
_SOLVER_DIGEST = hashlib.sha256(
    b"".join(files("textkin").joinpath(source).read_bytes() for source in _SOLVER_SOURCES)
).hexdigest()[:12]


def compiled(function: Function) -> Function:
    """Compile a function on its first call, or load it from the cache.

    Numba notices changes to the function's own file only, so the cache's name also holds a
    digest of the solver's files. It falls back on the user's cache folder if the package's is
    read-only; if both are, each process compiles for itself.
    """
    function.__qualname__ += f"_{_SOLVER_DIGEST}"
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def kernel(function: Function) -> Function:
    """Let compiled code call a function that allocates nothing."""
    register_jitable(error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(function)
    return function
