"""Convolutions over one, two or three axes, and their transposes."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sampan import Tensor
from sampan._generated import ops
from sampan.torch._lifting import Lifted, made_by
from sampan.torch.nn.functional._arguments import (
    Ints,
    cached,
    check_same_dtype,
    named,
    on_batch,
    per_axis,
    spatial_sizes,
)

__all__ = [
    "conv1d", "conv2d", "conv3d", "conv_transpose1d", "conv_transpose2d", "conv_transpose3d",
]  # fmt: skip


def padding_by_side(
    op: str, padding: Ints | str, kernel: Sequence[int], stride: Ints, dilation: Sequence[int]
) -> list[tuple[int, int]]:
    """The padding before and after each axis."""
    rank = len(kernel)
    if not isinstance(padding, str):
        return [(both, both) for both in per_axis(op, "padding", padding, rank)]
    if padding == "valid":
        return [(0, 0)] * rank
    if padding != "same":
        raise ValueError(f"{op}: padding must be 'same', 'valid' or numbers, got {padding!r}")
    if max(per_axis(op, "stride", stride, rank)) != 1:
        raise ValueError(f"{op}: padding='same' needs a stride of 1, got {stride}")
    totals = [step * (size - 1) for size, step in zip(kernel, dilation, strict=True)]
    return [(total // 2, total - total // 2) for total in totals]


@cached
def _sides(
    op: str, lengths: Sequence[int], kernel: Sequence[int], stride: Any, padding: Any, dilation: Any
) -> list[int]:
    """The padding of each side in turn, for a kernel that is checked to fit."""
    if len(kernel) != len(lengths):
        raise RuntimeError(f"{op}: the weight needs {len(lengths) + 2} axes, got {len(kernel) + 2}")
    gaps = per_axis(op, "dilation", dilation, len(kernel))
    pairs = padding_by_side(op, padding, kernel, stride, gaps)
    for length, size, gap, pair in zip(lengths, kernel, gaps, pairs, strict=True):
        # Paddle gives one window to an input that is less than a stride too small.
        if length + sum(pair) <= gap * (size - 1):
            raise RuntimeError(
                f"{op}: the kernel {kernel} must fit the input {lengths} with its padding"
            )
    return [side for pair in pairs for side in pair]


def _conv(rank: int) -> Lifted:
    name = f"conv{rank}d"
    op = getattr(ops, name)

    def body(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
    ) -> Tensor:
        """Slides filters over `input`. `weight` is [out_channels, in_channels / groups, ...]."""
        lengths, is_batched = spatial_sizes(name, input, rank)
        sides = _sides(name, lengths, tuple(ops.shape_of(weight)[2:]), stride, padding, dilation)
        try:
            result: Tensor = on_batch(
                op, is_batched, input, weight, bias, stride, sides, dilation, groups
            )
        except ValueError:
            check_same_dtype(name, input, weight)
            raise
        return result if is_batched else made_by("SqueezeBackward1", result)

    return named(name, body, "ConvolutionBackward0")


def _conv_transpose(rank: int) -> Lifted:
    name = f"conv_transpose{rank}d"

    def body(
        input: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        dilation: Ints = 1,
    ) -> Tensor:
        """A convolution's transpose. `weight` is [in_channels, out_channels / groups, ...]."""
        op = partial(getattr(ops, f"conv{rank}d_transpose"), groups=groups, dilation=dilation)
        window = stride, per_axis(name, "padding", padding, rank), output_padding
        is_batched = spatial_sizes(name, input, rank)[1]
        result: Tensor = on_batch(op, is_batched, input, weight, bias, *window)
        return result if is_batched else made_by("SqueezeBackward1", result)

    return named(name, body, "ConvolutionBackward0")


conv1d, conv2d, conv3d = map(_conv, (1, 2, 3))
conv_transpose1d, conv_transpose2d, conv_transpose3d = map(_conv_transpose, (1, 2, 3))
