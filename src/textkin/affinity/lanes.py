"""Raw pointers for compiled code."""

from typing import Any

from numba import types
from numba.extending import intrinsic


@intrinsic
def pointer(_: Any, array: Any) -> Any:
    """Return the address of a C-ordered array's first item."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return (types.CPointer(array.dtype)(array), emit) if array.layout == "C" else None


@intrinsic
def shifted(_: Any, base: Any, offset: Any, dtype: Any) -> Any:
    """Return the address `offset` items after `base`, as a pointer to `dtype`."""
    result = types.CPointer(dtype.dtype)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(
            builder.gep(arguments[0], [arguments[1]]), context.get_value_type(result)
        )

    return result(base, types.intp, dtype), emit
