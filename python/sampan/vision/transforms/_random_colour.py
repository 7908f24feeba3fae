from __future__ import annotations

import math
import random
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from sampan.vision.transforms import _colour
from sampan.vision.transforms._base import BaseTransform, Compose, Keys, span
from sampan.vision.transforms._planes import Image

__all__ = [
    "BrightnessTransform",
    "ColorJitter",
    "ContrastTransform",
    "HueTransform",
    "SaturationTransform",
]

Amount = float | Sequence[float]


class _Adjustment(BaseTransform):
    """A factor drawn from the range `value`, or from within `value` of the neutral one."""

    _adjust: ClassVar[Callable[[Image, float], Image]]
    _least, _neutral, _most = 0.0, 1.0, math.inf

    def __init__(self, value: Amount, keys: Keys = None) -> None:
        super().__init__(keys)
        low, high = span(self, "value", value, self._neutral)
        if self._neutral and not isinstance(value, Sequence):
            low = max(low, 0)
        if not self._least <= low <= high <= self._most:
            raise ValueError(
                f"{type(self).__name__}: the factors must rise within "
                f"[{self._least}, {self._most}], got {[low, high]}"
            )
        self.value = None if low == high == self._neutral else [low, high]

    def _apply_image(self, img: Image) -> Image:
        return type(self)._adjust(img, random.uniform(*self.value)) if self.value else img


class BrightnessTransform(_Adjustment):
    """A random brightness."""

    _adjust = _colour.adjust_brightness


class ContrastTransform(_Adjustment):
    """A random contrast."""

    _adjust = _colour.adjust_contrast


class SaturationTransform(_Adjustment):
    """A random saturation."""

    _adjust = _colour.adjust_saturation


class HueTransform(_Adjustment):
    """A random turn of the colour wheel."""

    _adjust = _colour.adjust_hue
    _least, _neutral, _most = -0.5, 0.0, 0.5


class ColorJitter(BaseTransform):
    """A random brightness, contrast, saturation and hue, in a random order."""

    def __init__(
        self,
        brightness: Amount | None = 0,
        contrast: Amount | None = 0,
        saturation: Amount | None = 0,
        hue: Amount | None = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.brightness = brightness
        self.contrast = contrast
        self.saturation = saturation
        self.hue = hue
        self._steps()  # Refuses a wrong amount now, and not at the first image.

    def _steps(self) -> list[Any]:
        amounts = {
            BrightnessTransform: self.brightness,
            ContrastTransform: self.contrast,
            SaturationTransform: self.saturation,
            HueTransform: self.hue,
        }
        return [step(amount) for step, amount in amounts.items() if amount is not None]

    def _apply_image(self, img: Image) -> Image:
        random.shuffle(steps := self._steps())
        return Compose(steps)(img)
