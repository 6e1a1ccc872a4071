"""Working out a column whose values repeat."""

from collections.abc import Callable, Iterable
from typing import Any


class Memo(dict[Any, Any]):
    """A function's results by argument. A look-up that hits never enters Python."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Any:
        self[key] = value = self._function(key)
        return value

    def of(self, keys: Iterable[Any]) -> list[Any]:
        """Return the result for each key."""
        return list(map(self.__getitem__, keys))
