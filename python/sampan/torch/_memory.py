"""Copies, casts, and how a tensor's elements lie in memory."""

import math
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._forms import offer, offer_all
from sampan.torch._lifting import sizes
from sampan.torch._types import DTYPES, memory_format

_RANKS = {"channels_last": 4, "channels_last_3d": 5}


def _in_order(x: Tensor, order: Any) -> Tensor:
    """A view of `x` that is contiguous if `x` has the memory format `order`."""
    if not isinstance(order, memory_format):
        raise TypeError(f"memory_format must be one of torch's memory formats, got {order!r}")
    if order in _RANKS and x.ndim != _RANKS[order]:
        raise RuntimeError(f"{order!r} is for a tensor of {_RANKS[order]} axes, got {x.ndim}")
    return ops.moveaxis(x, 1, -1) if order in _RANKS else x


@offer("is_contiguous", function=False)
def _is_contiguous(input: Tensor, *, memory_format: Any = None) -> bool:
    if _RANKS.get(memory_format, input.ndim) != input.ndim:
        return False
    return ops.is_contiguous(input if memory_format is None else _in_order(input, memory_format))


@offer("clone")
def _clone(input: Tensor, *, memory_format: Any = None) -> Tensor:
    if memory_format is None:
        return input.clone()
    copy = _in_order(input, memory_format).clone()
    return ops.moveaxis(copy, -1, 1) if memory_format in _RANKS else copy


@offer("contiguous", function=False)
def _contiguous(input: Tensor, *, memory_format: Any = None) -> Any:
    is_ready = _is_contiguous(input, memory_format=memory_format)
    return input if is_ready else _clone(input, memory_format=memory_format)


@offer("to", function=False)
def to(x: Tensor, *args: Any, memory_format: Any = None, **options: Any) -> Any:
    """To Paddle a bare bool means `blocking`, and to PyTorch `non_blocking` and then `copy`."""
    flags = [arg for arg in args if isinstance(arg, bool)]
    options.update(zip(("non_blocking", "copy"), flags, strict=False))
    targets = [_target(arg) for arg in args if not isinstance(arg, bool)]
    if "dtype" in options:
        options["dtype"] = _target(options["dtype"])
    result = x.to(*targets or [None], **options)
    if memory_format in (None, "preserve_format"):
        return result
    return _contiguous(result, memory_format=memory_format)


def _target(target: Any) -> Any:
    """Python's number types stand for the widest dtypes, and a number for that GPU."""
    if isinstance(target, type):
        return {bool: "bool", int: "int64", float: "float64", complex: "complex128"}.get(
            target, target
        )
    return f"cuda:{target}" if isinstance(target, int) else target


def _cast_to(name: str) -> Any:
    return lambda input, *, memory_format=None: to(input, DTYPES[name], memory_format=memory_format)


def _change_data(name: str, input: Tensor, data: Tensor) -> Tensor:
    if not input.stop_gradient and ops.is_grad_enabled():
        raise RuntimeError(f"{name}: the tensor must not have requires_grad set")
    ops.set_data(input, data)
    return input


@offer("resize_", function=False)
def _resize(input: Tensor, *size: Any) -> Tensor:
    """The new shape is laid over the same memory, if that is large enough."""
    shape = sizes(size)
    if shape == input.shape:
        return input
    room = (ops.storage_bytes(input) - input.offset) // input.itemsize
    flat, count = ops.as_strided(input.detach(), [room], [1], input.offset), math.prod(shape)
    if count > room:
        flat = ops.concat([flat, ops.zeros([count - room], input.dtype)])
    data = flat[:count].reshape(shape) if count else ops.zeros(shape, input.dtype)
    return _change_data("resize_", input, data)


@offer("set_", function=False)
def _set(input: Tensor, source: Tensor | None = None) -> Tensor:
    data = ops.zeros([0], input.dtype) if source is None else source
    if data.dtype is not input.dtype:
        raise RuntimeError(f"set_: the dtype must be {input.dtype.value}, got {data.dtype.value}")
    return _change_data("set_", input, data)


@offer("apply_", function=False)
def _apply(input: Tensor, callable: Any) -> Tensor:
    if not input.stop_gradient:
        raise RuntimeError("apply_: the tensor must not have requires_grad set")
    if input.size > 0:
        values = [callable(x) for x in input.flatten().tolist()]
        input[...] = ops.to_tensor(values, input.dtype).reshape(input.shape)
    return input


_CASTS = ("bool", "byte", "char", "short", "int", "long", "half", "bfloat16", "float", "double")
offer_all({name: _cast_to(name) for name in (*_CASTS, "cfloat", "cdouble")}, function=False)
offer_all(
    {
        "type_as": lambda input, other: input.to(other),
        "cpu": lambda input: input.cpu(),
        "cuda": lambda input, device=None, non_blocking=False: input.cuda(device, not non_blocking),
        "pin_memory": lambda input: input.pin_memory(),
        "is_pinned": lambda input: input.place.is_cuda_pinned_place(),
        "resize_as_": lambda input, the_template: _resize(input, the_template.shape),
        "storage_offset": lambda input: input.offset // input.itemsize,
        "nelement": lambda input: int(input.size),
    },
    function=False,
)
offer_all({"detach": lambda input: input.detach(), "get_device": lambda input: input.get_device()})
