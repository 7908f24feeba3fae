"""How images were prepared for the published weights."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan.torch import nn
from sampan.torchvision.transforms import InterpolationMode, functional
from sampan.vision.image import is_picture


class ImageClassification(nn.Module):
    """Resizes an image or a batch, takes the middle, and normalises it as floats."""

    def __init__(
        self,
        *,
        crop_size: int,
        resize_size: int = 256,
        mean: Sequence[float] = (0.485, 0.456, 0.406),
        std: Sequence[float] = (0.229, 0.224, 0.225),
        interpolation: InterpolationMode = InterpolationMode.BILINEAR,
        antialias: bool | None = True,
    ) -> None:
        super().__init__()
        self.crop_size, self.resize_size = [crop_size], [resize_size]
        self.mean, self.std = list(mean), list(std)
        self.interpolation, self.antialias = interpolation, antialias

    def forward(self, img: Any) -> Any:
        img = functional.resize(img, self.resize_size, self.interpolation, None, self.antialias)
        img = functional.center_crop(img, self.crop_size)
        pixels = functional.pil_to_tensor(img) if is_picture(img) else img
        return functional.normalize(functional.convert_image_dtype(pixels), self.mean, self.std)

    def __repr__(self) -> str:
        names = "crop_size", "resize_size", "mean", "std", "interpolation"
        lines = "".join(f"\n    {name}={getattr(self, name)}" for name in names)
        return f"{type(self).__name__}({lines}\n)"
