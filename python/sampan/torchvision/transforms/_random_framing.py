"""Random flips, crops and erasures."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from sampan import torch
from sampan.torchvision.transforms import functional
from sampan.torchvision.transforms._base import Sometimes, Transform, integer, log_uniform, uniform
from sampan.torchvision.transforms._geometry import BILINEAR, as_mode, margins
from sampan.torchvision.transforms._images import Image, dimensions, pair

__all__ = [
    "RandomCrop",
    "RandomErasing",
    "RandomHorizontalFlip",
    "RandomResizedCrop",
    "RandomVerticalFlip",
]

Range = Sequence[float]
#: The top, the left, the height and the width.
Rectangle = tuple[int, int, int, int]

_ATTEMPTS = 10


def _sides(area: int, scale: Range, ratio: Range) -> tuple[int, int]:
    """Two sides with a share of `area` in `scale`, the first over the second in `ratio`."""
    share, aspect = area * uniform(*scale), log_uniform(*ratio)
    return round(math.sqrt(share * aspect)), round(math.sqrt(share / aspect))


def _placed(rows: int, columns: int, height: int, width: int) -> Rectangle:
    return integer(0, rows - height + 1), integer(0, columns - width + 1), height, width


class RandomHorizontalFlip(Sometimes):
    """Exchanges left and right with the probability `p`."""

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.hflip(img)


class RandomVerticalFlip(Sometimes):
    """Turns the image upside down with the probability `p`."""

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.vflip(img)


class RandomCrop(Transform):
    """A rectangle of `size` from anywhere in the image, after that has been padded."""

    _shown: tuple[str, ...] = ("size", "padding")

    def __init__(
        self,
        size: int | Sequence[int],
        padding: Any = None,
        pad_if_needed: bool = False,
        fill: Any = 0,
        padding_mode: str = "constant",
    ) -> None:
        super().__init__()
        margins(padding or 0, padding_mode)
        self.size = tuple(map(int, pair("RandomCrop", "size", size)))
        self.padding, self.pad_if_needed = padding, pad_if_needed
        self.fill, self.padding_mode = fill, padding_mode

    @staticmethod
    def get_params(img: Image, output_size: Sequence[int]) -> Rectangle:
        """The arguments of `crop`."""
        _, rows, columns = dimensions("RandomCrop", img)
        return RandomCrop._rectangle(rows, columns, *output_size)

    @staticmethod
    def _check_fit(rows: int, columns: int, height: int, width: int) -> None:
        if height > rows or width > columns:
            raise ValueError(f"RandomCrop: {(height, width)} exceeds the image, {(rows, columns)}")

    @classmethod
    def _rectangle(cls, rows: int, columns: int, height: int, width: int) -> Rectangle:
        cls._check_fit(rows, columns, height, width)
        is_whole = (height, width) == (rows, columns)
        return (0, 0, rows, columns) if is_whole else _placed(rows, columns, height, width)

    def _draw(self, img: Image) -> tuple[list[list[int]], Rectangle]:
        _, rows, columns = dimensions("RandomCrop", img)
        left, top, right, bottom = border = margins(self.padding or 0, self.padding_mode)
        rows, columns, (height, width) = top + rows + bottom, left + columns + right, self.size
        across, down = (max(n, 0) * self.pad_if_needed for n in (width - columns, height - rows))
        rectangle = self._rectangle(rows + 2 * down, columns + 2 * across, height, width)
        return [border, [across, down] * 2], rectangle

    def _change(self, img: Image, drawn: tuple[list[list[int]], Rectangle]) -> Image:
        borders, rectangle = drawn
        for border in filter(any, borders):
            img = functional.pad(img, border, self.fill, self.padding_mode)
        return functional.crop(img, *rectangle)


class RandomResizedCrop(Transform):
    """A rectangle with a share of the area in `scale` and a shape in `ratio`, at `size`."""

    _shown = ("size", "scale", "ratio", "interpolation", "antialias")
    _resize = staticmethod(functional.resize)

    def __init__(
        self,
        size: int | Sequence[int],
        scale: Range = (0.08, 1.0),
        ratio: Range = (3 / 4, 4 / 3),
        interpolation: Any = BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        super().__init__()
        self.size = pair("RandomResizedCrop", "size", size)
        self.scale, self.ratio = self._range("scale", scale), self._range("ratio", ratio)
        self.interpolation, self.antialias = as_mode(interpolation), antialias

    @staticmethod
    def get_params(img: Image, scale: Range, ratio: Range) -> Rectangle:
        """The arguments of `crop`. If no draw fits, it is the largest in the middle that does."""
        _, rows, columns = dimensions("RandomResizedCrop", img)
        for _ in range(_ATTEMPTS):
            width, height = _sides(rows * columns, scale, ratio)
            if 0 < height <= rows and 0 < width <= columns:
                return _placed(rows, columns, height, width)
        height = min(rows, round(columns / min(ratio)))
        width = min(columns, round(rows * max(ratio)))
        return (rows - height) // 2, (columns - width) // 2, height, width

    def _draw(self, img: Image) -> Rectangle:
        return self.get_params(img, self.scale, self.ratio)

    def _change(self, img: Image, drawn: Rectangle) -> Image:
        part = functional.crop(img, *drawn)
        return self._resize(part, self.size, self.interpolation, None, self.antialias)

    def _settings(self) -> dict[str, Any]:
        ranges = {"scale": self.scale, "ratio": self.ratio}
        rounded = {name: tuple(round(end, 4) for end in ends) for name, ends in ranges.items()}
        return super()._settings() | rounded


class RandomErasing(Sometimes):
    """Overwrites a rectangle of a tensor with `value`, or with normal noise if that is "random"."""

    _shown = ("p", "scale", "ratio", "value", "inplace")

    def __init__(
        self,
        p: float = 0.5,
        scale: Range = (0.02, 0.33),
        ratio: Range = (0.3, 3.3),
        value: Any = 0,
        inplace: bool = False,
    ) -> None:
        super().__init__(p)
        if not 0 <= p <= 1:
            raise ValueError(f"RandomErasing: p must be in [0, 1], got {p}")
        if isinstance(value, str) and value != "random":
            raise ValueError(f'RandomErasing: value must be numbers or "random", got {value!r}')
        self.scale, self.ratio = self._range("scale", scale, 0, 1), self._range("ratio", ratio)
        self.value, self.inplace = value, inplace

    @staticmethod
    def get_params(img: Image, scale: Range, ratio: Range, value: Any = None) -> tuple[Any, ...]:
        """The arguments of `erase`. If no draw fits, they leave the image as it is."""
        channels, rows, columns = dimensions("RandomErasing", img)
        if value is not None and len(value) not in (1, channels):
            raise ValueError(f"RandomErasing: give one value or {channels}, got {value}")
        for _ in range(_ATTEMPTS):
            height, width = _sides(rows * columns, scale, ratio)
            if height < rows and width < columns:
                if value is None:
                    patch = torch.empty(channels, height, width, dtype=torch.float32).normal_()
                else:
                    patch = torch.tensor(value).reshape(-1, 1, 1)
                return *_placed(rows, columns, height, width), patch
        return 0, 0, 0, 0, 0

    def _draw(self, img: Image) -> tuple[Any, ...]:
        values = self.value if isinstance(self.value, Sequence) else [self.value]
        is_noise = self.value in ("random", None)
        return self.get_params(img, self.scale, self.ratio, None if is_noise else values)

    def _change(self, img: Image, drawn: tuple[Any, ...]) -> Image:
        return functional.erase(img, *drawn, self.inplace)
