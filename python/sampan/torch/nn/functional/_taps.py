"""Max poolings with dilated or fractional windows, from the positions that each one reads."""

from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import Lifted
from sampan.torch.nn.functional._arguments import Ints, named, on_batch, per_axis, spatial_sizes

__all__ = ["fractional_max_pool2d", "fractional_max_pool3d"]


def max_at(input: Tensor, taps: list[Tensor], return_indices: bool) -> Any:
    """Pools windows that are not boxes, by copying them side by side.

    `taps` has the positions in each window along each axis: [batch, channels, windows, size].
    """
    rank, sizes = len(taps), [along.shape[-1] for along in taps]
    places = ops.zeros([], "int64")
    for axis, along in enumerate(taps):
        shape = [*along.shape[:2], *(-1 if i == axis else 1 for i in range(rank))]
        places = places * input.shape[2 + axis] + along.reshape(shape)
    flat = places.flatten(2)
    laid = ops.take_along_axis(input.flatten(2), flat, 2).unflatten(2, places.shape[2:])
    values, at = getattr(ops, f"max_pool{rank}d")(laid, sizes, return_mask=True)
    if not return_indices:
        return values
    return values, ops.take_along_axis(flat, at.flatten(2), 2).reshape(at.shape)


def dilated_taps(length: int, size: int, step: int, side: int, gap: int, ceil: bool) -> Tensor:
    """A tap on the padding repeats one inside, which leaves the maximum as it is."""
    last = length + side - gap * (size - 1) - 1 + (step - 1) * ceil
    rows = []
    for start in range(-side, min(last + 1, length), step):
        inside = [at for at in range(start, start + gap * size, gap) if 0 <= at < length]
        if not inside:
            raise RuntimeError("max_pool: with this dilation a window would hold padding alone")
        rows.append(inside + inside[-1:] * (size - len(inside)))
    return ops.to_tensor([[rows]])


def _fractional_taps(length: int, count: int, size: int, shift: Tensor) -> Tensor:
    """Windows at uneven steps, which depend on the `shift` of each channel."""
    if not 0 < count <= length - size + 1:
        raise RuntimeError(f"fractional_max_pool: {count} windows of {size} do not fit {length}")
    order = ops.arange(count, dtype=shift.dtype)
    marks = ((order + shift) * ((length - size) / max(count - 1, 1))).astype("int64")
    starts = ops.where(order == count - 1, length - size, marks - marks[..., :1])
    return starts.unsqueeze(-1) + ops.arange(size)


def _fractional_max_pool(rank: int) -> Lifted:
    name = f"fractional_max_pool{rank}d"

    def body(
        input: Tensor,
        kernel_size: Ints,
        output_size: Ints | None = None,
        output_ratio: Any = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> Any:
        lengths, is_batched = spatial_sizes(name, input, rank)
        if output_size is None:
            if output_ratio is None:
                raise ArgumentError(f"{name}: give output_size or output_ratio")
            ratios = per_axis(name, "output_ratio", output_ratio, rank)
            output_size = [int(n * ratio) for n, ratio in zip(lengths, ratios, strict=True)]
        if _random_samples is None:
            leading = [1, *input.shape][-rank - 2 : -rank]
            _random_samples = ops.rand([*leading, rank], input.dtype)
        # For images, the first sample of a channel is that of the width.
        shifts = _random_samples.split(rank, -1)[:: -1 if rank == 2 else 1]
        counts = per_axis(name, "output_size", output_size, rank)
        sizes = per_axis(name, "kernel_size", kernel_size, rank)
        taps = list(map(_fractional_taps, lengths, counts, sizes, shifts))
        return on_batch(max_at, is_batched, input, taps, return_indices)

    return named(name, body, f"FractionalMaxPool{rank}DBackward0")


fractional_max_pool2d, fractional_max_pool3d = map(_fractional_max_pool, (2, 3))
