"""PyTorch's constructors, one for each dtype."""

from collections.abc import Callable
from typing import Any

from sampan._bridge.dtype import DType
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.tensor import construct

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "ShortTensor",
]


def _constructor(dtype: DType) -> Callable[..., Tensor]:
    def typed(*args: Any, device: object = None) -> Tensor:
        """A tensor of this dtype, from sizes or from data."""
        return ops.astype(construct(list(args), dtype, device), dtype)

    return typed


BoolTensor = _constructor(DType.bool)
ByteTensor = _constructor(DType.uint8)
CharTensor = _constructor(DType.int8)
ShortTensor = _constructor(DType.int16)
IntTensor = _constructor(DType.int32)
LongTensor = _constructor(DType.int64)
HalfTensor = _constructor(DType.float16)
BFloat16Tensor = _constructor(DType.bfloat16)
FloatTensor = _constructor(DType.float32)
DoubleTensor = _constructor(DType.float64)
