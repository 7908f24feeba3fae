"""The transforms of Pillow's images. Importing this loads Pillow, so do it only when given one."""

from collections.abc import Sequence
from typing import Any

from PIL import Image, ImageEnhance, ImageOps

from sampan.vision.transforms._planes import channel_values, require_choice

_FILTERS = {member.name.lower(): member for member in Image.Resampling}
_ENHANCERS = {
    "adjust_brightness": ImageEnhance.Brightness,
    "adjust_contrast": ImageEnhance.Contrast,
    "adjust_saturation": ImageEnhance.Color,
    "adjust_sharpness": ImageEnhance.Sharpness,
}


def hflip(img: Image.Image) -> Image.Image:
    return img.transpose(Image.Transpose.FLIP_LEFT_RIGHT)


def vflip(img: Image.Image) -> Image.Image:
    return img.transpose(Image.Transpose.FLIP_TOP_BOTTOM)


def pad(img: Image.Image, margins: tuple[int, int, int, int], fill: Any) -> Image.Image:
    return ImageOps.expand(img, margins, _colour("pad", img, fill))


def resize(img: Image.Image, height: int, width: int, mode: str) -> Image.Image:
    require_choice("resize", "interpolation", mode, _FILTERS, ValueError)
    return img.resize((width, height), _FILTERS[mode])


def rotate(
    img: Image.Image, angle: float, mode: str, expand: bool, center: Any, fill: Any
) -> Image.Image:
    if img.mode == "RGBA" and isinstance(fill, int):
        fill = (fill,) * 3  # As in Paddle, the corners are opaque.
    return img.rotate(angle, _FILTERS[mode], expand, center, None, _colour("rotate", img, fill))


def warp(
    op: str, img: Image.Image, matrix: Sequence[Sequence[float]], mode: str, fill: Any
) -> Image.Image:
    """`op` is "affine" or "perspective". Pillow takes the matrix without its constant entries."""
    entries = [*matrix[0], *matrix[1], *(matrix[2][:2] if op == "perspective" else ())]
    method, colour = Image.Transform[op.upper()], _colour(op, img, fill)
    return img.transform(img.size, method, entries, _FILTERS[mode], fillcolor=colour)


def to_grayscale(img: Image.Image, channels: int) -> Image.Image:
    grey = img.convert("L")
    return grey if channels == 1 else grey.convert("RGB")


def enhance(op: str, img: Image.Image, factor: float) -> Image.Image:
    can_blend = img.mode not in ("1", "P", "I", "I;16", "F")
    return _ENHANCERS[op](img if can_blend else img.convert("RGB")).enhance(factor)


def adjust_hue(img: Image.Image, turn: float) -> Image.Image:
    if Image.getmodebase(img.mode) == "L":
        return img
    hue, *others = img.convert("RGB").convert("HSV").split()
    hue = hue.point([(level + int(turn * 255)) % 256 for level in range(256)])
    turned = Image.merge("HSV", [hue, *others]).convert("RGB")
    if img.mode == "RGBA":
        turned.putalpha(img.getchannel("A"))
    return turned if img.mode == "P" else turned.convert(img.mode)


def adjust_gamma(img: Image.Image, gamma: float, gain: float) -> Image.Image:
    levels = [int(255.999 * gain * (level / 255) ** gamma) for level in range(256)]
    return img.convert("RGB").point(levels * 3).convert(img.mode)


def with_pixels(img: Image.Image, pixels: Any) -> Image.Image:
    """An array in HWC, of the dtype that `img` has, in its mode and palette."""
    if img.mode == "1":
        return Image.fromarray(pixels[..., 0])
    result = Image.frombytes(img.mode, pixels.shape[1::-1], pixels.tobytes())
    if img.palette:
        result.putpalette(img.palette)
    return result


def _colour(op: str, img: Image.Image, fill: Any) -> Any:
    if isinstance(fill, str):
        return fill
    is_rgb = img.mode in ("RGBA", "P") and isinstance(fill, (list, tuple)) and len(fill) == 3
    values = channel_values(op, fill, 3 if is_rgb else len(img.getbands()))
    colour = tuple(map(float if img.mode == "F" else int, values))
    return colour if len(colour) > 1 else colour[0]
