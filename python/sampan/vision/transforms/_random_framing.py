from __future__ import annotations

import math
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.transforms._base import BaseTransform, Keys, share
from sampan.vision.transforms._framing import crop, erase, hflip, pad, vflip
from sampan.vision.transforms._planes import Image, array_of, colour, pair, size_of
from sampan.vision.transforms._warps import resize

__all__ = [
    "RandomCrop",
    "RandomErasing",
    "RandomHorizontalFlip",
    "RandomResizedCrop",
    "RandomVerticalFlip",
]


class _RandomFlip(BaseTransform):
    _flip: ClassVar[Callable[[Image], Image]]

    def __init__(self, prob: float = 0.5, keys: Keys = None) -> None:
        super().__init__(keys)
        self.prob = share(self, "prob", prob)

    def _apply_image(self, img: Image) -> Image:
        return type(self)._flip(img) if random.random() < self.prob else img


class RandomHorizontalFlip(_RandomFlip):
    """Left and right exchanged, with the chance `prob`."""

    _flip = hflip


class RandomVerticalFlip(_RandomFlip):
    """Upside down, with the chance `prob`."""

    _flip = vflip


class RandomCrop(BaseTransform):
    """A rectangle of this size from anywhere in the image, which may be padded first."""

    def __init__(
        self,
        size: int | Sequence[int],
        padding: int | Sequence[int] | None = None,
        pad_if_needed: bool = False,
        fill: Any = 0,
        padding_mode: str = "constant",
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.size = pair("RandomCrop", "size", size)
        self.padding = padding
        self.pad_if_needed = pad_if_needed
        self.fill = fill
        self.padding_mode = padding_mode

    def _apply_image(self, img: Image) -> Image:
        if self.padding is not None:
            img = pad(img, self.padding, self.fill, self.padding_mode)
        (height, width), (rows, columns) = self.size, size_of("RandomCrop", img)
        if any(lacking := (max(width - columns, 0), max(height - rows, 0))):
            if not self.pad_if_needed:
                raise ValueError(
                    f"RandomCrop: the size {self.size} must fit in the image, got {(rows, columns)}"
                )
            img = pad(img, lacking, self.fill, self.padding_mode)
        return crop(img, *self._get_param(img, self.size))

    def _get_param(self, img: Image, output_size: Sequence[int]) -> tuple[int, int, int, int]:
        """The arguments of `crop`. Programs call this to crop an image and its labels alike."""
        (height, width), (rows, columns) = output_size, size_of("RandomCrop", img)
        if (rows, columns) == (height, width):
            return 0, 0, height, width
        return random.randint(0, rows - height), random.randint(0, columns - width), height, width


class _RandomRectangle(BaseTransform):
    """Its share of the image is within `scale`, and the ratio of its sides within `ratio`."""

    def __init__(self, scale: Sequence[float], ratio: Sequence[float], keys: Keys) -> None:
        super().__init__(keys)
        if not (0 <= scale[0] <= scale[1] and 0 < ratio[0] <= ratio[1]):
            raise AssertionError(
                f"{type(self).__name__}: scale and ratio must be rising ranges of positive "
                f"numbers, got {scale} and {ratio}"
            )
        self.scale = scale
        self.ratio = ratio

    def _attempts(self, whole: int) -> Iterator[tuple[int, int]]:
        from numpy.random import uniform

        for _ in range(10):
            area = uniform(self.scale[0], self.scale[1]) * whole
            ratio = math.exp(uniform(math.log(self.ratio[0]), math.log(self.ratio[1])))
            yield round(math.sqrt(area * ratio)), round(math.sqrt(area / ratio))


class RandomResizedCrop(_RandomRectangle):
    """A random rectangle of the image, resized."""

    def __init__(
        self,
        size: int | Sequence[int],
        scale: Sequence[float] = (0.08, 1.0),
        ratio: Sequence[float] = (3 / 4, 4 / 3),
        interpolation: str = "bilinear",
        keys: Keys = None,
    ) -> None:
        super().__init__(scale, ratio, keys)
        self.size = pair("RandomResizedCrop", "size", size)
        self.interpolation = interpolation

    def _apply_image(self, img: Image) -> Image:
        rows, columns = size_of("RandomResizedCrop", img)
        for width, height in self._attempts(rows * columns):
            if 0 < height <= rows and 0 < width <= columns:
                top, left = random.randint(0, rows - height), random.randint(0, columns - width)
                break
        else:
            height = min(rows, round(columns / self.ratio[0]))
            width = min(columns, round(rows * self.ratio[1]))
            top, left = (rows - height) // 2, (columns - width) // 2
        return resize(crop(img, top, left, height, width), self.size, self.interpolation)


class RandomErasing(_RandomRectangle):
    """With the chance `prob`, a random rectangle filled with `value`, or noise for "random"."""

    def __init__(
        self,
        prob: float = 0.5,
        scale: Sequence[float] = (0.02, 0.33),
        ratio: Sequence[float] = (0.3, 3.3),
        value: Any = 0,
        inplace: bool = False,
        keys: Keys = None,
    ) -> None:
        super().__init__(scale, ratio, keys)
        if isinstance(value, str) and value != "random":
            raise ValueError(f'RandomErasing: value must be numbers or "random", got {value!r}')
        share(self, "scale", scale[1])
        self.prob = share(self, "prob", prob)
        self.value = value
        self.inplace = inplace

    def _apply_image(self, img: Image) -> Image:
        from numpy.random import randint

        rows, columns = size_of("RandomErasing", img)
        for height, width in self._attempts(rows * columns) if random.random() < self.prob else ():
            if height < rows and width < columns:
                patch = self._patch(img, height, width)
                top, left = randint(rows - height + 1), randint(columns - width + 1)
                return erase(img, top, left, height, width, patch, self.inplace)
        return img

    def _patch(self, img: Image, height: int, width: int) -> Any:
        from numpy.random import normal

        is_noise = isinstance(self.value, str)
        if not isinstance(img, Tensor):
            channels = array_of("RandomErasing", img).shape[2]
            return normal(size=(height, width, channels)) * 255 if is_noise else self.value
        if is_noise:
            return ops.astype(ops.randn([img.shape[-3], height, width]), img.dtype)
        return colour("RandomErasing", self.value, img)
