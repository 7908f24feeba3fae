"""The core's safetensors, between Python's bytes and dicts."""

from collections.abc import Iterable, Mapping
from typing import Any

from sampan._bridge.arrays import is_numpy
from sampan._bridge.place import moved
from sampan._bridge.wire import from_bytes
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


def serialize(state: object, metadata: object) -> bytearray:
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
    return to_bytes(ops.serialize(entries, list(metadata.items())))


def deserialize(data: bytes, as_numpy: bool) -> TensorDict:
    entries, metadata = ops.deserialize(from_bytes(data))
    return TensorDict(
        ((name, x.numpy() if as_numpy else moved(x)) for name, x in entries), metadata
    )
