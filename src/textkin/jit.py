"""How textkin compiles: without the GIL, and with a cache on disk that cannot go stale."""

# mypy: allow-untyped-calls

import hashlib
import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
from numba import types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Function = TypeVar("Function", bound=Callable[..., Any])

_CACHE_FAULTS = (OSError, EOFError, UnpicklingError)


@cache
def _digest(source: str) -> str:
    """Name the present state of a source file, and of all that may be compiled into its code."""
    wmd = Path(__file__).with_name("wmd")
    paths = [Path(source), Path(__file__), wmd / "simplex.py", *sorted(wmd.glob("solving/*.py"))]
    return hashlib.sha256(b"".join(map(Path.read_bytes, paths))).hexdigest()[:12]


class _Cache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first import its whole compiler and SciPy, which takes longer than
        # importing Numba. Code that works on numbers and arrays needs only the runtime.
        rtsys.initialize(target_context)
        with suppress(*_CACHE_FAULTS):  # A damaged cache is compiled again.
            return self._load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(*_CACHE_FAULTS):  # A full disk costs only the next run's time.
            super().save_overload(sig, data)


def compiled(function: Function) -> Function:
    """Compile a function of numbers and arrays on its first call, or load it from the cache.

    Numba watches the function's own file only, and after a failed write can take old code for
    new, so the cache's name holds a digest of the sources. It falls back on the user's cache folder
    if the package's is read-only; if both are, each process compiles for itself.
    """
    function.__qualname__ += f"_{_digest(inspect.getfile(function))}"
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def define(name: Any, result: Any, lower: Any, *patterns: Sequence[Any]) -> None:
    """Teach Numba to call `name`: `result` finds its type from its arguments', `lower` emits it."""

    class Template(AbstractTemplate):
        key = staticmethod(name)

        def generic(self, arguments: Any, _: Any) -> Any:
            found = result(*arguments)
            return None if found is None else found(*arguments)

    infer_global(name, types.Function(Template))
    for pattern in patterns or [[types.VarArg(types.Any)]]:
        lower_builtin(name, *pattern)(lower)


class _Fragment(JITCodeLibrary):
    """Code that is optimised and assembled only as part of the function that calls it.

    Numba would do both again at each level of calls, which is a third of the time to compile.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def kernel(function: Function, *, instead_of: Callable[..., Any] | None = None) -> Function:
    """Let compiled code call, with positional arguments, a function that allocates nothing."""

    @cache
    def build(*arguments: Any) -> Any:
        flags: Any = Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model = "numpy"
        contexts = cpu_target.typing_context, cpu_target.target_context
        library = _Fragment(contexts[1].codegen(), function.__name__)
        return compile_extra(*contexts, function, arguments, None, flags, {}, library)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        built = build(*signature.args)
        context.add_linking_libs([built.library])
        return context.call_internal(builder, built.fndesc, signature, arguments)

    def result(*arguments: Any) -> Any:
        return build(*arguments).signature.return_type

    define(instead_of or function, result, lower)
    return function
