"""Working out a column whose values repeat."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any


class Memo:
    """A function's results by argument. A column whose values are all known never enters Python."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function
        self.known: dict[Any, Any] = {}

    def __getitem__(self, key: Any) -> Any:
        if key not in self.known:
            self.known[key] = self._function(key)
        return self.known[key]

    def runs(self, keys: Sequence[Any]) -> Sequence[Any]:
        """Return the result for each key, where new keys keep coming and each lasts a while."""
        self.column(keys[::-8])
        return self.column(keys)

    def column(self, keys: Sequence[Any]) -> Sequence[Any]:
        """Return the result for each key."""
        if len(keys) < 2:
            return [self[key] for key in keys]
        look_up: Callable[[Any], Sequence[Any]] = itemgetter(*keys)
        try:
            return look_up(self.known)
        except KeyError:
            for key in dict.fromkeys(keys):
                if key not in self.known:
                    self.known[key] = self._function(key)
            return look_up(self.known)
