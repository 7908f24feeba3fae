"""Exchange with real NumPy. Importing this imports NumPy, so it waits until that is needed."""

import sys
from typing import Any

import numpy as np

from sampan._dtype import DType, spelled
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._transport import transport

_NUMBERS: dict[str, type] = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


def _name_of(dtype: Any) -> str:
    """C's `long` is NumPy's default integer, and counts as int64 even where it has 32 bits."""
    return "int64" if dtype.char == "l" and sys.platform == "emscripten" else str(dtype.name)


def _bytes_of(array: Any) -> memoryview:
    return memoryview(array.reshape(-1).view(np.uint8))


def from_array(array: Any, dtype: DType | None = None) -> Tensor:
    """A tensor on the CPU with a copy of the elements. `dtype` is what it will be cast to."""
    array = np.asarray(array)
    # Sampan lacks NumPy's wider unsigned and float dtypes, so NumPy has to cast from those.
    if dtype is not None and dtype is not DType.bfloat16 and array.dtype.kind in "uf":
        array = array.astype(dtype.value, copy=False)
    # NumPy has no bfloat16, so Paddle keeps its bits in uint16.
    name = "bfloat16" if array.dtype.name == "uint16" else _name_of(array.dtype)
    if name not in DType.__members__:
        raise ValueError(f"to_tensor: no dtype matches an array of {array.dtype}; cast it first")
    dense = np.asarray(array, "uint16" if name == "bfloat16" else name, order="C")
    tensor = ops.uninitialized(dense.shape, name)
    transport.write(tensor._handle, _bytes_of(dense != 0 if name == "bool" else dense))
    return tensor


def to_array(tensor: Tensor) -> Any:
    """An array with a copy of the tensor's elements."""
    dtype = tensor.dtype
    array = np.empty(tensor.shape, "uint16" if dtype is DType.bfloat16 else dtype.value)
    dense = tensor.detach().cpu().contiguous()
    transport.read(dense._handle, _bytes_of(array))
    return array


def argument(value: object) -> object:
    """The tensor, number or dtype name for one of NumPy's objects, and None for anything else."""
    if isinstance(value, np.ndarray):
        return from_array(value)
    if isinstance(value, np.generic):
        number = _NUMBERS.get(value.dtype.kind)
        return number and number(value)
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return spelled(_name_of(np.dtype(value)))
    return None
