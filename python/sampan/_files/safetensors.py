"""The core's safetensors, between Python's files and dicts."""

import io
from collections.abc import Iterable, Mapping
from typing import IO, Any

from sampan._bridge.arrays import is_numpy
from sampan._bridge.place import moved
from sampan._files.stream import Stream
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan._tensor.base import to_bytes
from sampan._tensor.data import from_data


class TensorDict(dict[str, Any]):
    """The tensors of a safetensors file. Its `metadata` is saved with it again."""

    def __init__(self, entries: Iterable[Any] = (), metadata: Iterable[Any] = ()) -> None:
        super().__init__(entries)
        self.metadata: dict[str, str] = dict(metadata)

    def copy(self) -> "TensorDict":
        return TensorDict(self.items(), self.metadata.items())


def write(state: object, metadata: object, file: IO[bytes]) -> None:
    if not isinstance(state, Mapping):
        raise TypeError(f"save: safetensors holds a dict of tensors, got {type(state).__name__}")
    for name, value in state.items():
        if not isinstance(name, str) or not (isinstance(value, Tensor) or is_numpy(value)):
            raise TypeError(
                f"save: safetensors holds only tensors under names, got {type(value).__name__} "
                f"under {name!r}; a .pdparams or .pdopt file holds other data too"
            )
    if metadata is None:
        metadata = state.metadata if isinstance(state, TensorDict) else {}
    if not isinstance(metadata, Mapping) or not all(
        isinstance(text, str) for entry in metadata.items() for text in entry
    ):
        raise TypeError(f"save: metadata must be a dict of text under names, got {metadata!r}")
    entries = [(name, from_data(x, None) if is_numpy(x) else x) for name, x in state.items()]
    pieces, _ = ops.safetensors_pieces(entries, list(metadata.items()))
    for piece in pieces:
        file.write(to_bytes(piece))


def read(file: IO[bytes], as_numpy: bool) -> TensorDict:
    start = file.tell()
    file_size = file.seek(0, io.SEEK_END) - start

    def bytes_at(at: int, size: int) -> Tensor:
        return Stream.of_file(file, start + at, size).to_tensor()

    at = ops.safetensors_head_size(bytes_at(0, min(file_size, 64)), file_size)
    contents, metadata = ops.safetensors_contents(bytes_at(0, at), file_size)
    state = TensorDict(metadata=metadata)
    for name, stored_type, shape, size in contents:
        tensor = ops.decode_stored(bytes_at(at, size), stored_type, shape)
        state[name] = tensor.numpy() if as_numpy else moved(tensor)
        at += size
    return state
