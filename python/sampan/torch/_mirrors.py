"""Keeps a tensor and a NumPy array equal, where PyTorch would have them share memory.

In the browser each library has a memory of its own, so a change on one side is copied to the other.
"""

import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sampan as paddle

#: Each use of a mirrored tensor compares its arrays whole, so larger ones are plain copies.
MAX_ELEMENTS = 2**20


@dataclass
class _Mirror:
    tensor: paddle.Tensor
    #: Gives the array, or None once nobody could see it.
    array: Callable[[], Any]
    #: Its bytes when the two were last equal.
    seen: bytes


class Mirrors:
    """The arrays over one storage. A tensor and its views hold the same instance."""

    def __init__(self) -> None:
        self._all: list[_Mirror] = []

    def add(self, tensor: paddle.Tensor, array: Any, owned: bool) -> None:
        """An array that is not `owned` by this library may be a view of one that outlives it."""
        if array.size <= MAX_ELEMENTS:
            held = weakref.ref(array) if owned else lambda: array
            self._all.append(_Mirror(tensor.detach(), held, array.tobytes()))

    def read_arrays(self) -> None:
        changed = [(m, array) for m, array in self._live() if array.tobytes() != m.seen]
        for mirror, array in changed:
            mirror.tensor.set_value(paddle.to_tensor(array))
        if changed:
            self.write_arrays()

    def write_arrays(self) -> None:
        for mirror, array in self._live():
            if array.flags.writeable:
                array[...] = mirror.tensor.numpy()
            mirror.seen = array.tobytes()

    def _live(self) -> list[tuple[_Mirror, Any]]:
        live = [(m, array) for m in self._all if (array := m.array()) is not None]
        self._all = [mirror for mirror, _ in live]
        return live
