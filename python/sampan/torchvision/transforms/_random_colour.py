"""Random changes to the values of pixels."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from sampan import torch
from sampan.torchvision.transforms import functional
from sampan.torchvision.transforms._base import Sometimes, Transform, permutation, uniform
from sampan.torchvision.transforms._colour import kernel_sizes
from sampan.torchvision.transforms._images import Image, dimensions, pair

__all__ = [
    "ColorJitter",
    "GaussianBlur",
    "RandomAdjustSharpness",
    "RandomAutocontrast",
    "RandomEqualize",
    "RandomGrayscale",
    "RandomInvert",
    "RandomPosterize",
    "RandomSolarize",
]

Range = Sequence[float]


class ColorJitter(Transform):
    """Four adjustments in a random order. Each takes a range of factors, or how far they stray."""

    _shown = ("brightness", "contrast", "saturation", "hue")

    def __init__(
        self, brightness: Any = 0, contrast: Any = 0, saturation: Any = 0, hue: Any = 0
    ) -> None:
        super().__init__()
        self.brightness = self._factors("brightness", brightness)
        self.contrast = self._factors("contrast", contrast)
        self.saturation = self._factors("saturation", saturation)
        self.hue = self._factors("hue", hue)

    def _factors(self, name: str, given: Any) -> Range | None:
        neutral, limits = (0, (-0.5, 0.5)) if name == "hue" else (1, (0, math.inf))
        if not isinstance(given, Sequence):
            spread = given or 0
            given = max(1 - spread, 0) if neutral else -spread, neutral + spread
        ends = tuple(map(float, self._range(name, given, *limits)))
        return None if ends == (neutral, neutral) else ends

    @staticmethod
    def get_params(
        brightness: Range | None,
        contrast: Range | None,
        saturation: Range | None,
        hue: Range | None,
    ) -> tuple[Any, ...]:
        """The order of the adjustments, and then the factor of each."""
        order, ranges = torch.tensor(permutation(4)), (brightness, contrast, saturation, hue)
        return order, *(None if ends is None else uniform(*ends) for ends in ranges)

    def _draw(self, img: Image) -> tuple[Any, ...]:
        return self.get_params(self.brightness, self.contrast, self.saturation, self.hue)

    def _change(self, img: Image, drawn: tuple[Any, ...]) -> Image:
        order, *factors = drawn
        for i in order.tolist():
            if factors[i] is not None:
                img = getattr(functional, f"adjust_{ColorJitter._shown[i]}")(img, factors[i])
        return img


class GaussianBlur(Transform):
    """A blur whose deviation is drawn from the range `sigma`."""

    _shown = ("kernel_size", "sigma")

    def __init__(self, kernel_size: int | Sequence[int], sigma: Any = (0.1, 2.0)) -> None:
        super().__init__()
        self.kernel_size = kernel_sizes("GaussianBlur", kernel_size)
        self.sigma = self._range("sigma", pair("GaussianBlur", "sigma", sigma))
        if self.sigma[0] == 0:
            raise ValueError(f"GaussianBlur: sigma must be positive, got {sigma}")

    @staticmethod
    def get_params(sigma_min: float, sigma_max: float) -> float:
        return uniform(sigma_min, sigma_max)

    def _draw(self, img: Image) -> float:
        return self.get_params(*self.sigma)

    def _change(self, img: Image, drawn: float) -> Image:
        return functional.gaussian_blur(img, self.kernel_size, drawn)


class RandomGrayscale(Sometimes):
    """Makes the image grey with the probability `p`, and keeps its number of channels."""

    def __init__(self, p: float = 0.1) -> None:
        super().__init__(p)

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.rgb_to_grayscale(img, dimensions("RandomGrayscale", img)[0])


class RandomInvert(Sometimes):
    """`invert`, with the probability `p`."""

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.invert(img)


class RandomAutocontrast(Sometimes):
    """`autocontrast`, with the probability `p`."""

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.autocontrast(img)


class RandomEqualize(Sometimes):
    """`equalize`, with the probability `p`."""

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.equalize(img)


class RandomPosterize(Sometimes):
    """`posterize`, with the probability `p`."""

    _shown, _separator = ("bits", "p"), ","

    def __init__(self, bits: int, p: float = 0.5) -> None:
        super().__init__(p)
        self.bits = bits

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.posterize(img, self.bits)


class RandomSolarize(Sometimes):
    """`solarize`, with the probability `p`."""

    _shown, _separator = ("threshold", "p"), ","

    def __init__(self, threshold: float, p: float = 0.5) -> None:
        super().__init__(p)
        self.threshold = threshold

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.solarize(img, self.threshold)


class RandomAdjustSharpness(Sometimes):
    """`adjust_sharpness`, with the probability `p`."""

    _shown, _separator = ("sharpness_factor", "p"), ","

    def __init__(self, sharpness_factor: float, p: float = 0.5) -> None:
        super().__init__(p)
        self.sharpness_factor = sharpness_factor

    def _change(self, img: Image, drawn: None) -> Image:
        return functional.adjust_sharpness(img, self.sharpness_factor)
