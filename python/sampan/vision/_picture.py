"""Pillow's images, and what stands in for them where there is no Pillow."""

from __future__ import annotations

import sys
from typing import Any

from sampan.vision.image import pillow

#: In the order in which Pillow numbers them.
FILTERS = ("nearest", "lanczos", "bilinear", "bicubic", "box", "hamming")


class Picture:
    """Grey or RGB pixels, which NumPy and the transforms treat as one of Pillow's images."""

    def __init__(self, pixels: Any) -> None:
        self._pixels = pixels
        self.height, self.width = pixels.shape[:2]
        self.size = (self.width, self.height)
        self.mode = "L" if pixels.ndim == 2 else "RGB"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self._pixels.astype(dtype or self._pixels.dtype, order="C")

    def resize(self, size: tuple[int, int], resample: int = 3) -> Picture:
        from sampan.vision._filters import resampled

        return Picture(resampled(self._pixels, size[1], size[0], FILTERS[resample]))

    def __repr__(self) -> str:
        return f"<Picture mode={self.mode} size={self.width}x{self.height}>"

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(
            f"Without Pillow, an image has no {name}. Use numpy.array(image), or a transform."
        )


def picture(pixels: Any) -> Any:
    """An image of a uint8 array in HW or HWC."""
    return Picture(pixels) if pillow() is None else pillow().fromarray(pixels)


def is_picture(value: object) -> bool:
    loaded = sys.modules.get("PIL.Image")
    return isinstance(value, (Picture, loaded.Image) if loaded else Picture)
