"""NumPy's dtypes and arrays as the core's. This imports NumPy, so import it only when needed."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from sampan._bridge.dtype import DType, spelled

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


def _bytes_of(dense: Any) -> memoryview:
    return memoryview(dense.reshape(-1).view(np.uint8))


def empty(shape: Sequence[int], dtype: DType) -> tuple[Any, memoryview]:
    """A new array, and the bytes through which to fill it."""
    array = np.empty(shape, numpy_dtype(dtype))
    return array, _bytes_of(array)


def contents(array: Any, dtype: DType | None = None) -> tuple[memoryview, DType, Sequence[int]]:
    """The bytes, dtype and shape of an array. `dtype` is what its tensor will be cast to."""
    array = np.asarray(array)
    # NumPy has to cast from what Sampan lacks: wider unsigned and float dtypes, and the objects
    # that a pandas table of bools and numbers gives.
    if dtype is not None and dtype is not DType.bfloat16 and array.dtype.kind in "ufO":
        array = array.astype(dtype.value, copy=False)
    found = dtype_of(array)
    dense = np.asarray(array, numpy_dtype(found), order="C")
    return _bytes_of(dense != 0 if found is DType.bool else dense), found, dense.shape


def scalar_or_dtype(value: object) -> object:
    """The number or the dtype's name that one of NumPy's objects stands for, if any."""
    if isinstance(value, np.generic):
        number = _NUMBERS.get(value.dtype.kind)
        return number and number(value)
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return spelled(name_of(np.dtype(value)))
    return None
