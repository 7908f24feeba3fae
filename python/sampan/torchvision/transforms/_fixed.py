"""Transforms that draw no random numbers. Each holds the arguments of its function."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan.torchvision.transforms import functional
from sampan.torchvision.transforms._base import Described, Transform
from sampan.torchvision.transforms._geometry import BILINEAR, as_mode, margins, resized_size
from sampan.torchvision.transforms._images import Image, pair

__all__ = [
    "CenterCrop",
    "ConvertImageDtype",
    "FiveCrop",
    "Grayscale",
    "Normalize",
    "PILToTensor",
    "Pad",
    "Resize",
    "TenCrop",
    "ToPILImage",
    "ToTensor",
]


class ToTensor(Described):
    """Pillow's image, or an array in HW or HWC, in CHW. Pixels of uint8 are scaled to [0, 1]."""

    def __call__(self, pic: Image) -> Any:
        return functional.to_tensor(pic)


class PILToTensor(Described):
    """Pillow's image in CHW, with its values unchanged."""

    def __call__(self, pic: Image) -> Any:
        return functional.pil_to_tensor(pic)


class ToPILImage(Described):
    """Pillow's image of a tensor in CHW or an array in HWC."""

    def __init__(self, mode: str | None = None) -> None:
        self.mode = mode

    def __call__(self, pic: Any) -> Image:
        return functional.to_pil_image(pic, self.mode)

    def _settings(self) -> dict[str, Any]:
        return {"mode": self.mode} if self.mode else {}


class ConvertImageDtype(Transform):
    """The image in another dtype, in which white stays white."""

    def __init__(self, dtype: Any) -> None:
        super().__init__()
        self.dtype = dtype

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.convert_image_dtype(img, self.dtype)


class Normalize(Transform):
    """(tensor - mean) / std, by channel."""

    _shown = ("mean", "std")

    def __init__(self, mean: Any, std: Any, inplace: bool = False) -> None:
        super().__init__()
        self.mean, self.std, self.inplace = mean, std, inplace

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.normalize(img, self.mean, self.std, self.inplace)


class Resize(Transform):
    """The image at (height, width), or in proportion with `size` as its shorter side."""

    _shown = ("size", "interpolation", "max_size", "antialias")

    def __init__(
        self,
        size: int | Sequence[int],
        interpolation: Any = BILINEAR,
        max_size: int | None = None,
        antialias: bool | None = True,
    ) -> None:
        super().__init__()
        resized_size(1, 1, size, None)
        self.size, self.interpolation = size, as_mode(interpolation)
        self.max_size, self.antialias = max_size, antialias

    _resize = staticmethod(functional.resize)

    def _change(self, img: Image, drawn: None) -> Image:
        return self._resize(img, self.size, self.interpolation, self.max_size, self.antialias)


class _Crop(Transform):
    _shown: tuple[str, ...] = ("size",)

    def __init__(self, size: int | Sequence[int]) -> None:
        super().__init__()
        self.size = pair(type(self).__name__, "size", size)


class CenterCrop(_Crop):
    """The middle of the image, with a black border if the image is too small."""

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.center_crop(img, self.size)


class FiveCrop(_Crop):
    """A tuple of the four corners and the middle."""

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.five_crop(img, self.size)


class TenCrop(_Crop):
    """`FiveCrop` of the image, and then of its mirror image."""

    _shown = ("size", "vertical_flip")

    def __init__(self, size: int | Sequence[int], vertical_flip: bool = False) -> None:
        super().__init__(size)
        self.vertical_flip = vertical_flip

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.ten_crop(img, self.size, self.vertical_flip)


class Pad(Transform):
    """A border, of one width, of (across, down), or of (left, top, right, bottom)."""

    _shown = ("padding", "fill", "padding_mode")

    def __init__(self, padding: Any, fill: Any = 0, padding_mode: str = "constant") -> None:
        super().__init__()
        margins(padding, padding_mode)
        self.padding, self.fill, self.padding_mode = padding, fill, padding_mode

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.pad(img, self.padding, self.fill, self.padding_mode)


class Grayscale(Transform):
    """The brightness of each pixel, in one channel or in three."""

    _shown = ("num_output_channels",)

    def __init__(self, num_output_channels: int = 1) -> None:
        super().__init__()
        self.num_output_channels = num_output_channels

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.rgb_to_grayscale(img, self.num_output_channels)
