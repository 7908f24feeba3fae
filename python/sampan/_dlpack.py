"""DLPack, over native/python/dlpack.cpp. In Pyodide, each library has a memory of its own."""

import sys
from importlib import import_module
from typing import Any

from sampan._dtype import DType
from sampan._generated import ops
from sampan._protocols import AnyTensor
from sampan._tensor import Tensor

#: DLPack's number for each kind of element.
_CODES = {"int": 0, "uint": 1, "float": 2, "bfloat": 4, "complex": 5, "bool": 6}


def _code_and_bits(dtype: DType) -> tuple[int, int]:
    kind = dtype.value.rstrip("0123456789")
    return _CODES[kind], int(dtype.value.removeprefix(kind) or 8)


_DTYPES = {_code_and_bits(dtype): dtype for dtype in DType}


def _native() -> Any:
    if sys.platform == "emscripten":
        raise BufferError("DLPack needs native Python; in the browser, use numpy() and to_tensor()")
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
    is_backwards = any(stride < 0 for stride in ops.strides(x))
    if is_backwards and copy is False:
        raise BufferError("__dlpack__: a view that runs backwards has to be copied")
    kept = ops.clone(x) if copy or is_backwards else ops.detach(x)
    lent = _native().lend(
        ops.data_ptr(kept), ops.shape_of(kept), kept.strides, *_code_and_bits(kept.dtype), kept
    )
    return lent.__dlpack__(max_version=max_version)


def _allocate(shape: list[int], code: int, bits: int) -> Tensor:
    if (code, bits) not in _DTYPES:
        raise BufferError(f"from_dlpack: no dtype matches DLPack's kind {code} of {bits} bits")
    return ops.uninitialized(shape, _DTYPES[code, bits])


def receive(source: Any, copy: bool | None) -> Tensor:
    """A tensor that shares with one of Sampan's own, or a copy of another library's."""
    if isinstance(source, AnyTensor):
        return ops.to_tensor(source) if copy else ops.detach(source)
    if not hasattr(source, "__dlpack__") and type(source).__name__ != "PyCapsule":
        raise TypeError(f"from_dlpack: a {type(source).__name__} has no __dlpack__ method")
    if copy is False:
        raise BufferError("from_dlpack: Sampan copies another library's elements")
    tensor: Tensor = _native().receive(source, _allocate)
    return tensor
