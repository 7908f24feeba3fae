"""`safetensors.paddle` on WebAssembly, over `paddle.save` and `paddle.load`."""

import io
import os

from sampan import _files
from sampan._bridge.place import making_on
from sampan._tensor import Tensor

_Tensors = dict[str, Tensor]


def save_file(
    tensors: _Tensors, filename: str | os.PathLike[str], metadata: dict[str, str] | None = None
) -> None:
    _files.save(tensors, filename, safetensors=True, metadata=metadata or {})


def save(tensors: _Tensors, metadata: dict[str, str] | None = None) -> bytes:
    _files.save(tensors, file := io.BytesIO(), safetensors=True, metadata=metadata or {})
    return file.getvalue()


def load_file(filename: str | os.PathLike[str], device: str = "cpu") -> _Tensors:
    with open(filename, "rb") as file, making_on(device):
        return dict(_files.load(file, safetensors=True))


def load(data: bytes, device: str = "cpu") -> _Tensors:
    with making_on(device):
        return dict(_files.load(io.BytesIO(data), safetensors=True))
