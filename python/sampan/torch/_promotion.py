"""PyTorch's promotion, which unlike Paddle's mixes any two dtypes."""

from functools import reduce
from typing import Any

import sampan as paddle
from sampan._data import is_numpy
from sampan._dtype import DType
from sampan._generated import ops


def kind_of(dtype: DType) -> int:
    """The order in which promotion climbs: bool, integer, float, complex."""
    return next(
        i for i, word in enumerate(("bool", "int", "float", "complex")) if word in dtype.value
    )


def _tensor_of(operand: Any) -> paddle.Tensor:
    if is_numpy(operand) and operand.ndim == 0:
        operand = operand.item()
    return operand if isinstance(operand, paddle.Tensor) else ops.to_tensor(operand)


def result_dtype(*operands: Any) -> DType:
    """Tensors with axes decide. 0-D ones, and then numbers, count only by a higher kind."""
    groups: list[list[DType]] = [[], [], []]
    for operand in operands:
        x = _tensor_of(operand)
        groups[0 if x.ndim > 0 else 1 if x is operand else 2].append(x.dtype)
    dtype, *weaker = (reduce(ops.common_dtype, group) for group in groups if group)
    for other in weaker:
        if kind_of(other) > kind_of(dtype):
            dtype = ops.common_dtype(dtype, "complex64") if "float" in dtype.value else other
    return dtype


def promote(*operands: Any, inexact: bool = False) -> list[paddle.Tensor]:
    """The operands as tensors of their common dtype, or of a float one if `inexact` is set."""
    dtype = result_dtype(*operands, *[1.0] * inexact)
    return [
        ops.astype(x, dtype) if isinstance(x, paddle.Tensor) else ops.to_tensor(x, dtype)
        for x in operands
    ]
