"""The functions of the first version, with the names of the second. An `Image` stays one."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import Any

from sampan import torch
from sampan._bridge.arrays import is_numpy
from sampan.torchvision.transforms import _colour, _conversions, _geometry
from sampan.torchvision.transforms import functional as _first
from sampan.torchvision.transforms._geometry import InterpolationMode as InterpolationMode
from sampan.torchvision.transforms._images import dimensions
from sampan.torchvision.tv_tensors import Image
from sampan.vision.image import is_picture

_RENAMED = {"horizontal_flip": "hflip", "vertical_flip": "vflip"}
_FIRST = {*_colour.__all__, *_conversions.__all__, *_geometry.__all__}
_SHARED = sorted({*_FIRST, *_RENAMED} - {"InterpolationMode", "resize", "resized_crop"})
__all__ = [
    *("InterpolationMode", "get_size", "grayscale_to_rgb", "resize", "resized_crop", "to_dtype"),
    *("to_image", *_SHARED),
]


def like(given: Any, result: Any) -> Any:
    """`result` as an `Image` or a tuple of them, if `given` is one."""
    if not isinstance(given, Image):
        return result
    if isinstance(result, tuple):
        return tuple(like(given, part) for part in result)
    return Image(result) if type(result) is torch.Tensor else result


def _keeping_images(function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def keeping(inpt: Any, *args: Any, **kwargs: Any) -> Any:
        return like(inpt, function(inpt, *args, **kwargs))

    keeping.__module__ = __name__
    return keeping


globals().update(
    {name: _keeping_images(getattr(_first, _RENAMED.get(name, name))) for name in _SHARED}
)


def get_size(inpt: Any) -> list[int]:
    """The height and the width."""
    return dimensions("get_size", inpt)[1:]


def to_image(inpt: Any) -> Image:
    """A tensor, Pillow's image, or an array in HW or HWC, in CHW with its values unchanged."""
    if is_numpy(inpt):
        return Image((inpt.transpose(2, 0, 1) if inpt.ndim == 3 else inpt).copy())
    dimensions("to_image", inpt)
    return Image(inpt)


@_keeping_images
def to_dtype(inpt: Any, dtype: Any = "float32", scale: bool = False) -> Any:
    """With `scale`, white stays white: 1 in floats, and the largest value in integers."""
    return _first.convert_image_dtype(inpt, dtype) if scale else inpt.to(dtype)


@_keeping_images
def grayscale_to_rgb(inpt: Any) -> Any:
    if is_picture(inpt):
        return inpt.convert("RGB")
    if dimensions("grayscale_to_rgb", inpt)[0] != 1:
        return inpt
    return torch.cat([inpt.unsqueeze(0) if inpt.ndim == 2 else inpt] * 3, -3)


@_keeping_images
def resize(
    inpt: Any,
    size: Any,
    interpolation: Any = "bilinear",
    max_size: int | None = None,
    antialias: bool | None = True,
) -> Any:
    """The image at (height, width), or in proportion with `size` as its shorter side."""
    rows, columns = get_size(inpt)
    size = _geometry.resized_size(rows, columns, size, max_size)
    if not is_picture(inpt) and inpt.dtype is torch.uint8:
        # Like Pillow, the second version rounds uint8 between resizing across and resizing down.
        inpt = _first.resize(inpt, (rows, size[1]), interpolation, None, antialias)
    return _first.resize(inpt, size, interpolation, None, antialias)


def resized_crop(
    inpt: Any,
    top: int,
    left: int,
    height: int,
    width: int,
    size: Any,
    interpolation: Any = "bilinear",
    antialias: bool | None = True,
) -> Any:
    part = like(inpt, _first.crop(inpt, top, left, height, width))
    return resize(part, size, interpolation, None, antialias)
