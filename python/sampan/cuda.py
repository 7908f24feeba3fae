"""The functions of `paddle.device`, under the names that PyTorch gives them."""

from sampan._bridge.place import gpu_named, has_gpu_backend, place_named
from sampan._functions import typed_tensors
from sampan._functions.typed_tensors import *  # noqa: F403
from sampan._generated import ops
from sampan.device import device, get_rng_state, is_bf16_supported, manual_seed, set_rng_state
from sampan.device._streams import Event, Stream, StreamContext, current_stream, set_stream
from sampan.device.cuda import (
    device_count,
    empty_cache,
    is_available,
    memory_allocated,
    memory_reserved,
    synchronize,
)

__all__ = [
    "Event",
    "Stream",
    "StreamContext",
    "current_device",
    "current_stream",
    "device",
    "device_count",
    "empty_cache",
    "get_rng_state",
    "is_available",
    "is_bf16_supported",
    "is_initialized",
    "manual_seed",
    "manual_seed_all",
    "memory_allocated",
    "memory_reserved",
    "set_device",
    "set_rng_state",
    "set_stream",
    "stream",
    "synchronize",
]
__all__ += typed_tensors.__all__

stream = StreamContext
manual_seed_all = manual_seed


def is_initialized() -> bool:
    """Whether this build has CUDA, which starts by itself, or WebGPU is on."""
    return has_gpu_backend()


def current_device() -> int:
    """The number of the default GPU, or 0."""
    return place_named(ops.place_name()).gpu_device_id()


def set_device(device: object) -> None:
    """Chooses the default device, where a number is that of a GPU."""
    ops.set_default_place(gpu_named(device))
