"""Tensors from NumPy's arrays, and back."""

from typing import Any

import sampan as paddle
from sampan._bridge.arrays import is_array, is_numpy
from sampan._tensor.data import as_dtype


def _refuse_uint16(name: str, array: Any) -> None:
    """Paddle reads uint16 as the bits of bfloat16, and PyTorch as numbers."""
    if array.dtype.name == "uint16":
        raise TypeError(f"{name}: Sampan has no uint16; cast the array to int32 first")


def as_numbers(value: Any) -> Any:
    """An operand in which no uint16 could be taken for bfloat16."""
    return value.astype("int32") if is_numpy(value) and value.dtype.name == "uint16" else value


def copied(array: Any, dtype: Any = None) -> paddle.Tensor:
    if dtype is None:
        _refuse_uint16("tensor", array)
    return paddle.to_tensor(as_numbers(array), dtype)


def shared(array: Any) -> paddle.Tensor:
    if not is_array(array):
        raise TypeError(f"from_numpy: expected a NumPy array, got {type(array).__name__}")
    _refuse_uint16("from_numpy", array)
    return paddle.from_numpy(array)


def shared_unless_cast(array: Any, dtype: Any = None) -> paddle.Tensor:
    """PyTorch's rule for `as_tensor` and the typed constructors."""
    from sampan._bridge.numpy import name_of

    is_cast = dtype is not None and as_dtype(dtype).value != name_of(array.dtype)
    if is_cast or not is_array(array):
        return copied(array, dtype)
    return shared(array)


def as_array(x: paddle.Tensor) -> Any:
    """An array that shares the tensor's elements."""
    from sampan._tensor.sharing import array_sharing

    if not x.stop_gradient:
        raise RuntimeError("numpy: the tensor needs a gradient; use detach().numpy()")
    if x.dtype is paddle.bfloat16:
        raise TypeError("numpy: NumPy has no bfloat16; use float().numpy()")
    if x.is_cuda:
        raise TypeError("numpy: the tensor is on a GPU; use cpu().numpy()")
    return array_sharing(x)
