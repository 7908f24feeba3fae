"""Paddle's global flags. Only those for TF32 change what Sampan computes."""

from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any

from sampan._generated import ops

Value = bool | int | float | str

#: These tune the memory, speed or logs of parts that Sampan does not have, and take any value.
_TUNING: dict[str, Value] = {
    "FLAGS_allocator_strategy": "auto_growth",
    "FLAGS_auto_growth_chunk_size_in_mb": 0,
    "FLAGS_eager_delete_scope": True,
    "FLAGS_eager_delete_tensor_gb": 0.0,
    "FLAGS_fast_eager_deletion_mode": True,
    "FLAGS_fraction_of_cpu_memory_to_use": 1.0,
    "FLAGS_fraction_of_cuda_pinned_memory_to_use": 0.5,
    "FLAGS_fraction_of_gpu_memory_to_use": 0.92,
    "FLAGS_gpu_allocator_retry_time": 10000,
    "FLAGS_initial_cpu_memory_in_mb": 500,
    "FLAGS_initial_gpu_memory_in_mb": 0,
    "FLAGS_memory_fraction_of_eager_deletion": 1.0,
    "FLAGS_reallocate_gpu_memory_in_mb": 0,
    "FLAGS_use_pinned_memory": True,
    "FLAGS_use_stream_safe_cuda_allocator": True,
    "FLAGS_use_system_allocator": False,
    "FLAGS_conv_workspace_size_limit": 512,
    "FLAGS_cudnn_batchnorm_spatial_persistent": False,
    "FLAGS_cudnn_exhaustive_search": False,
    "FLAGS_cudnn_exhaustive_search_times": -1,
    "FLAGS_max_inplace_grad_add": 0,
    "FLAGS_use_autotune": False,
    "FLAGS_use_mkldnn": False,
    "FLAGS_use_onednn": False,
    "FLAGS_call_stack_level": 1,
    "FLAGS_check_nan_inf_level": 0,
    "FLAGS_log_memory_stats": False,
    "FLAGS_print_ir": False,
}
#: Results repeat whatever these say.
_DETERMINISM: dict[str, Value] = {
    "FLAGS_cudnn_deterministic": False,
    "FLAGS_embedding_deterministic": 0,
}
#: Whether a GPU may round the factors of products, and of convolutions. The defaults are PyTorch's.
_TF32: dict[str, Value] = {"FLAGS_cublas_allow_tf32": False, "FLAGS_cudnn_allow_tf32": True}
#: Each has the one value that describes Sampan, and the reason that it has no other.
_FIXED: dict[str, tuple[Value, str]] = {
    "FLAGS_check_nan_inf": (False, "ops do not check their results; use paddle.isfinite"),
    "FLAGS_gpu_memory_limit_mb": (0, "a GPU's memory cannot be limited"),
    "FLAGS_set_to_1d": (False, "paddle.set_dialect(2) gives scalars the shape [1]"),
    "FLAGS_use_stride_kernel": (True, "views always share their elements"),
}

_values = _TUNING | _DETERMINISM | _TF32 | {name: value for name, (value, _) in _FIXED.items()}


def get_flags(flags: str | Sequence[str]) -> dict[str, Value]:
    """The value of one flag, or of each in a list."""
    if not isinstance(flags, (str, list, tuple)):
        raise TypeError(f"get_flags: give a name, or a list or tuple of names, got {flags!r}")
    names = [flags] if isinstance(flags, str) else flags
    return {name: _value_of("get_flags", name) for name in names}


def set_flags(flags: dict[str, Value]) -> None:
    """Sets all the flags, or none if one asks for something that Sampan does not do."""
    if not isinstance(flags, dict):
        raise TypeError(f"set_flags: give a dict of names and values, got {flags!r}")
    _values.update({name: _checked(name, value) for name, value in flags.items()})
    ops.allow_tf32(*(bool(_values[name]) for name in _TF32))


def _value_of(op: str, name: str) -> Value:
    if not isinstance(name, str):
        raise TypeError(f"{op}: the name of a flag must be a string, got {name!r}")
    if name not in _values:
        raise ValueError(f"{op}: Sampan has no flag {name}. docs/running.md lists those it has.")
    return _values[name]


def _checked(name: str, given: Any) -> Value:
    kind = type(_value_of("set_flags", name))
    if not isinstance(given, {bool: Real, int: Integral, float: Real, str: str}[kind]):
        # Paddle's error for a wrong type is a RuntimeError too.
        raise RuntimeError(f"set_flags: {name} must be of type {kind.__name__}, got {given!r}")
    value = kind(given)
    if name in _FIXED and value != _FIXED[name][0]:
        raise NotImplementedError(f"set_flags: {name} cannot be {value}: {_FIXED[name][1]}")
    return value
