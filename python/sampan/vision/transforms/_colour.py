"""Transforms of colour. An array changes as a tensor does, and integers stay whole."""

from __future__ import annotations

from collections.abc import Callable

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.image import is_picture
from sampan.vision.transforms._planes import (
    Image,
    array_of,
    as_float,
    like,
    planes,
    require_choice,
    size_of,
)

__all__ = [
    "adjust_brightness",
    "adjust_contrast",
    "adjust_hue",
    "adjust_saturation",
    "to_grayscale",
]

_LUMA = [0.2989, 0.587, 0.114]
_INTEGER_LUMA = [0.299, 0.587, 0.114]


def to_grayscale(img: Image, num_output_channels: int = 1) -> Image:
    """The brightness of each pixel, in one channel or in three."""
    require_choice("to_grayscale", "num_output_channels", num_output_channels, (1, 3), ValueError)
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.to_grayscale(img, num_output_channels)
    if not isinstance(img, Tensor):
        img = array_of("to_grayscale", img)
    x = _colours("to_grayscale", planes("to_grayscale", img))
    grey = ops.astype(_grey(x), x.dtype)
    return like(img, ops.concat([grey] * num_output_channels, -3))


def adjust_brightness(img: Image, brightness_factor: float) -> Image:
    """Black at 0 and unchanged at 1. As in Paddle, an array becomes uint8."""
    size_of("adjust_brightness", img)
    if not (is_picture(img) or isinstance(img, Tensor)):
        img = img.clip(0, 255).astype("uint8")
    return _blend("adjust_brightness", img, brightness_factor, lambda _: 0)


def adjust_contrast(img: Image, contrast_factor: float) -> Image:
    """One grey at 0, and unchanged at 1."""

    def average(x: Tensor) -> Tensor:
        mean = ops.mean(_grey(x), [-2, -1], keepdim=True)
        return mean if x.is_floating_point() else ops.floor(mean + 0.5)

    return _blend("adjust_contrast", img, contrast_factor, average)


def adjust_saturation(img: Image, saturation_factor: float) -> Image:
    """Grey at 0, and unchanged at 1."""
    return _blend("adjust_saturation", img, saturation_factor, _grey)


def adjust_hue(img: Image, hue_factor: float) -> Image:
    """The colour wheel turned by this share of a circle, from -0.5 to 0.5."""
    if not -0.5 <= hue_factor <= 0.5:
        error = AssertionError if isinstance(img, Tensor) else ValueError
        raise error(f"adjust_hue: hue_factor must be in [-0.5, 0.5], got {hue_factor}")
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.adjust_hue(img, hue_factor)
    return _recolour("adjust_hue", img, lambda x: _turned(x, hue_factor) if x.shape[-3] > 1 else x)


def _colours(op: str, x: Tensor) -> Tensor:
    if x.shape[-3] not in (1, 3, 4):
        raise ValueError(f"{op}: an image must be grey, RGB or RGBA, got {x.shape[-3]} channels")
    return x[..., :3, :, :]


def _recolour(op: str, img: Image, change: Callable[[Tensor], Tensor]) -> Image:
    """Applies `change` to all channels but alpha."""
    x = planes(op, img)
    changed = ops.astype(change(_colours(op, x)), x.dtype)
    return like(img, ops.concat([changed, x[..., 3:, :, :]], -3) if x.shape[-3] == 4 else changed)


def _blend(op: str, img: Image, factor: float, dull: Callable[[Tensor], Tensor | int]) -> Image:
    if not factor >= 0:
        raise AssertionError(f"{op}: the factor must not be negative, got {factor}")
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.enhance(op, img, factor)
    white = 1 if isinstance(img, Tensor) and img.is_floating_point() else 255

    def change(x: Tensor) -> Tensor:
        origin = dull(x)
        return ops.clip((as_float(x) - origin) * float(factor) + origin, 0, white)

    return _recolour(op, img, change)


def _grey(x: Tensor) -> Tensor:
    values = as_float(x)
    if x.shape[-3] == 1:
        return values
    luma = ops.to_tensor(_LUMA if x.is_floating_point() else _INTEGER_LUMA, values.dtype)
    grey = ops.sum(values * ops.reshape(luma, [3, 1, 1]), -3, keepdim=True)
    return grey if x.is_floating_point() else ops.floor(grey + 0.5)


def _turned(x: Tensor, turn: float) -> Tensor:
    rgb = as_float(x)
    red, green, blue = ops.split(rgb, 3, -3)
    value = ops.max(rgb, -3, keepdim=True)
    chroma = value - ops.min(rgb, -3, keepdim=True)
    sixths = ops.where(
        value == red,
        green - blue,
        ops.where(value == green, blue - red + 2 * chroma, red - green + 4 * chroma),
    )
    hue = sixths / ops.where(chroma > 0, chroma, 1) / 6 % 1 + turn
    phase = (hue * 6 + ops.to_tensor([[[5]], [[3]], [[1]]], rgb.dtype)) % 6
    rgb = value - chroma * ops.clip(ops.minimum(phase, 4 - phase), 0, 1)
    return rgb if x.is_floating_point() else ops.round(rgb)
