"""Puts tensors and arrays in the places of what stood for them while a pickle was read."""

from collections.abc import Callable
from typing import Any


class Replacer:
    """`convert` gives what takes an item's place, or the item itself to have its parts visited."""

    def __init__(self, convert: Callable[[Any], Any]) -> None:
        self._convert = convert
        #: What is shared stays shared. Each original is kept, so that its id is not used again.
        self._done: dict[int, tuple[Any, Any]] = {}

    def replaced(self, item: Any) -> Any:
        """Lists and dicts change in place."""
        if id(item) not in self._done:
            self._done[id(item)] = item, item  # Which ends a cycle.
            new = self._convert(item)
            self._done[id(item)] = item, self._with_new_parts(item) if new is item else new
        return self._done[id(item)][1]

    def _with_new_parts(self, item: Any) -> Any:
        if isinstance(item, (tuple, set, frozenset)):
            return type(item)(map(self.replaced, item))
        if isinstance(item, list):
            item[:] = map(self.replaced, item)
        elif isinstance(item, dict):
            entries = {self.replaced(key): self.replaced(value) for key, value in item.items()}
            item.clear()
            item.update(entries)
        return item
