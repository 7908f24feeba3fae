"""Settings that a program makes once, before it computes."""

from collections.abc import Callable
from typing import Any

from sampan._bridge.place import device_named, set_default
from sampan._functions.flags import get_flags, set_flags
from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan.torch import _types

__all__ = [
    "are_deterministic_algorithms_enabled",
    "get_default_device",
    "get_float32_matmul_precision",
    "inference_mode",
    "is_deterministic_algorithms_warn_only_enabled",
    "set_default_device",
    "set_float32_matmul_precision",
    "use_deterministic_algorithms",
]

_TF32 = "FLAGS_cublas_allow_tf32"
_PRECISIONS = ("highest", "high", "medium")
_settings: dict[str, Any] = {"deterministic": False, "warn_only": False, "precision": "highest"}


def get_default_device() -> _types.device:
    return _types.device(device_named(ops.place_name()))


def set_default_device(device: object) -> None:
    """Chooses where new tensors are made. None is the CPU, and a number is that of a GPU."""
    name = f"cuda:{device}" if isinstance(device, int) else device or "cpu"
    set_default(name)


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Results repeat either way."""
    if not isinstance(mode, bool):
        raise TypeError(f"use_deterministic_algorithms: mode must be a bool, got {mode!r}")
    _settings.update(deterministic=mode, warn_only=warn_only)


def are_deterministic_algorithms_enabled() -> bool:
    return bool(_settings["deterministic"])


def is_deterministic_algorithms_warn_only_enabled() -> bool:
    return bool(_settings["warn_only"])


def set_float32_matmul_precision(precision: str) -> None:
    """Sets the least precision that products may have. Below "highest", a GPU uses TF32."""
    if precision not in _PRECISIONS:
        raise ValueError(f"precision must be one of {_PRECISIONS}, got {precision!r}")
    _settings["precision"] = precision
    set_flags({_TF32: precision != "highest"})


def get_float32_matmul_precision() -> str:
    if not get_flags(_TF32)[_TF32]:
        return "highest"
    return "medium" if _settings["precision"] == "medium" else "high"


def inference_mode(mode: bool | Callable[..., Any] = True) -> Any:
    """Stops recording gradients as `no_grad` does. Its results can still join a graph later."""
    return GradMode(False)(mode) if callable(mode) else GradMode(not mode)
