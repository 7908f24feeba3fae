"""The blocks in which ops are cast."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING

from sampan._bridge.dtype import DType
from sampan._bridge.place import resolved
from sampan._functions.autocast import Casting, casting_as, current
from sampan._generated import ops
from sampan._tensor.data import as_dtype
from sampan.amp._lists import letters

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike


def as_half(op: str, dtype: DTypeLike) -> DType:
    half = as_dtype(dtype.lower() if isinstance(dtype, str) else dtype)
    if half not in (DType.float16, DType.bfloat16):
        raise ValueError(f"{op}: dtype must be float16 or bfloat16, got {dtype!r}")
    return half


def _names(kernels: Collection[str] | None) -> frozenset[str]:
    if isinstance(kernels, str):
        raise TypeError(f"auto_cast: a custom list holds names, as in [{kernels!r}]")
    return frozenset(kernels or ())


@contextmanager
def auto_cast(
    enable: bool = True,
    custom_white_list: Collection[str] | None = None,
    custom_black_list: Collection[str] | None = None,
    level: str = "O1",
    dtype: DTypeLike = "float16",
    use_promote: bool = True,
) -> Iterator[None]:
    """A block in which the white list's ops run in `dtype`, and the black list's in float32.

    Any other op runs in float32 if one of its inputs has that. In "OD" it always does, and in "O2"
    without `use_promote` it never does. "O2" has a short black list, and "O0" casts nothing.
    """
    if (level := level.upper()) not in ("O0", "OD", "O1", "O2"):
        raise ValueError(f"auto_cast: level must be O0, OD, O1 or O2, got {level!r}")
    casting = None
    if enable and level != "O0":
        lists = _names(custom_white_list), _names(custom_black_list)
        casting = Casting(as_half("auto_cast", dtype), letters(level, *lists, use_promote))
    with casting_as((casting, casting)):
        yield


def autocast(
    device_type: str | None = None,
    dtype: DTypeLike = "float16",
    enabled: bool = True,
    cache_enabled: bool = True,
) -> AbstractContextManager[None]:
    """`auto_cast` with PyTorch's arguments. As in Paddle, it holds on every device."""
    _is_gpu(device_type)
    return auto_cast(enabled, dtype=dtype)


def _is_gpu(device: object) -> bool:
    return (ops.place_name() if device is None else resolved(device)) != "cpu"


def is_autocast_enabled(device_type: str | None = None) -> bool:
    return current()[_is_gpu(device_type)] is not None


def get_autocast_dtype(device_type: str | None = None) -> DType:
    """That of the running block, or else the device's usual one."""
    on_gpus = device_type in ("gpu", "cuda") or _is_gpu(device_type)
    if casting := current()[on_gpus]:
        return casting.dtype
    return DType.float16 if on_gpus else DType.bfloat16


def get_autocast_cpu_dtype() -> DType:
    return get_autocast_dtype("cpu")


def get_autocast_gpu_dtype() -> DType:
    return get_autocast_dtype("gpu")


def is_float16_supported(device: object = None) -> bool:
    """Whether 16 bits can be quicker there. A CPU gives the right results too, in more time."""
    return _is_gpu(device)


is_bfloat16_supported = is_float16_supported
