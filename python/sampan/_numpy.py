"""Exchange with real NumPy. Importing this imports NumPy, so it waits until that is needed."""

import sys
from typing import Any

import numpy as np

from sampan._dtype import DType, spelled
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._transport import transport

_NUMBERS: dict[str, type] = {"b": bool, "i": int, "u": int, "f": float, "c": complex}


def _is_narrow_default(dtype: Any) -> bool:
    """C's `long` is NumPy's default integer, and counts as int64 even where it has 32 bits."""
    return bool(dtype.char == "l" and dtype.isnative and sys.platform == "emscripten")


def name_of(dtype: Any) -> str:
    return "int64" if _is_narrow_default(dtype) else str(dtype.name)


def dtype_of(array: Any, op: str = "to_tensor") -> DType:
    # NumPy has no bfloat16, so Paddle keeps its bits in uint16.
    name = "bfloat16" if array.dtype.name == "uint16" else name_of(array.dtype)
    if name not in DType.__members__:
        raise ValueError(f"{op}: no dtype matches an array of {array.dtype}; cast it first")
    return DType[name]


def numpy_dtype(dtype: DType) -> Any:
    return np.dtype("uint16" if dtype is DType.bfloat16 else dtype.value)


def as_stored(array: Any) -> Any:
    """`array` with the dtype that it would have on a 64-bit machine, for writing to a file."""
    return array.astype(np.int64) if _is_narrow_default(array.dtype) else array


def stored_dtype(dtype: Any) -> Any:
    """What a file means by `dtype`. NumPy takes its "i4" for the default integer, if that fits."""
    return np.dtype(np.intc) if _is_narrow_default(dtype) else dtype


def _bytes_of(array: Any) -> memoryview:
    return memoryview(array.reshape(-1).view(np.uint8))


def from_array(array: Any, dtype: DType | None = None) -> Tensor:
    """A tensor on the CPU with a copy of the elements. `dtype` is what it will be cast to."""
    array = np.asarray(array)
    # Sampan lacks NumPy's wider unsigned and float dtypes, so NumPy has to cast from those.
    if dtype is not None and dtype is not DType.bfloat16 and array.dtype.kind in "uf":
        array = array.astype(dtype.value, copy=False)
    found = dtype_of(array)
    dense = np.asarray(array, numpy_dtype(found), order="C")
    tensor = ops.uninitialized(dense.shape, found)
    transport.write(tensor._handle, _bytes_of(dense != 0 if found is DType.bool else dense))
    return tensor


def to_array(tensor: Tensor) -> Any:
    """An array with a copy of the tensor's elements."""
    array = np.empty(tensor.shape, numpy_dtype(tensor.dtype))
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
        return spelled(name_of(np.dtype(value)))
    return None
