"""Python's operators on tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sampan._generated import ops
from sampan._tensor.base import AnyTensor

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor
    from sampan._tensor.typing import Operand

    Operator = Callable[[Any, Operand], Tensor]


def _both_ways(styled: Any) -> tuple[Operator, Operator]:
    op = getattr(styled, "__wrapped__", styled)  # An operator has no keywords to sort out.
    return op, lambda self, other: op(other, self)


def _matmul(x: Any, y: Any) -> Tensor:
    # Here alone, Paddle gives an array the dtype of the tensor that it meets.
    if not isinstance(y, AnyTensor):
        y = ops.astype(y, x.dtype)
    elif not isinstance(x, AnyTensor):
        x = ops.astype(x, ops.element_type(y))
    return ops.matmul(x, y)


def _is_operand(value: object) -> bool:
    return isinstance(value, (AnyTensor, int, float, complex)) or hasattr(value, "__array__")


class Operators:
    # There is no __iadd__: in Paddle, `x += 1` makes a new tensor.
    __add__, __radd__ = _both_ways(ops.add)
    __sub__, __rsub__ = _both_ways(ops.subtract)
    __mul__, __rmul__ = _both_ways(ops.multiply)
    __truediv__, __rtruediv__ = _both_ways(ops.divide)
    __floordiv__, __rfloordiv__ = _both_ways(ops.floor_divide)
    __mod__, __rmod__ = _both_ways(ops.remainder)
    __pow__, __rpow__ = _both_ways(ops.pow)
    __matmul__, __rmatmul__ = _both_ways(_matmul)
    __and__, __rand__ = _both_ways(ops.bitwise_and)
    __or__, __ror__ = _both_ways(ops.bitwise_or)
    __xor__, __rxor__ = _both_ways(ops.bitwise_xor)
    __lt__, __le__ = ops.less_than, ops.less_equal
    __gt__, __ge__ = ops.greater_than, ops.greater_equal
    __neg__, __abs__, __invert__ = ops.neg, ops.abs, ops.bitwise_not
    __hash__ = object.__hash__

    def __pos__(self: Any) -> Any:
        return self

    def __eq__(self: Any, other: Any) -> Any:
        return ops.equal(self, other) if _is_operand(other) else NotImplemented

    def __ne__(self: Any, other: Any) -> Any:
        return ops.not_equal(self, other) if _is_operand(other) else NotImplemented
