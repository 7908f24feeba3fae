"""PyTorch's promotion, which unlike Paddle's mixes any two dtypes."""

from collections.abc import Callable
from typing import Any

import sampan as paddle
from sampan._bridge.arrays import is_numpy
from sampan._bridge.dtype import DType
from sampan._generated import ops
from sampan._tensor.data import as_dtype
from sampan.torch._arrays import as_numbers

_KINDS = {
    dtype: kind
    for kind, word in enumerate(("bool", "int", "float", "complex"))
    for dtype in DType
    if word in dtype.value
}
BOOL, INTEGER, FLOAT, COMPLEX = range(4)


def kind_of(dtype: DType) -> int:
    """The order in which promotion climbs: bool, integer, float, complex."""
    return _KINDS[dtype]


def result_dtype(*operands: Any) -> DType:
    return ops.result_type([_as_operand(operand) for operand in operands])


def _as_operand(operand: Any) -> Any:
    if is_numpy(operand) and operand.ndim == 0:
        return operand.item()
    is_ready = isinstance(operand, (paddle.Tensor, int, float, complex))
    return operand if is_ready else ops.to_tensor(as_numbers(operand))


def _need_no_cast(operands: tuple[Any, ...]) -> bool:
    """The common case, told with few calls: all are float32 tensors, or all float64."""
    dtypes = {ops.element_type(x) if isinstance(x, paddle.Tensor) else None for x in operands}
    return len(dtypes) == 1 and dtypes.pop() in (DType.float32, DType.float64)


def is_real(operand: Any) -> bool:
    """Subclasses count, since an export passes an open size as one."""
    return isinstance(operand, (int, float)) and not isinstance(operand, bool)


def with_number(op: Callable[..., paddle.Tensor], inexact: bool = False) -> Callable[..., Any]:
    """`arithmetic` of two operands, for an op that needs no tensor made of a number."""

    def combine(input: Any, other: Any) -> paddle.Tensor:
        tensor, number = (other, input) if is_real(input) else (input, other)
        if is_real(number) and _need_no_cast((tensor,)):
            return op(input, other)
        return arithmetic(op, input, other, inexact=inexact)

    return combine


def promote(*operands: Any, inexact: bool = False) -> list[paddle.Tensor]:
    """The operands as tensors of their common dtype, or of a float one if `inexact` is set."""
    if _need_no_cast(operands):
        return list(operands)
    return _cast(operands, result_dtype(*operands, *[1.0] * inexact))


def as_inexact(x: paddle.Tensor, like: paddle.Tensor | None = None) -> paddle.Tensor:
    """Integers and bools become floats: those of `like` if it has them, or else the default."""
    if kind_of(ops.element_type(x)) >= FLOAT:
        return x
    return ops.astype(x, result_dtype(x if like is None else like, 1.0))


def need_inexact(name: str, x: paddle.Tensor) -> paddle.Tensor:
    if kind_of(dtype := ops.element_type(x)) < FLOAT:
        raise NotImplementedError(f"{name}: the dtype must be a float one, got {dtype.value}")
    return x


def same_dtype(name: str, *tensors: paddle.Tensor) -> tuple[paddle.Tensor, ...]:
    """For the functions in which PyTorch does not promote."""
    dtypes = list(map(ops.element_type, tensors))
    if len(set(dtypes)) > 1:
        got = " and ".join(dtype.value for dtype in dtypes)
        raise RuntimeError(f"{name}: the tensors must have one dtype, got {got}")
    return tensors


def _cast(operands: tuple[Any, ...], dtype: DType) -> list[paddle.Tensor]:
    return [
        ops.astype(x, dtype) if isinstance(x, paddle.Tensor) else ops.to_tensor(x, dtype)
        for x in map(as_numbers, operands)
    ]


def arithmetic(
    op: Callable[..., paddle.Tensor], *operands: Any, inexact: bool = False
) -> paddle.Tensor:
    """`op` of the promoted operands. 16-bit floats go through float32, to narrow no number."""
    if _need_no_cast(operands):
        return op(*operands)
    dtype = result_dtype(*operands, *[1.0] * inexact)
    if dtype in (DType.float16, DType.bfloat16):
        return ops.astype(op(*_cast(operands, DType.float32)), dtype)
    return ops.astype(op(*_cast(operands, dtype)), dtype)


def check_fits(name: str, dtype: Any, *numbers: Any) -> None:
    """Refuses a number that an integer dtype would wrap. Only uint8 may be given a negative one."""
    kind = kind_of(dtype := as_dtype(dtype))
    if kind in (INTEGER, FLOAT) and any(
        isinstance(number, complex) and number.imag for number in numbers
    ):
        raise RuntimeError(f"{name}: a complex number does not fit in {dtype.value}")
    if kind != INTEGER:
        return
    limits = paddle.iinfo(dtype)
    for number in numbers:
        if isinstance(number, (int, float)) and not (limits.min or -255) <= number <= limits.max:
            raise RuntimeError(f"{name}: {number} does not fit in {dtype.value}")
