"""Transforms that move whole pixels, and change none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.image import is_picture
from sampan.vision.transforms._planes import (
    Image,
    array_of,
    colour,
    like,
    pair,
    planes,
    require_choice,
    size_of,
)

__all__ = ["center_crop", "crop", "erase", "hflip", "pad", "vflip"]


def _folded(at: Tensor, period: int, mirror: int) -> Tensor:
    at = at % max(period, 1)
    return ops.minimum(at, mirror - at)


#: For positions outside `size` pixels, those that they repeat.
_BORDERS: dict[str, Callable[[Tensor, int], Tensor]] = {
    "edge": lambda at, size: ops.clip(at, 0, size - 1),
    "reflect": lambda at, size: _folded(at, 2 * size - 2, 2 * size - 2),
    "symmetric": lambda at, size: _folded(at, 2 * size, 2 * size - 1),
}


def hflip(img: Image) -> Image:
    """Left and right exchanged."""
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.hflip(img)
    return like(img, ops.flip(planes("hflip", img), -1))


def vflip(img: Image) -> Image:
    """Upside down."""
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.vflip(img)
    return like(img, ops.flip(planes("vflip", img), -2))


def crop(img: Image, top: int, left: int, height: int, width: int) -> Image:
    """A rectangle of the image. In an array or a tensor it ends where the image does."""
    top, left, (height, width) = int(top), int(left), pair("crop", "the size", (height, width))
    if is_picture(img):
        return img.crop((left, top, left + width, top + height))
    x = planes("crop", img)
    if top < 0 or left < 0:
        return like(img, window("crop", x, top, left, height, width, 0))
    return like(img, x[..., top : top + height, left : left + width])


def center_crop(img: Image, output_size: int | Sequence[int]) -> Image:
    """The middle of the image, with a black border if the image is too small."""
    rows, columns = size_of("center_crop", img)
    height, width = pair("center_crop", "output_size", output_size)
    top, left = round((rows - height) / 2), round((columns - width) / 2)
    if is_picture(img):
        return crop(img, top, left, height, width)
    x = planes("center_crop", img)
    return like(img, window("center_crop", x, top, left, height, width, 0))


def margins(padding: Any, padding_mode: str) -> list[int]:
    """The padding at the left, top, right and bottom."""
    require_choice("pad", "padding_mode", padding_mode, ("constant", *_BORDERS), AssertionError)
    sides = list(padding) if isinstance(padding, (list, tuple)) else [padding] * 2
    if len(sides) not in (2, 4):
        raise ValueError(f"pad: padding must be 1, 2 or 4 integers, got {padding}")
    if not all(hasattr(side, "__index__") for side in sides):
        raise TypeError(f"pad: padding must be integers, got {padding!r}")
    return [int(side) for side in sides * 2][:4]


def pad(
    img: Image, padding: int | Sequence[int], fill: Any = 0, padding_mode: str = "constant"
) -> Image:
    """A border, of one width, of (across, down), or of (left, top, right, bottom)."""
    left, top, right, bottom = margins(padding, padding_mode)
    rows, columns = size_of("pad", img)
    height, width = pair("pad", "the new size", (top + rows + bottom, left + columns + right))
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        if padding_mode == "constant":
            return _pillow.pad(img, (left, top, right, bottom), fill)
        return _pillow.with_pixels(img, pad(array_of("pad", img), padding, fill, padding_mode))
    x = planes("pad", img)
    if padding_mode == "constant":
        return like(img, window("pad", x, -top, -left, height, width, fill))
    for axis, size, before, after in ((-2, rows, top, bottom), (-1, columns, left, right)):
        sources = _BORDERS[padding_mode](ops.arange(-before, size + after), size)
        x = ops.index_select(x, sources, axis)
    return like(img, x)


def erase(img: Image, i: int, j: int, h: int, w: int, v: Any, inplace: bool = False) -> Image:
    """`v` in place of the `h` by `w` pixels from row `i` and column `j`."""
    size_of("erase", img)
    if isinstance(img, Tensor):
        erased = img if inplace else ops.clone(img)
        erased[..., i : i + h, j : j + w] = v
        return erased
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.with_pixels(img, erase(array_of("erase", img), i, j, h, w, v))
    # `v` is laid out as the image is, so the work stays with NumPy.
    erased = img if inplace else img.copy()
    array_of("erase", erased)[i : i + h, j : j + w] = v
    return erased


def window(op: str, x: Tensor, top: int, left: int, height: int, width: int, fill: Any) -> Tensor:
    """A rectangle of `x`, with `fill` wherever it reaches outside."""
    inside = x[..., max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    *outer, rows, columns = inside.shape
    if (rows, columns) == (height, width):
        return inside
    filled = ops.clone(ops.expand(colour(op, fill, x), [*outer, height, width]))
    row, column = max(-top, 0), max(-left, 0)
    filled[..., row : row + rows, column : column + columns] = inside
    return filled
