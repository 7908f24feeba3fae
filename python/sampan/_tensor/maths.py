"""The Python forms of maths ops that take or give more than the core's do."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

from sampan._bridge.calling import paddle_style
from sampan._generated import ops

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor
    from sampan._tensor.typing import DTypeLike

Op = Callable[..., Any]


def _tupled(op: Op) -> Op:
    """An op whose number of results varies gives a list, where Paddle gives a tuple."""

    @wraps(op)
    def tupled(*args: Any, **kwargs: Any) -> Any:
        result = op(*args, **kwargs)
        return tuple(result) if isinstance(result, list) else result

    return tupled


def _out_at(position: int, op: Op) -> Op:
    """Lets `out` and then `name` follow the op's own arguments, by position."""

    @wraps(op)
    def with_out(*args: Any, **kwargs: Any) -> Any:
        if position < len(args) <= position + 2:
            extras = dict(zip(("out", "name"), args[position:], strict=False))
            return op(*args[:position], **extras, **kwargs)
        return op(*args, **kwargs)

    return with_out


class TopKRetType(NamedTuple):
    values: Tensor
    indices: Tensor


@wraps(ops.topk)
def topk(*args: Any, **kwargs: Any) -> tuple[Tensor, Tensor]:
    results = ops.topk(*args, **kwargs)
    return results if ops.get_dialect() == 2 else TopKRetType(*results)


@wraps(ops.median)
def _median(*args: Any, **kwargs: Any) -> Any:
    # With PyTorch's keywords, Paddle also takes PyTorch's default.
    if len(args) < 4 and kwargs.keys() & {"input", "dim"}:
        kwargs.setdefault("mode", "min")
    return ops.median(*args, **kwargs)


@paddle_style()
def softmax(x: Tensor, axis: int | None = None, dtype: DTypeLike | None = None) -> Tensor:
    """`nn.functional.softmax` with PyTorch's default axis: 0 for 0, 1 or 3 axes, or else 1."""
    if axis is None:
        axis = 0 if x.ndim in (0, 1, 3) else 1
    return ops.softmax(x, axis, dtype)


def einsum(equation: str, *operands: Any) -> Tensor:
    """Sums of products in Einstein's notation, such as "ij,jk->ik"."""
    return ops.einsum(equation, operands)


median = _tupled(_median)
nanmedian = _tupled(ops.nanmedian)
unique = _tupled(ops.unique)
unique_consecutive = _tupled(ops.unique_consecutive)
bitwise_and = _out_at(2, ops.bitwise_and)
bitwise_or = _out_at(2, ops.bitwise_or)
bitwise_xor = _out_at(2, ops.bitwise_xor)
bitwise_not = bitwise_invert = _out_at(1, ops.bitwise_not)
bitwise_left_shift = _out_at(3, ops.bitwise_left_shift)
bitwise_right_shift = _out_at(3, ops.bitwise_right_shift)
logical_and = _out_at(2, ops.logical_and)
logical_or = _out_at(2, ops.logical_or)
logical_xor = _out_at(2, ops.logical_xor)
logical_not = _out_at(1, ops.logical_not)

__all__ = [
    "bitwise_and",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "einsum",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "median",
    "nanmedian",
    "softmax",
    "topk",
    "unique",
    "unique_consecutive",
]


class Maths:
    """Most of the same functions, as methods of `Tensor`."""

    bitwise_and = bitwise_and
    bitwise_invert = bitwise_invert
    bitwise_left_shift = bitwise_left_shift
    bitwise_not = bitwise_not
    bitwise_or = bitwise_or
    bitwise_right_shift = bitwise_right_shift
    bitwise_xor = bitwise_xor
    logical_and = logical_and
    logical_not = logical_not
    logical_or = logical_or
    logical_xor = logical_xor
    median = median
    nanmedian = nanmedian
    softmax = softmax
    topk = topk
    unique = unique
    unique_consecutive = unique_consecutive
