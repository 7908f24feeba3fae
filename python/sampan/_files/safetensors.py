"""The core's safetensors, between Python's bytes and dicts."""

from collections.abc import Mapping
from typing import Any

from sampan._data import from_data, is_numpy
from sampan._files.arrays import from_bytes, to_bytes
from sampan._generated import ops
from sampan._place import moved
from sampan._tensor import Tensor


def serialize(state: object) -> bytearray:
    if not isinstance(state, Mapping):
        raise TypeError(f"save: safetensors holds a dict of tensors, got {type(state).__name__}")
    for name, value in state.items():
        if not isinstance(name, str) or not (isinstance(value, Tensor) or is_numpy(value)):
            raise TypeError(
                f"save: safetensors holds only tensors under names, got {type(value).__name__} "
                f"under {name!r}; a .pdparams or .pdopt file holds other data too"
            )
    entries = [(name, from_data(x, None) if is_numpy(x) else x) for name, x in state.items()]
    return to_bytes(ops.serialize(entries, []))


def deserialize(data: bytes, as_numpy: bool) -> dict[str, Any]:
    entries, _ = ops.deserialize(from_bytes(data))
    return {name: x.numpy() if as_numpy else moved(x) for name, x in entries}
