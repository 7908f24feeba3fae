"""What the safetensors package reads a file through."""

import io
import os
import weakref
from threading import Lock
from typing import Any

from sampan._bridge.dtype import DType
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.data import as_dtype
from sampan._tensor.typing import DTypeLike


def elements_of(data: Tensor, dtype: DTypeLike) -> Tensor:
    """A 1-D tensor of `dtype` over the bytes in `data`, which nothing else may use."""
    if as_dtype(dtype) is DType.bool:
        return ops.decode_stored(data, "BOOL", data.shape)
    return ops.view_dtype(data, as_dtype(dtype))


class _Bytes(Tensor):
    """The package views bytes as bools, which a tensor refuses: kernels need each to be 0 or 1."""

    def view(self, *form: Any, **named: Any) -> Any:
        return self.astype(DType.bool) if form == (DType.bool,) else super().view(*form, **named)


class MmapStorage:
    """The first `nbytes` of a file. Its slices are read, so they outlast any change to the file."""

    def __init__(self, filename: str | os.PathLike[str], nbytes: int) -> None:
        self._file, self._nbytes, self._lock = io.FileIO(filename), nbytes, Lock()
        weakref.finalize(self, self._file.close)
        if not 0 <= nbytes <= (size := self._file.seek(0, io.SEEK_END)):
            raise ValueError(f"MmapStorage: {filename} has {size} bytes, and nbytes is {nbytes}")

    def get_slice(self, dtype: DTypeLike, start: int, stop: int, step: int = 1) -> Tensor:
        """The elements from `start` to `stop`, where the file is an array of `dtype`."""
        width = ops.uninitialized([0], as_dtype(dtype)).itemsize
        if not 0 <= start <= stop <= self._nbytes // width or step < 1:
            raise ValueError(f"get_slice: {start}:{stop}:{step} is not within {self._nbytes} bytes")
        stream = Stream.of_file(self._file, start * width, (stop - start) * width)
        with self._lock:
            elements = ops.contiguous(elements_of(stream.to_tensor(), dtype)[::step])
        if elements.dtype is DType.uint8:
            elements.__class__ = _Bytes
        return elements
