"""The blocks in which ops are cast."""

import warnings
from contextlib import ContextDecorator
from copy import copy
from typing import Any

from sampan._bridge.dtype import DType
from sampan._functions.autocast import Casting, Castings, current, exchange
from sampan._generated import ops
from sampan._tensor.data import as_dtype
from sampan.torch._types import DTYPES
from sampan.torch.amp._lists import letters

_DEVICES = ("cpu", "cuda")


def is_autocast_available(device_type: str) -> bool:
    return device_type in _DEVICES


def _is_gpu(device_type: str) -> bool:
    if not isinstance(device_type, str):
        raise ValueError(f"autocast: device_type must be a string, got {device_type!r}")
    if (kind := device_type.partition(":")[0]) not in _DEVICES:
        raise RuntimeError(f'autocast: device_type must be "cpu" or "cuda", got {device_type!r}')
    return kind == "cuda"


def can_run_on(name: str, device_type: str) -> bool:
    """Warns if not, so that a program for a GPU goes on in float32 where there is none."""
    if _is_gpu(device_type) and ops.device_count() == 0:
        warnings.warn(f"{name}: there is no GPU, so this is not enabled", stacklevel=3)
        return False
    return True


def is_autocast_enabled(device_type: str = "cuda") -> bool:
    return current()[_is_gpu(device_type)] is not None


def get_autocast_dtype(device_type: str) -> Any:
    """That of the running block, or else the device's usual one."""
    on_gpus = _is_gpu(device_type)
    casting = current()[on_gpus]
    return DTYPES[casting.dtype.value if casting else "float16" if on_gpus else "bfloat16"]


class autocast(ContextDecorator):
    """A block in which products run in `dtype` on one kind of device, and losses in float32.

    `cache_enabled` lets PyTorch reuse the cast of a weight. Sampan casts it at each use.
    """

    def __init__(
        self,
        device_type: str,
        dtype: Any = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        self._on_gpus, self._casting = _is_gpu(device_type), None
        self._before: list[Castings] = []
        half = as_dtype(get_autocast_dtype(device_type) if dtype is None else dtype)
        if not (enabled and can_run_on("autocast", device_type)):
            return
        if half in (DType.float16, DType.bfloat16):
            self._casting = Casting(half, letters(self._on_gpus))
        else:
            warnings.warn(
                f"autocast: {half.value} has no 16 bits, so nothing is cast", stacklevel=2
            )

    def _recreate_cm(self) -> "autocast":
        """Each call of a decorated function gets its own, since threads may share the function."""
        twin = copy(self)
        twin._before = []
        return twin

    def __enter__(self) -> "autocast":
        cpu, gpus = current()
        wanted = (cpu, self._casting) if self._on_gpus else (self._casting, gpus)
        self._before.append(exchange(wanted))
        return self

    def __exit__(self, *_: object) -> None:
        exchange(self._before.pop())
