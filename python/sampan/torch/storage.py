"""The memory under tensors, as far as the safetensors package uses it."""

import os
from typing import Any

from sampan._bridge.dtype import DType
from sampan._files.mmap_storage import MmapStorage
from sampan._generated import ops
from sampan.torch import _types
from sampan.torch._lifting import METHODS, unwrap, wrap
from sampan.torch._tensor import Tensor, from_numpy

__all__ = ["UntypedStorage", "frombuffer"]


def frombuffer(
    buffer: Any,
    *,
    dtype: _types.dtype,
    count: int = -1,
    offset: int = 0,
    requires_grad: bool = False,
) -> Any:
    """A 1-D tensor that shares the memory of `buffer`, from the byte at `offset`."""
    import numpy as np

    # NumPy has no bfloat16.
    array = np.frombuffer(buffer, "int16" if dtype == "bfloat16" else dtype[:], count, offset)
    return from_numpy(array).view(dtype).requires_grad_(requires_grad)


class _Bytes(Tensor):
    """The package views bytes as bools, which a tensor refuses: kernels need each to be 0 or 1."""

    def view(self, *form: Any, **named: Any) -> Any:
        is_bool = "bool" in (*form, named.get("dtype"))
        return METHODS["bool"](self) if is_bool else METHODS["view"](self, *form, **named)


class _FileStorage:
    """Its slices are read, so they outlast any change to the file."""

    def __init__(self, filename: str | os.PathLike[str], nbytes: int) -> None:
        self._file, self._nbytes = MmapStorage(filename, nbytes), nbytes

    def untyped(self) -> "_FileStorage":
        return self

    def __getitem__(self, part: slice) -> Any:
        data = wrap(self._file.get_slice(DType.uint8, *part.indices(self._nbytes)))
        data.__class__ = _Bytes
        return data


class UntypedStorage:
    """The block of memory that a tensor is a view of."""

    def __init__(self, tensor: Tensor) -> None:
        if not isinstance(tensor, Tensor):
            raise NotImplementedError("UntypedStorage: get one from a tensor's untyped_storage()")
        self._tensor = ops.detach(unwrap(tensor))

    @staticmethod
    def from_file(filename: str, shared: bool = False, nbytes: int = 0) -> _FileStorage:
        if shared:
            raise NotImplementedError("from_file: a file is only read, so it cannot be shared")
        return _FileStorage(filename, nbytes)

    def data_ptr(self) -> int:
        return ops.data_ptr(self._tensor) - self._tensor.offset

    def nbytes(self) -> int:
        return ops.storage_bytes(self._tensor)

    size = __len__ = nbytes
