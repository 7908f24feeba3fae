import math
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex

from sampan._modules.missing import PADDLE_2_HINT
from sampan._modules.namespace import PublicType


class Size(list[int], metaclass=PublicType):
    """A shape in Paddle 3: a list that also equals a tuple, and prints its own name."""

    def __init__(self, sizes: Iterable[SupportsIndex] = ()) -> None:
        super().__init__(map(operator.index, sizes))

    def numel(self) -> int:
        return math.prod(self)

    def __repr__(self) -> str:
        return f"paddle.Size({list(self)})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, (list, tuple)) and list(self) == list(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getitem__(self, key: SupportsIndex | slice) -> Any:
        if isinstance(key, slice):
            return Size(super().__getitem__(key))
        if not self:
            raise IndexError(f"the shape [] has no axis {key}. {PADDLE_2_HINT}")
        return super().__getitem__(key)

    def __add__(self, other: Any) -> Any:
        return _joined([*self, *other])

    def __radd__(self, other: Any) -> Any:
        return _joined([*other, *self])

    def __mul__(self, times: SupportsIndex) -> "Size":
        return Size(super().__mul__(times))

    __rmul__ = __mul__


def _joined(sizes: list[Any]) -> list[Any]:
    """The shape that an op is given may also hold tensors or None, which a Size cannot."""
    return Size(sizes) if all(type(size) is int for size in sizes) else sizes


class Count(int):
    """`Tensor.size` in Paddle 3: the number of elements, which called gives the shape."""

    shape: list[int]

    def __call__(self, dim: int | None = None) -> Any:
        return Size(self.shape) if dim is None else self.shape[dim]
