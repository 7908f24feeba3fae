"""Transforms that move pixels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.torch._lifting import unwrap, wrap
from sampan.torch.nn.functional import interpolate
from sampan.torchvision.transforms._images import Image, dimensions, on_images, pair
from sampan.vision.image import is_picture
from sampan.vision.transforms import _framing, _planes, _tones, _warps

__all__ = [
    "InterpolationMode",
    "affine",
    "center_crop",
    "crop",
    "erase",
    "five_crop",
    "hflip",
    "pad",
    "perspective",
    "resize",
    "resized_crop",
    "rotate",
    "ten_crop",
    "vflip",
]


class InterpolationMode(Enum):
    NEAREST = "nearest"
    NEAREST_EXACT = "nearest-exact"
    BILINEAR = "bilinear"
    BICUBIC = "bicubic"
    BOX = "box"
    HAMMING = "hamming"
    LANCZOS = "lanczos"


NEAREST, BILINEAR = InterpolationMode.NEAREST, InterpolationMode.BILINEAR
#: In the order of Pillow's numbers for them.
_FILTERS = dict(enumerate(("nearest", "lanczos", "bilinear", "bicubic", "box", "hamming")))
_TENSOR_FILTERS = ("nearest", "nearest-exact", "bilinear", "bicubic")


def as_mode(interpolation: Any) -> InterpolationMode:
    """From a mode, its name, or Pillow's number for it."""
    return InterpolationMode(_FILTERS.get(interpolation, interpolation))


hflip, vflip = on_images(_framing.hflip), on_images(_framing.vflip)


@on_images
def crop(img: Image, top: int, left: int, height: int, width: int) -> Image:
    """A rectangle of the image, which is black where it reaches outside."""
    if is_picture(img):
        return _framing.crop(img, top, left, height, width)
    return _framing.window("crop", img, int(top), int(left), int(height), int(width), 0)


def center_crop(img: Image, output_size: int | Sequence[int]) -> Image:
    """The middle of the image, with a black border if the image is too small."""
    _, rows, columns = dimensions("center_crop", img)
    height, width = map(int, pair("center_crop", "output_size", output_size))
    top, left = (round(n / 2) if n > 0 else int(n / 2) for n in (rows - height, columns - width))
    return crop(img, top, left, height, width)


def five_crop(img: Image, size: int | Sequence[int]) -> tuple[Image, ...]:
    """The four corners, row by row, and the middle."""
    _, rows, columns = dimensions("five_crop", img)
    height, width = pair("five_crop", "size", size)
    if height > rows or width > columns:
        raise ValueError(f"five_crop: {(height, width)} exceeds the image, {(rows, columns)}")
    corners = [(top, left) for top in (0, rows - height) for left in (0, columns - width)]
    return *(crop(img, *corner, height, width) for corner in corners), center_crop(img, size)


def ten_crop(img: Image, size: int | Sequence[int], vertical_flip: bool = False) -> Any:
    """`five_crop` of the image, and then of its mirror image."""
    return five_crop(img, size) + five_crop((vflip if vertical_flip else hflip)(img), size)


@on_images
def pad(img: Image, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> Image:
    """A border, of one width, of (across, down), or of (left, top, right, bottom)."""
    return _framing.pad(img, margins(padding, padding_mode), fill, padding_mode)


def margins(padding: Any, padding_mode: str) -> list[int]:
    is_one = isinstance(padding, Sequence) and len(padding) == 1
    try:
        return _framing.margins(padding[0] if is_one else padding, padding_mode)
    except AssertionError as error:
        raise ValueError(*error.args) from None


@on_images
def erase(img: Image, i: int, j: int, h: int, w: int, v: Any, inplace: bool = False) -> Image:
    """A tensor with `v` in place of the `h` by `w` pixels from row `i` and column `j`."""
    if is_picture(img):
        raise TypeError("erase: give a tensor, as ToTensor makes, and not Pillow's image")
    v = ops.astype(v, img.dtype) if isinstance(v, Tensor) else v
    return _framing.erase(img, i, j, h, w, v, inplace)


def resized_size(rows: int, columns: int, size: Any, max_size: int | None) -> tuple[int, int]:
    sizes = list(size) if isinstance(size, Sequence) else [size]
    if not all(hasattr(side, "__index__") for side in sizes):
        raise TypeError(f"resize: size must be one integer or two, got {size!r}")
    height, width = _planes.pair("resize", "size", pair("resize", "size", sizes))
    if max_size is not None and (len(sizes) == 2 or max_size <= height):
        raise ValueError(f"resize: max_size needs one smaller size, got {max_size} and {size}")
    if len(sizes) == 2:
        return height, width
    short, long = height, int(height * max(rows, columns) / min(rows, columns))
    if max_size is not None and long > max_size:
        short, long = int(max_size * short / long), max_size
    return (long, short) if columns <= rows else (short, long)


@on_images
def resize(
    img: Image,
    size: int | Sequence[int],
    interpolation: Any = BILINEAR,
    max_size: int | None = None,
    antialias: bool | None = True,
) -> Image:
    """The image at (height, width), or in proportion with `size` as its shorter side.

    Pillow's images are always antialiased.
    """
    before, mode = _planes.size_of("resize", img), as_mode(interpolation).value
    after = resized_size(*before, size, max_size)
    if after == before:
        return img
    if is_picture(img):
        return _warps.resize(img, after, mode.removesuffix("-exact"))
    _planes.require_choice("resize", "a tensor's mode", mode, _TENSOR_FILTERS, NotImplementedError)
    batch = wrap(ops.reshape(_planes.as_float(img), [-1, *img.shape[-3:]]))
    resized = interpolate(batch, after, mode=mode, antialias=bool(antialias) and "bi" in mode)
    return _tones.rounded(ops.reshape(unwrap(resized), [*img.shape[:-2], *after]), img.dtype)


def resized_crop(
    img: Image,
    top: int,
    left: int,
    height: int,
    width: int,
    size: int | Sequence[int],
    interpolation: Any = BILINEAR,
    antialias: bool | None = True,
) -> Image:
    return resize(crop(img, top, left, height, width), size, interpolation, None, antialias)


def _warped(
    warp: Callable[..., Image], img: Image, interpolation: Any, fill: Any, *args: Any, **kwargs: Any
) -> Image:
    op, mode = warp.__name__, as_mode(interpolation).value
    if is_picture(img):
        colour = _planes.channel_values(op, fill, len(img.getbands()))
        return warp(img, *args, interpolation=mode, fill=colour, **kwargs)
    _planes.require_choice(op, "a tensor's mode", mode, ("nearest", "bilinear"), ValueError)

    def over_zeros(x: Tensor) -> Any:
        return warp(x, *args, interpolation=mode, fill=_warps.ZERO_PADDED, **kwargs)

    return _tones.rounded(_warps.filled(op, over_zeros, _planes.as_float(img), fill), img.dtype)


@on_images
def rotate(
    img: Image,
    angle: float,
    interpolation: Any = NEAREST,
    expand: bool = False,
    center: Sequence[float] | None = None,
    fill: Any = None,
) -> Image:
    """The image turned anticlockwise by degrees. With `expand`, the result grows to hold it."""
    return _warped(_warps.rotate, img, interpolation, fill, angle, expand=expand, center=center)


@on_images
def affine(
    img: Image,
    angle: float,
    translate: Sequence[float],
    scale: float,
    shear: float | Sequence[float],
    interpolation: Any = NEAREST,
    fill: Any = None,
    center: Sequence[float] | None = None,
) -> Image:
    """The image sheared, scaled, turned clockwise and then moved. Angles are in degrees."""
    motion = angle, translate, scale, shear
    return _warped(_warps.affine, img, interpolation, fill, *motion, center=center)


@on_images
def perspective(
    img: Image,
    startpoints: Sequence[Sequence[float]],
    endpoints: Sequence[Sequence[float]],
    interpolation: Any = BILINEAR,
    fill: Any = None,
) -> Image:
    """The image projected so that the four `startpoints` land on the four `endpoints`."""
    # torchvision rounds the matrix, and Pillow's truncation makes that show in the pixels.
    matrix = _warps.projection(startpoints, endpoints).astype("float32")
    return _warped(_warps.projected, img, interpolation, fill, matrix)
