"""The windows of max poolings that the core lacks, as the positions that each one reads."""

from typing import Any

from sampan import Tensor
from sampan._generated import ops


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


def fractional_taps(length: int, count: int, size: int, shift: Tensor) -> Tensor:
    """Windows at uneven steps, which depend on the `shift` of each channel."""
    if not 0 < count <= length - size + 1:
        raise RuntimeError(f"fractional_max_pool: {count} windows of {size} do not fit {length}")
    order = ops.arange(count, dtype=shift.dtype)
    marks = ((order + shift) * ((length - size) / max(count - 1, 1))).astype("int64")
    starts = ops.where(order == count - 1, length - size, marks - marks[..., :1])
    return starts.unsqueeze(-1) + ops.arange(size)
