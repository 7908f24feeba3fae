"""Tensors and NumPy arrays with the same elements.

Natively they share memory. In Pyodide each library has a memory of its own, so the array is the
mirror of the tensor's storage: kernels fetch what they read from it, and send it what they write.
"""

from __future__ import annotations

import sys
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

import numpy as np

from sampan._bridge.dtype import DType
from sampan._bridge.numpy import dtype_of, numpy_dtype
from sampan._bridge.transport import transport
from sampan._bridge.wire import HostCallback
from sampan._generated import ops
from sampan._tensor.borrowing import borrow, check_bools, laid_over

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor

_HAS_ONE_MEMORY = sys.platform != "emscripten"
#: The bytes of each mirror by the address of its storage, which alone keeps the entry alive.
_mirrors: WeakValueDictionary[int, memoryview] = WeakValueDictionary()


def tensor_sharing(array: Any) -> Tensor:
    """A tensor over the elements of `array`. It is read-only if the array is."""
    array = np.asarray(array)
    dtype, width = dtype_of(array, "from_numpy"), array.itemsize
    address, read_only = array.__array_interface__["data"]
    steps = [step for size, step in zip(array.shape, array.strides, strict=True) if size > 1]
    if array.size > 0 and not array.dtype.isnative:
        raise _unshareable("its byte order is not this machine's")
    if array.size > 0 and (not array.flags.aligned or any(step % width for step in steps)):
        raise _unshareable("its elements are not aligned")
    strides = [step // width for step in array.strides]
    if _HAS_ONE_MEMORY:
        return borrow(address, array.shape, strides, dtype, read_only, array)

    def stretch(start: int, length: int) -> Tensor:
        flat = ops.uninitialized([length], dtype)
        data = _array_at(address + start * width, (length * width,), "u1", None, read_only, array)
        _set_mirror(flat, data, width)
        return flat

    if dtype is DType.bool:
        check_bools(array.view(np.uint8).max(initial=0))
    return laid_over(stretch, array.shape, strides, dtype)


def array_sharing(x: Tensor) -> Any:
    """An array over the elements of `x`, which is in main memory."""
    shape, dtype = tuple(ops.shape_of(x)), numpy_dtype(x.dtype)
    if 0 in shape:
        return np.empty(shape, dtype)
    if _HAS_ONE_MEMORY:
        strides = tuple(stride * x.itemsize for stride in x.strides)
        return _array_at(x.data_ptr(), shape, dtype, strides, ops.is_read_only(x), ops.detach(x))

    data = _mirror_of(x)
    if len(data) != ops.storage_bytes(x):
        if x.dtype is not DType.int64:
            raise BufferError("numpy: the tensor reads NumPy's default integers as another dtype")
        dtype = np.dtype(int)
    strides = tuple(stride * dtype.itemsize for stride in x.strides)
    return np.ndarray(shape, dtype, data, x.offset // x.itemsize * dtype.itemsize, strides)


def _unshareable(reason: str) -> ValueError:
    return ValueError(f"from_numpy: the array cannot be shared, as {reason}; to_tensor copies it")


def _array_at(
    address: int,
    shape: tuple[int, ...],
    dtype: Any,
    strides: tuple[int, ...] | None,
    read_only: bool,
    owner: object,
) -> Any:
    interface = {
        "version": 3,
        "data": (address, read_only),
        "shape": shape,
        "strides": strides,
        "typestr": np.dtype(dtype).str,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))


def _storage_address(x: Tensor) -> int:
    return x.data_ptr() - x.offset


def _set_mirror(x: Tensor, data: Any, width: int) -> None:
    """`data` has `width` bytes for each element: only 4 for NumPy's default integer."""
    view = _mirrors[_storage_address(x)] = memoryview(data)
    host_dtype = x.dtype if width == x.itemsize else DType.int32
    copy: Any = HostCallback(transport.mirror(view))
    ops.set_mirror(x, copy, host_dtype, view.readonly)


def _mirror_of(x: Tensor) -> Any:
    """The bytes that the storage of `x` follows, which it gets now if it has none."""
    if (view := _mirrors.get(_storage_address(x))) is not None:
        return view.obj
    whole = ops.as_strided(ops.detach(x), [ops.storage_bytes(x) // x.itemsize], [1])
    data: Any = np.empty(ops.storage_bytes(x), np.uint8)
    transport.read(whole._handle, memoryview(data)[: whole.size * x.itemsize])
    _set_mirror(x, data, x.itemsize)
    return data
