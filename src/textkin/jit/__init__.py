"""The one place where Numba enters.

Importing this does not import Numba; decorating a function does. So keep compiled functions in a
module of their own, import that only if `enabled`, and run NumPy otherwise.
"""

# mypy: allow-untyped-calls

import hashlib
import inspect
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

_SHORTCUTS_TESTED_TO = (0, 68)
_PATIENCE = 1.0  # Seconds of uncompiled work, against about three of compiling.
_LEAST_CHARGE = _PATIENCE / 50  # Many small jobs in a row are a loop that will go on.
_OPTIONS: Any = {"nogil": True, "error_model": "numpy"}

_kernels: dict[Callable[..., Any], Callable[..., Any]] = {}  # What a call to each one runs.
_spent: defaultdict[Any, float] = defaultdict(float)


@cache
def enabled() -> bool:
    """Say whether Numba is installed, and not switched off by ``NUMBA_DISABLE_JIT``."""
    try:
        import numba
    except ImportError:
        return False
    return not vars(numba.config)["DISABLE_JIT"]


def worthwhile(function: Any, seconds: float) -> bool:
    """Say whether to call a `compiled` function for a job that NumPy would do in `seconds`.

    It is, unless that means waiting for the compiler and such jobs have taken little time so far.
    """
    if function.signatures:
        return True
    folder = function.stats.cache_path
    if folder and any(Path(folder).glob(f"*{function.__qualname__}*.nbc")):
        return True
    _spent[function] += max(seconds, _LEAST_CHARGE)
    return _spent[function] > _PATIENCE


def compiled(function: Function) -> Function:
    """Compile a function of numbers and arrays on its first call, or load it from the cache.

    Numba watches the function's own file only, and after a failed write can take old code for
    new, so the cache's name holds a digest of the sources. It falls back on the user's cache folder
    if the package's is read-only; if both are, each process compiles for itself.
    """
    import numba

    paths = sorted(_sources(function, set(Path(__file__).parent.glob("*.py"))))
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, paths)))
    function.__qualname__ += f"_{digest.hexdigest()[:12]}"
    dispatcher: Any = numba.njit(function, **_OPTIONS)
    with suppress(RuntimeError):
        if _takes_shortcuts():
            from textkin.jit.shortcuts import LightCache

            dispatcher._cache = LightCache(function)
        elif enabled():
            dispatcher.enable_caching()
    return cast(Function, dispatcher)


def kernel(function: Function, *, instead_of: Callable[..., Any] | None = None) -> Function:
    """Let compiled code call, with positional arguments, a function that allocates nothing."""
    from numba.extending import overload

    name = instead_of or function
    _kernels[name] = function
    if _takes_shortcuts():
        from textkin.jit.shortcuts import define_fragment

        define_fragment(name, function)
    else:
        options: Any = {**_OPTIONS, "_nrt": False}
        overload(name, options, strict=False)(lambda *_: function)
    return function


def define(name: Any, like: Any, result: Any, lower: Any, *patterns: Any) -> None:
    """Teach Numba to call `name`, whose parameters are those of the `inspect.Signature` `like`.

    `result` finds the type of a call from its arguments', and `lower` emits it for each pattern.
    """
    from numba import types
    from numba.extending import lower_builtin, type_callable

    def typer(*arguments: Any) -> Any:
        return result(*arguments)

    vars(typer)["__signature__"] = like
    type_callable(name)(lambda _: typer)
    for pattern in patterns or [[types.VarArg(types.Any)]]:
        lower_builtin(name, *pattern)(lower)


def _takes_shortcuts() -> bool:
    import numba

    return enabled() and numba.version_info.short <= _SHORTCUTS_TESTED_TO


def _sources(function: Callable[..., Any], found: set[Path]) -> set[Path]:
    """Add a function's file to those found, and the files of all kernels that it can reach."""
    if (path := Path(inspect.getfile(function))) not in found:
        found.add(path)
        for value in function.__globals__.values():
            if inspect.isfunction(value) and value in _kernels:
                _sources(_kernels[value], found)
    return found
