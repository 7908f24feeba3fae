"""Functions that pad, resize, sample and rearrange images, and signals and volumes too."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch._lifting import lift, made_by, node_name
from sampan.torch.nn.functional._arguments import Ints, lifted, on_batch, per_axis, spatial_sizes

__all__ = [
    "affine_grid", "channel_shuffle", "fold", "grid_sample", "interpolate", "pad", "pixel_shuffle",
    "pixel_unshuffle", "unfold", "upsample", "upsample_bilinear", "upsample_nearest",
]  # fmt: skip

_PAD_NODES = {
    "reflect": "ReflectionPad{}DBackward0",
    "replicate": "ReplicationPad{}DBackward0",
    "circular": "CopySlices",
}
#: The number of spatial axes that each mode of `interpolate` takes, or 0 for any.
_MODE_RANKS = {"nearest": 0, "nearest-exact": 0, "area": 0}
_MODE_RANKS |= {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}


@lifted("ConstantPadNdBackward0")
def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Any:
    """`pad` has the amounts before and after each axis, from the last one backwards."""
    if mode == "constant":
        return ops.pad(input, pad, mode, value or 0, None, False)
    if value:
        raise RuntimeError(f"pad: only the mode constant takes a value, got {mode!r}")
    rank = len(pad) // 2
    if mode not in _PAD_NODES or not 1 <= rank <= 3 or input.ndim - rank not in (1, 2):
        raise NotImplementedError(
            "pad: the modes reflect, replicate and circular pad all axes of a 2D to 5D input but "
            f"the first one or two, got {mode!r} and {list(pad)} for the shape {list(input.shape)}"
        )
    if mode == "circular":
        # What a negative amount crops does not wrap around.
        input = ops.pad(input, [min(side, 0) for side in pad], "constant", 0, None, False)
        pad = [max(side, 0) for side in pad]
        if any(side > input.shape[-1 - i // 2] for i, side in enumerate(pad)):
            raise RuntimeError(f"pad: {pad} would wrap more than once around {list(input.shape)}")
    result = on_batch(ops.pad, input.ndim == rank + 2, input, pad, mode)
    return made_by(_PAD_NODES[mode].format(rank), result)


def _nearest_to_centres(input: Tensor, size: Any, scales: Any, recompute: bool | None) -> Tensor:
    """Each output takes the input under its centre, where "nearest" looks under its corner."""
    rank = input.ndim - 2
    given = per_axis("interpolate", "size or scale_factor", size or scales, rank)
    for axis, number in enumerate(given, 2):
        length = input.shape[axis]
        count = int(number if size else number * length)
        step = length / count if size or recompute else 1 / number
        sources = (ops.arange(count, dtype="float32") + 0.5) * step
        input = ops.index_select(input, sources.astype("int64").clip(max=length - 1), axis)
    return input


@lift
def interpolate(
    input: Tensor,
    size: Ints | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the axes after the batch and the channels, to `size` or by `scale_factor`."""
    rank, given = input.ndim - 2, scale_factor if size is None else size
    if (size is None) == (scale_factor is None):
        raise ArgumentError("interpolate: give one of size and scale_factor")
    if isinstance(given, (tuple, list)) and len(given) != rank:
        raise ArgumentError(
            f"interpolate: the input {list(input.shape)} has {rank} axes after the batch and the "
            f"channels, and size or scale_factor needs a number for each, got {given}"
        )
    if not 1 <= rank <= 3 or _MODE_RANKS.get(mode) not in (0, rank):
        raise NotImplementedError(f"interpolate: the mode {mode!r} takes no {input.ndim}D input")
    if align_corners is not None and not _MODE_RANKS[mode]:
        raise ArgumentError(f"interpolate: align_corners cannot go with the mode {mode!r}")
    if mode == "nearest-exact" and not antialias:
        result = _nearest_to_centres(input, size, scale_factor, recompute_scale_factor)
    else:
        how = mode, bool(align_corners), 0, None, bool(recompute_scale_factor), antialias
        result = ops.interpolate(input, size, scale_factor, *how)
    kernel = "adaptive_avg_pool" if mode == "area" else f"upsample_{mode.replace('-', '_')}"
    return made_by(node_name(f"{kernel}{rank}d{'_aa' * antialias}"), result)


def upsample(
    input: Any,
    size: Ints | None = None,
    scale_factor: float | Sequence[float] | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Any:
    warnings.warn("upsample is deprecated; use interpolate", stacklevel=2)
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(input: Any, size: Ints | None = None, scale_factor: Any = None) -> Any:
    return upsample(input, size, scale_factor)


def upsample_bilinear(input: Any, size: Ints | None = None, scale_factor: Any = None) -> Any:
    return upsample(input, size, scale_factor, "bilinear", True)


@lift
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """The values of `input` at the points of `grid`. The `mode` is "bilinear" or "nearest"."""
    result = ops.grid_sample(input, grid, mode, padding_mode, bool(align_corners))
    return made_by(f"GridSampler{input.ndim - 2}DBackward0", result)


@lifted("AffineGridGeneratorBackward0")
def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    return ops.affine_grid(theta, size, bool(align_corners))


def _on_images(op: Callable[..., Tensor], input: Tensor, factor: int) -> Tensor:
    """Calls an op that takes one axis of batch, with any number of them."""
    if input.ndim < 3:
        raise RuntimeError(f"{op.__name__}: 3 or more axes are needed, got {list(input.shape)}")
    if input.ndim == 4:
        return op(input, factor)
    result = op(input.unsqueeze(0).flatten(0, -4), factor)
    return ops.reshape(result, [*input.shape[:-3], *result.shape[1:]])


@lifted("PixelShuffleBackward0")
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    return _on_images(ops.pixel_shuffle, input, upscale_factor)


@lifted("PixelUnshuffleBackward0")
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    return _on_images(ops.pixel_unshuffle, input, downscale_factor)


@lifted("ChannelShuffleBackward0")
def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    if input.ndim < 3:
        raise RuntimeError(f"channel_shuffle: 3 or more axes are needed, got {list(input.shape)}")
    return ops.channel_shuffle(input.flatten(2).unsqueeze(2), groups).reshape(input.shape)


@lifted("Im2ColBackward0")
def unfold(
    input: Tensor, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
) -> Any:
    """Each window of the images as a column."""
    is_batched = spatial_sizes("unfold", input, 2)[1]
    return on_batch(ops.unfold_patches, is_batched, input, kernel_size, stride, padding, dilation)


@lifted("Col2ImBackward0")
def fold(
    input: Tensor,
    output_size: Ints,
    kernel_size: Ints,
    dilation: Ints = 1,
    padding: Ints = 0,
    stride: Ints = 1,
) -> Any:
    """The transpose of `unfold`: adds each column to its window."""
    window = kernel_size, stride, padding, dilation
    return on_batch(ops.fold, spatial_sizes("fold", input, 1)[1], input, output_size, *window)
