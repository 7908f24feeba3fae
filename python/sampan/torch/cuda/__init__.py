"""The GPUs. A `device` is a name, a number, or None for this process's own GPU."""

from sampan._bridge.place import gpu_named, making_on, place_named
from sampan._functions.random import Generator
from sampan._generated import ops
from sampan.device._streams import Event
from sampan.device.cuda import (
    device_count,
    empty_cache,
    is_available,
    memory_allocated,
    memory_reserved,
    synchronize,
)

_lazy = ("amp",)
__all__ = [
    "Event",
    "current_device",
    "device",
    "device_count",
    "empty_cache",
    "is_available",
    "is_bf16_supported",
    "is_initialized",
    "manual_seed",
    "manual_seed_all",
    "memory_allocated",
    "memory_reserved",
    "set_device",
    "synchronize",
]

is_initialized = is_available


def is_bf16_supported(including_emulation: bool = True) -> bool:
    """Every GPU has bfloat16 tensors. One from before 2020 multiplies them in float32."""
    return is_available() if including_emulation else ops.gpu_has_bfloat16()


def _number(device: object) -> int:
    with making_on(gpu_named(device)):
        return place_named(ops.place_name()).gpu_device_id()


def current_device() -> int:
    """The number of the GPU that "cuda" stands for."""
    if not is_available():
        raise RuntimeError("cuda.current_device: there is no GPU; ask cuda.is_available() first")
    return _number(None)


def set_device(device: object) -> None:
    """A process keeps its own GPU, so this accepts only that one, or a negative number for none."""
    is_none = device is None or (isinstance(device, int) and device < 0)
    if not is_none and _number(device) != _number(None):
        raise NotImplementedError(
            f'cuda.set_device: "cuda" always means GPU {_number(None)}; '
            f'give tensors the device "cuda:{_number(device)}"'
        )


class device:
    """`set_device` as a `with` block."""

    def __init__(self, device: object) -> None:
        self._device = device

    def __enter__(self) -> None:
        set_device(self._device)

    def __exit__(self, *_: object) -> None:
        pass


def manual_seed_all(seed: int) -> None:
    """Restarts the random numbers of the GPUs, and leaves those of the CPU as they are."""
    if is_available():
        on_cpu = Generator("cpu")
        state = on_cpu.get_state()
        ops.seed(int(seed))
        on_cpu.set_state(state)


manual_seed = manual_seed_all
