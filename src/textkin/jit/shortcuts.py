"""All that textkin takes from Numba's internals, to compile and to load sooner.

The package uses these only with releases of Numba that they were tested on. With a later one it
keeps to the public API, and the same code results.
"""

# mypy: allow-untyped-calls

import inspect
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pickle import UnpicklingError
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.runtime.nrt import rtsys

from textkin.jit import define

_CACHE_FAULTS = (OSError, EOFError, UnpicklingError)


class LightCache(FunctionCache):
    """A cache that loads quickly, and whose faults cost only time."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Return the stored code, if it is there and whole."""
        # Numba would first import its whole compiler and SciPy, which takes longer than
        # importing Numba. Code that works on numbers and arrays needs only the runtime.
        rtsys.initialize(target_context)
        with suppress(*_CACHE_FAULTS):  # A damaged cache is compiled again.
            return self._load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        """Store the code, if there is room."""
        with suppress(*_CACHE_FAULTS):  # A full disk costs only the next run's time.
            super().save_overload(sig, data)


class _Fragment(JITCodeLibrary):
    """Code that is optimised and assembled only as part of the function that calls it.

    Numba would do both again at each level of calls, which is a third of the time to compile.
    """

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def define_fragment(name: Callable[..., Any], function: Callable[..., Any]) -> None:
    """Make compiled calls to `name` run `function`, as `numba.extending.overload` would."""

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

    define(name, inspect.signature(function), result, lower)
