"""What programs ask of the GPUs. A `device` of None is this process's own."""

from sampan._bridge.place import gpu_named
from sampan._generated import ops
from sampan.device import device_count as device_count
from sampan.device._streams import Event, Stream, current_stream, stream_guard

__all__ = [
    "Event",
    "Stream",
    "current_stream",
    "device_count",
    "empty_cache",
    "is_available",
    "memory_allocated",
    "memory_reserved",
    "stream_guard",
    "synchronize",
]


def _named(device: object) -> str:
    return gpu_named(device) if device is not None or is_available() else "cpu"


def is_available() -> bool:
    return device_count() > 0


def synchronize(device: object = None) -> None:
    """Waits for the work that is queued on a GPU."""
    ops.synchronize(_named(device))


def memory_allocated(device: object = None) -> int:
    """The bytes of a GPU that tensors hold."""
    return ops.gpu_memory(_named(device))[0]


def memory_reserved(device: object = None) -> int:
    """The bytes of a GPU that Sampan holds, in tensors or for the next ones."""
    return ops.gpu_memory(_named(device))[1]


def empty_cache() -> None:
    """Gives back the memory of this process's GPU that no tensor holds."""
    ops.empty_cache(_named(None))
