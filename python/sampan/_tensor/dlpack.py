"""DLPack, over native/python/dlpack.cpp. In Pyodide, each library has a memory of its own."""

from __future__ import annotations

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from sampan._bridge.arrays import is_array
from sampan._bridge.dtype import DType
from sampan._bridge.wire import Handle
from sampan._generated import ops
from sampan._tensor.borrowing import borrow

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor

#: DLPack's number for each kind of element.
_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5, "bool": 6}


def _code_and_bits(dtype: DType) -> tuple[int, int]:
    kind = dtype.value.rstrip("0123456789")
    return _CODES[kind], int(dtype.value.removeprefix(kind) or 8)


_DTYPES = {_code_and_bits(dtype): dtype for dtype in DType}


def _native() -> Any:
    if sys.platform == "emscripten":
        raise BufferError(
            "DLPack needs native Python; in the browser, use numpy() and from_numpy()"
        )
    return import_module("sampan._native")


def export(
    x: Tensor,
    stream: object = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> Any:
    """A capsule that shares the elements of `x`, and keeps them alive."""
    if not x.place.is_cpu_place():
        raise BufferError("__dlpack__: only a tensor on the CPU can be lent; call cpu() first")
    if stream is not None or dl_device not in (None, x.__dlpack_device__()):
        raise BufferError("__dlpack__: the tensor is on the CPU, which has no streams")
    if not ops.stop_gradient(x):
        raise BufferError("__dlpack__: the tensor needs a gradient; detach it first")
    # PyTorch ends the process when it meets a negative stride.
    if not copy and any(stride < 0 for stride in ops.strides(x)):
        raise BufferError("__dlpack__: a view that runs backwards cannot be lent; clone it first")
    kept = ops.clone(x) if copy else ops.detach(x)
    read_only = ops.is_read_only(kept)
    if read_only and (max_version is None or max_version < (1, 0)):
        raise BufferError("__dlpack__: only DLPack 1.0 and later can lend a read-only tensor")
    described = (ops.shape_of(kept), kept.strides, *_code_and_bits(kept.dtype), read_only)
    return _native().lend(ops.data_ptr(kept), *described, kept).__dlpack__(max_version=max_version)


def _capsule_of(source: Any) -> Any:
    if type(source).__name__ == "PyCapsule":
        return source
    if not hasattr(source, "__dlpack__"):
        raise TypeError(f"from_dlpack: a {type(source).__name__} has no __dlpack__ method")
    try:
        return source.__dlpack__(max_version=(1, 0))
    except TypeError:  # A library from before DLPack 1.0.
        return source.__dlpack__()


def _is_plain_array(source: Any) -> bool:
    """NumPy's arrays need no capsule. To DLPack, though, uint16 does not stand for bfloat16."""
    return is_array(source) and source.dtype.name != "uint16"


def _shared(source: Any) -> Tensor:
    if isinstance(source, Handle):
        return ops.detach(cast(Any, source))
    if _is_plain_array(source):
        from sampan._tensor.sharing import tensor_sharing

        return tensor_sharing(source)
    capsule = _capsule_of(source)
    address, shape, strides, code, bits, read_only, owner = _native().receive(capsule)
    if (code, bits) not in _DTYPES:
        raise BufferError(f"from_dlpack: no dtype matches DLPack's kind {code} of {bits} bits")
    return borrow(address, shape, strides, _DTYPES[code, bits], read_only, owner)


def receive(source: Any, copy: bool | None) -> Tensor:
    """A tensor with the elements of `source`, which it shares unless `copy` is set."""
    if copy and _is_plain_array(source):
        return ops.to_tensor(source)
    try:
        shared = _shared(source)
    except ValueError as error:
        raise BufferError(f"from_dlpack: {str(error).removeprefix('from_numpy: ')}") from None
    return ops.to_tensor(shared) if copy else shared
