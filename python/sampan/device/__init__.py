"""The CPU and the GPUs. Calling the module names a device."""

import sys

from sampan._bridge.place import (
    Device,
    Place,
    device_named,
    gpu_named,
    has_cuda,
    place_named,
    resolved,
)
from sampan._generated import ops
from sampan._modules.namespace import Namespace, make_namespace
from sampan._tensor import Tensor

__all__ = [
    "device_count",
    "get_cudnn_version",
    "get_default_device",
    "get_device",
    "is_compiled_with_cinn",
    "is_compiled_with_cuda",
    "is_compiled_with_custom_device",
    "is_compiled_with_distribute",
    "is_compiled_with_ipu",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
    "set_default_device",
    "set_device",
    "synchronize",
]


def get_device(input: Tensor | None = None) -> str | int:
    """The name of the default device, or the number of a tensor's."""
    return ops.place_name() if input is None else input.get_device()


def get_default_device() -> Device:
    return Device(device_named(ops.place_name()))


def set_device(device: object) -> Place:
    """Chooses the default device, and returns the place that tensors will have."""
    ops.set_default_place(resolved(device))
    return place_named(ops.place_name())


set_default_device = set_device


def device_count() -> int:
    """The number of GPUs."""
    return ops.device_count()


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
    return has_cuda()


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
