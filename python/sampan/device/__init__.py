"""The devices of this build: the CPU alone. Calling the module names a device."""

import sys

from sampan._namespace import Namespace, make_namespace
from sampan._place import CPUPlace, Device, check_place
from sampan._tensor import Tensor

__all__ = [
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
]


def get_device(input: Tensor | None = None) -> str | int:
    """The name of the default device, or the number of a tensor's."""
    return "cpu" if input is None else input.get_device()


def get_default_device() -> Device:
    return Device("cpu")


def set_device(device: object) -> CPUPlace:
    """Chooses the default device, and returns the place that tensors will have."""
    check_place(device)
    return CPUPlace()


set_default_device = set_device


def device_count() -> int:
    """The number of GPUs."""
    return 0


def synchronize(device: object = None) -> None:
    """Waits for the work that was started. An op on the CPU is done when it returns."""
    check_place(f"gpu:{device}" if isinstance(device, int) else device)


def get_cudnn_version() -> None:
    """None, as in any build without cuDNN."""


def is_compiled_with_cuda() -> bool:
    return False


is_compiled_with_cinn = is_compiled_with_distribute = is_compiled_with_cuda
is_compiled_with_ipu = is_compiled_with_rocm = is_compiled_with_xpu = is_compiled_with_cuda


def is_compiled_with_custom_device(device_type: str) -> bool:
    return False


class _Callable(Namespace):
    _lazy = ("cuda",)
    __call__ = staticmethod(Device)


make_namespace(sys.modules[__name__], _Callable)
