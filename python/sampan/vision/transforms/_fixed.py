"""Transforms that do the same to every image."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Number
from typing import Any

from sampan._tensor import Tensor
from sampan.vision.transforms._base import BaseTransform, Keys
from sampan.vision.transforms._colour import to_grayscale
from sampan.vision.transforms._framing import center_crop, margins, pad
from sampan.vision.transforms._planes import Image, array_of, pair
from sampan.vision.transforms._values import normalize, to_tensor
from sampan.vision.transforms._warps import resize

__all__ = ["CenterCrop", "Grayscale", "Normalize", "Pad", "Resize", "ToTensor", "Transpose"]


class ToTensor(BaseTransform):
    """An image as a tensor. Pixels of uint8 become float32 in [0, 1]."""

    def __init__(self, data_format: str = "CHW", keys: Keys = None) -> None:
        super().__init__(keys)
        self.data_format = data_format

    def _apply_image(self, img: Image) -> Tensor:
        return to_tensor(img, self.data_format)


class Normalize(BaseTransform):
    """(img - mean) / std, by channel. As in Paddle, a plain number stands for three channels."""

    def __init__(
        self,
        mean: Any = 0.0,
        std: Any = 1.0,
        data_format: str = "CHW",
        to_rgb: bool = False,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.mean: Any = [mean] * 3 if isinstance(mean, Number) else mean
        self.std: Any = [std] * 3 if isinstance(std, Number) else std
        self.data_format = data_format
        self.to_rgb = to_rgb

    def _apply_image(self, img: Image) -> Image:
        return normalize(img, self.mean, self.std, self.data_format, self.to_rgb)


class Transpose(BaseTransform):
    """The axes in another order, by default from HWC to CHW. Pillow's images become arrays."""

    def __init__(self, order: Sequence[int] = (2, 0, 1), keys: Keys = None) -> None:
        super().__init__(keys)
        self.order = order

    def _apply_image(self, img: Image) -> Image:
        return (img if isinstance(img, Tensor) else array_of("Transpose", img)).transpose(
            self.order
        )


class Resize(BaseTransform):
    """The image at (height, width), or in proportion with `size` as its shorter side."""

    def __init__(
        self, size: int | Sequence[int], interpolation: str = "bilinear", keys: Keys = None
    ) -> None:
        super().__init__(keys)
        pair("Resize", "size", size)
        self.size = size
        self.interpolation = interpolation

    def _apply_image(self, img: Image) -> Image:
        return resize(img, self.size, self.interpolation)


class CenterCrop(BaseTransform):
    """The middle of the image."""

    def __init__(self, size: int | Sequence[int], keys: Keys = None) -> None:
        super().__init__(keys)
        self.size = pair("CenterCrop", "size", size)

    def _apply_image(self, img: Image) -> Image:
        return center_crop(img, self.size)


class Pad(BaseTransform):
    """A border, of one width, of (across, down), or of (left, top, right, bottom)."""

    def __init__(
        self,
        padding: int | Sequence[int],
        fill: Any = 0,
        padding_mode: str = "constant",
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        margins(padding, padding_mode)
        self.padding = padding
        self.fill = fill
        self.padding_mode = padding_mode

    def _apply_image(self, img: Image) -> Image:
        return pad(img, self.padding, self.fill, self.padding_mode)


class Grayscale(BaseTransform):
    """The brightness of each pixel, in one channel or in three."""

    def __init__(self, num_output_channels: int = 1, keys: Keys = None) -> None:
        super().__init__(keys)
        self.num_output_channels = num_output_channels

    def _apply_image(self, img: Image) -> Image:
        return to_grayscale(img, self.num_output_channels)
