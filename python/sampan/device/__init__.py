"""The CPU and the GPUs. Calling the module names a device."""

import sys
from contextlib import AbstractContextManager

from sampan._bridge.place import (
    Device,
    Place,
    device_named,
    gpu_named,
    has_cuda,
    has_gpu_backend,
    making_on,
    place_named,
    set_default,
)
from sampan._functions import typed_tensors
from sampan._functions.random import Generator
from sampan._functions.typed_tensors import *  # noqa: F403
from sampan._generated import ops
from sampan._modules.namespace import Namespace, make_namespace
from sampan._tensor import Tensor

_STREAMS = (
    *("Event", "Stream", "StreamContext", "current_stream"),
    *("is_current_stream_capturing", "set_stream", "stream_guard"),
)
_GPUS = ("empty_cache", "is_available", "memory_allocated", "memory_reserved")
_lazy_names = dict.fromkeys(_STREAMS, "_streams") | dict.fromkeys(_GPUS, "cuda")

__all__ = [
    *_lazy_names,
    *typed_tensors.__all__,
    "device",
    "device_count",
    "device_guard",
    "get_all_custom_device_type",
    "get_all_device_type",
    "get_available_custom_device",
    "get_available_device",
    "get_cudnn_version",
    "get_default_device",
    "get_device",
    "get_rng_state",
    "is_bf16_supported",
    "is_compiled_with_cinn",
    "is_compiled_with_cuda",
    "is_compiled_with_custom_device",
    "is_compiled_with_distribute",
    "is_compiled_with_ipu",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
    "manual_seed",
    "set_default_device",
    "set_device",
    "set_rng_state",
    "synchronize",
]


def get_device(input: Tensor | None = None) -> str | int:
    """The name of the default device, or the number of a tensor's."""
    return ops.place_name() if input is None else input.get_device()


def get_default_device() -> Device:
    return Device(device_named(ops.place_name()))


def set_device(device: object) -> Place:
    """Chooses the default device, and returns the place that tensors will have."""
    set_default(device)
    return place_named(ops.place_name())


set_default_device = set_device


def device_guard(device: object) -> AbstractContextManager[None]:
    """A block in which this thread has another default device. A number is that of a GPU."""
    return making_on(gpu_named(device))


device = device_guard


def device_count() -> int:
    """The number of GPUs."""
    return ops.device_count()


def get_available_device() -> list[str]:
    """The names of the devices other than the CPU."""
    return [f"gpu:{i}" for i in range(device_count())]


def get_all_device_type() -> list[str]:
    return ["gpu"] if device_count() else []


def get_available_custom_device() -> list[str]:
    """The devices that Paddle's plug-ins add. Sampan loads none."""
    return []


get_all_custom_device_type = get_available_custom_device


def is_bf16_supported(including_emulation: bool = True) -> bool:
    """Every device has bfloat16 tensors. Only a GPU from 2020 on multiplies them as they are."""
    return including_emulation or ops.gpu_has_bfloat16()


def manual_seed(seed: int) -> None:
    """Restarts the random numbers of every device."""
    Generator().manual_seed(seed)


def get_rng_state(device: object = None) -> Tensor:
    """Where the random numbers of a device stand, or those of the default one."""
    return _generator(device).get_state()


def set_rng_state(new_state: Tensor, device: object = None) -> None:
    _generator(device).set_state(new_state)


def _generator(device: object) -> Generator:
    return Generator(None if device is None else gpu_named(device))


def synchronize(device: object = None) -> None:
    """Waits for the work that was queued on a GPU. An op on the CPU is done when it returns."""
    ops.synchronize(None if device is None else gpu_named(device))


def get_cudnn_version() -> int | None:
    """A number such as 92000 for 9.20.0, or None in a build without CUDA."""
    if not has_cuda():
        return None
    major, minor, patch = map(int, ops.cuda_versions()[1].split("."))
    return major * 10000 + minor * 100 + patch


def is_compiled_with_cuda() -> bool:
    """Also true while WebGPU is on, since programs choose their device by this."""
    return has_gpu_backend()


def is_compiled_with_distribute() -> bool:
    return ops.has_mpi()


def is_compiled_with_cinn() -> bool:
    return False


is_compiled_with_ipu = is_compiled_with_rocm = is_compiled_with_xpu = is_compiled_with_cinn


def is_compiled_with_custom_device(device_type: str) -> bool:
    return False


class _Callable(Namespace):
    _lazy = ("cuda",)
    __call__ = staticmethod(Device)


make_namespace(sys.modules[__name__], _Callable)
