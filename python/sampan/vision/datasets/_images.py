from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sampan import get_default_dtype
from sampan.io._dataset import Dataset
from sampan.utils._datasets import checked_mode
from sampan.vision.image import checked_backend, picture

Transform = Callable[[Any], Any]


class StoredImages(Dataset):
    """Images that stay uint8 in memory, and take their backend's form one at a time."""

    def __init__(self, mode: str, transform: Transform | None, backend: str | None) -> None:
        self.mode = checked_mode(self, mode)
        self.transform = transform
        self.backend = checked_backend(type(self).__name__, backend)
        self.dtype = get_default_dtype()

    def _image(self, pixels: Any, array_dtype: str) -> Any:
        image = picture(pixels) if self.backend == "pil" else pixels.astype(array_dtype)
        if self.transform is not None:
            image = self.transform(image)
        return image if self.backend == "pil" else image.astype(self.dtype)
