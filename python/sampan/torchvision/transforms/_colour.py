"""Transforms that change the values of pixels. Pillow changes its own images."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan._generated import ops
from sampan.torchvision.transforms._images import Image, on_images, pair
from sampan.vision.image import is_picture
from sampan.vision.transforms import _colour, _planes, _tones

__all__ = [
    "adjust_brightness",
    "adjust_contrast",
    "adjust_gamma",
    "adjust_hue",
    "adjust_saturation",
    "adjust_sharpness",
    "autocontrast",
    "equalize",
    "gaussian_blur",
    "invert",
    "posterize",
    "rgb_to_grayscale",
    "solarize",
    "to_grayscale",
]


def _pillow() -> Any:
    from sampan.vision.transforms import _pillow

    return _pillow


def _grey_or_rgb(op: str, x: Image) -> Image:
    if x.shape[-3] not in (1, 3):
        raise TypeError(f"{op}: a tensor must have 1 or 3 channels, got the shape {list(x.shape)}")
    return x


def _adjusted(op: str, img: Image, factor: float) -> Image:
    if not factor >= 0:
        raise ValueError(f"{op}: the factor must not be negative, got {factor}")
    if is_picture(img):
        return _pillow().enhance(op, img, factor)
    return getattr(_tones, op)(_grey_or_rgb(op, img), factor)


def _remapped(op: str, img: Image, *settings: float) -> Image:
    if is_picture(img):
        from PIL import ImageOps

        return getattr(ImageOps, op)(img, *settings)
    return getattr(_tones, op)(_grey_or_rgb(op, img), *settings)


@on_images
def adjust_brightness(img: Image, brightness_factor: float) -> Image:
    """Black at 0, and unchanged at 1."""
    return _adjusted("adjust_brightness", img, brightness_factor)


@on_images
def adjust_contrast(img: Image, contrast_factor: float) -> Image:
    """One grey at 0, and unchanged at 1."""
    return _adjusted("adjust_contrast", img, contrast_factor)


@on_images
def adjust_saturation(img: Image, saturation_factor: float) -> Image:
    """Grey at 0, and unchanged at 1."""
    return _adjusted("adjust_saturation", img, saturation_factor)


@on_images
def adjust_sharpness(img: Image, sharpness_factor: float) -> Image:
    """Blurred at 0, and unchanged at 1."""
    return _adjusted("adjust_sharpness", img, sharpness_factor)


@on_images
def adjust_hue(img: Image, hue_factor: float) -> Image:
    """The colour wheel turned by this share of a circle, from -0.5 to 0.5."""
    if not -0.5 <= hue_factor <= 0.5:
        raise ValueError(f"adjust_hue: hue_factor must be in [-0.5, 0.5], got {hue_factor}")
    if is_picture(img):
        return _pillow().adjust_hue(img, hue_factor)
    return _tones.adjust_hue(_grey_or_rgb("adjust_hue", img), hue_factor)


@on_images
def adjust_gamma(img: Image, gamma: float, gain: float = 1) -> Image:
    """gain * img ** gamma, where white is 1."""
    if not gamma >= 0:
        raise ValueError(f"adjust_gamma: gamma must not be negative, got {gamma}")
    if is_picture(img):
        return _pillow().adjust_gamma(img, gamma, gain)
    return _tones.adjust_gamma(_grey_or_rgb("adjust_gamma", img), gamma, gain)


@on_images
def rgb_to_grayscale(img: Image, num_output_channels: int = 1) -> Image:
    """The brightness of each pixel, in one channel or in three."""
    op = "rgb_to_grayscale"
    _planes.require_choice(op, "num_output_channels", num_output_channels, (1, 3), ValueError)
    if is_picture(img):
        return _colour.to_grayscale(img, num_output_channels)
    return ops.concat([_tones.grey(_grey_or_rgb(op, img))] * num_output_channels, -3)


to_grayscale = rgb_to_grayscale


@on_images
def invert(img: Image) -> Image:
    return _remapped("invert", img)


@on_images
def posterize(img: Image, bits: int) -> Image:
    """Only the highest `bits` of each value's 8 are kept."""
    if bits not in range(9):
        raise ValueError(f"posterize: bits must be from 0 to 8, got {bits}")
    return _remapped("posterize", img, bits)


@on_images
def solarize(img: Image, threshold: float) -> Image:
    """The values from `threshold` upwards are inverted."""
    if not is_picture(img) and threshold > (white := _tones.white(img.dtype)):
        raise ValueError(f"solarize: threshold must be at most white, {white}, got {threshold}")
    return _remapped("solarize", img, threshold)


@on_images
def autocontrast(img: Image) -> Image:
    """Each channel stretched from black to white."""
    return _remapped("autocontrast", img)


@on_images
def equalize(img: Image) -> Image:
    """Each channel with a flat histogram."""
    return _remapped("equalize", img)


def kernel_sizes(op: str, kernel_size: Any) -> Any:
    sizes = pair(op, "kernel_size", kernel_size)
    if any(size < 1 or size % 2 != 1 for size in sizes):
        raise ValueError(f"{op}: kernel_size must be odd and positive, got {kernel_size}")
    return sizes


@on_images
def gaussian_blur(
    img: Image, kernel_size: int | Sequence[int], sigma: float | Sequence[float] | None = None
) -> Image:
    """`kernel_size` and `sigma` are across, and then down."""
    op = "gaussian_blur"
    sizes = kernel_sizes(op, kernel_size)
    sigmas = [0.15 * size + 0.35 for size in sizes] if sigma is None else pair(op, "sigma", sigma)
    if not min(sigmas) > 0:
        raise ValueError(f"{op}: sigma must be positive, got {sigma}")
    if not is_picture(img):
        return _tones.gaussian_blur(img, sizes, sigmas)
    blurred = _tones.gaussian_blur(_planes.planes(op, img), sizes, sigmas)
    return _pillow().with_pixels(img, blurred.numpy().transpose(1, 2, 0))
