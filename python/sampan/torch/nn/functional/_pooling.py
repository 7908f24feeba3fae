"""Poolings over one, two or three axes."""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import Lifted, made_by
from sampan.torch.nn.functional._arguments import (
    Ints,
    cached,
    named,
    on_batch,
    per_axis,
    spatial_sizes,
)
from sampan.torch.nn.functional._taps import dilated_taps, max_at

__all__ = [
    "adaptive_avg_pool1d", "adaptive_avg_pool2d", "adaptive_avg_pool3d", "adaptive_max_pool1d",
    "adaptive_max_pool2d", "adaptive_max_pool3d", "avg_pool1d", "avg_pool2d", "avg_pool3d",
    "lp_pool1d", "lp_pool2d", "lp_pool3d", "max_pool1d", "max_pool2d", "max_pool3d", "max_unpool1d",
    "max_unpool2d", "max_unpool3d",
]  # fmt: skip


def _node(template: str, rank: int) -> str:
    return "SqueezeBackward1" if rank == 1 else f"{template.format(rank)}Backward0"


def _with_long_indices(result: Any) -> Any:
    return result if isinstance(result, Tensor) else (result[0], ops.astype(result[1], "int64"))


@cached
def _windows(
    op: str,
    lengths: Sequence[int],
    kernel_size: Ints,
    stride: Ints | None,
    padding: Ints,
    ceil_mode: bool,
    dilation: Ints = 1,
) -> tuple[Sequence[int], ...]:
    """The kernel, stride, padding and dilation of each axis, within PyTorch's stricter limits."""
    rank = len(lengths)
    if stride is None or (isinstance(stride, (tuple, list)) and not stride):
        stride = kernel_size
    windows = (
        per_axis(op, "kernel_size", kernel_size, rank),
        per_axis(op, "stride", stride, rank),
        per_axis(op, "padding", padding, rank),
        per_axis(op, "dilation", dilation, rank),
    )
    for length, size, step, side, gap in zip(lengths, *windows, strict=True):
        if side > size // 2 or gap < 1:
            rule = "padding must be at most half of kernel_size, and dilation positive"
            raise RuntimeError(f"{op}: {rule}, got {padding}, {kernel_size} and {dilation}")
        if length + 2 * side + (step - 1) * ceil_mode <= gap * (size - 1):
            raise RuntimeError(
                f"{op}: the output would be empty, as the kernel_size {kernel_size} does not fit "
                f"the input {lengths}"
            )
    return windows


def _max_pool(rank: int) -> Lifted:
    name = f"max_pool{rank}d"
    op = getattr(ops, name)

    def body(
        input: Tensor,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        dilation: Ints = 1,
        ceil_mode: bool = False,
        return_indices: bool = False,
    ) -> Any:
        lengths, is_batched = spatial_sizes(name, input, rank)
        *window, gaps = _windows(name, lengths, kernel_size, stride, padding, ceil_mode, dilation)
        if max(gaps) == 1:
            result = on_batch(op, is_batched, input, *window, return_indices, ceil_mode)
            return _with_long_indices(result)
        taps = list(map(partial(dilated_taps, ceil=ceil_mode), lengths, *window, gaps))
        return on_batch(max_at, is_batched, input, taps, return_indices)

    return named(name, body, _node("MaxPool{}DWithIndices", rank))


def _average(
    rank: int,
    input: Tensor,
    kernel: Ints,
    stride: Ints | None,
    padding: Ints,
    ceil: bool,
    **more: Any,
) -> Any:
    name = f"avg_pool{rank}d"
    lengths, is_batched = spatial_sizes(name, input, rank)
    window = _windows(name, lengths, kernel, stride, padding, ceil)[:3]
    return on_batch(partial(getattr(ops, name), ceil_mode=ceil, **more), is_batched, input, *window)


def _covering_sides(length: int, size: int, step: int, side: int) -> tuple[int, int]:
    """The padding before and after an axis that the windows of `ceil_mode` cover."""
    last = min(length + 2 * side - size + step - 1, length + side - 1) // step * step
    return side, last + size - length - side


def _avg_pool(rank: int) -> Lifted:
    name = f"avg_pool{rank}d"

    def body(
        input: Tensor,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> Any:
        window = kernel_size, stride, padding, ceil_mode
        if divisor_override is None:
            return _average(rank, input, *window, exclusive=not count_include_pad)
        if rank == 1:
            raise TypeError(f"{name} takes no divisor_override")
        if ceil_mode:
            # Paddle scales the divisor of a window that reaches past the padding, so none may.
            lengths = spatial_sizes(name, input, rank)[0]
            axes = zip(lengths, *_windows(name, lengths, *window)[:3], strict=True)
            sides = [side for axis in [*axes][::-1] for side in _covering_sides(*axis)]
            input, window = (
                ops.pad(input, sides, "constant", 0, None, False),
                (*window[:2], 0, False),
            )
        return _average(rank, input, *window, exclusive=False, divisor_override=divisor_override)

    return named(name, body, _node("AvgPool{}D", rank))


def _lp_pool(rank: int) -> Lifted:
    name = f"lp_pool{rank}d"

    def body(
        input: Tensor,
        norm_type: float,
        kernel_size: Ints,
        stride: Ints | None = None,
        ceil_mode: bool = False,
    ) -> Any:
        if norm_type == 0:
            raise ArgumentError(f"{name}: norm_type must not be 0")
        if math.isinf(norm_type):
            sign = math.copysign(1, norm_type)
            pool = _max_pool(rank).__wrapped__  # type: ignore[attr-defined]
            return pool(input.abs() * sign, kernel_size, stride, ceil_mode=ceil_mode) * sign
        # Unlike in the core's op, a window that reaches past the end is scaled to the full size.
        means = _average(rank, input**norm_type, kernel_size, stride, 0, ceil_mode)
        size = math.prod(per_axis(name, "kernel_size", kernel_size, rank))
        # The root has no finite slope at 0.
        return (ops.where(means == 0, 0, means) * size) ** (1 / norm_type)

    return named(name, body, "PowBackward0")


def _adaptive_avg_pool(rank: int) -> Lifted:
    name = f"adaptive_avg_pool{rank}d"
    op = getattr(ops, name)

    def body(input: Tensor, output_size: Any) -> Any:
        result = on_batch(op, spatial_sizes(name, input, rank)[1], input, output_size)
        is_global = rank > 1 and ops.shape_of(result)[-rank:] == [1] * rank
        return made_by("MeanBackward1", result) if is_global else result

    return named(name, body, _node("AdaptiveAvgPool{}D", rank))


def _adaptive_max_pool(rank: int) -> Lifted:
    name = f"adaptive_max_pool{rank}d"
    op = getattr(ops, name)

    def body(input: Tensor, output_size: Any, return_indices: bool = False) -> Any:
        is_batched = spatial_sizes(name, input, rank)[1]
        return _with_long_indices(on_batch(op, is_batched, input, output_size, return_indices))

    return named(name, body, _node("AdaptiveMaxPool{}D", rank))


def _max_unpool(rank: int) -> Lifted:
    name = f"max_unpool{rank}d"

    def body(
        input: Tensor,
        indices: Tensor,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        output_size: Sequence[int] | None = None,
    ) -> Any:
        is_batched = spatial_sizes(name, input, rank)[1]
        op = partial(getattr(ops, name), output_size=output_size and list(output_size)[-rank:])
        places = indices if is_batched else indices.unsqueeze(0)
        result = on_batch(op, is_batched, input, places, kernel_size, stride, padding)
        if stride is None or stride == kernel_size or input.stop_gradient:
            return result
        # Where windows share a maximum, PyTorch gives the gradient to each, and Paddle to one.
        zeros, at = (input - input.detach()).flatten(-rank), indices.flatten(-rank)
        flat = ops.scatter_reduce(result.detach().flatten(-rank), -1, at, zeros, "sum")
        return flat.reshape(result.shape)

    return named(name, body, _node("MaxUnpool{}D", rank))


_RANKS = (1, 2, 3)
max_pool1d, max_pool2d, max_pool3d = map(_max_pool, _RANKS)
avg_pool1d, avg_pool2d, avg_pool3d = map(_avg_pool, _RANKS)
lp_pool1d, lp_pool2d, lp_pool3d = map(_lp_pool, _RANKS)
adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d = map(_adaptive_avg_pool, _RANKS)
adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d = map(_adaptive_max_pool, _RANKS)
max_unpool1d, max_unpool2d, max_unpool3d = map(_max_unpool, _RANKS)
