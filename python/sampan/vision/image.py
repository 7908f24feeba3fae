"""Image files, and the form in which data sets give their images."""

from __future__ import annotations

import sys
from typing import Any

from sampan._bridge.wire import from_array

_backend = "pil"


def checked_backend(owner: str, backend: str | None, *others: str) -> str:
    known = ("pil", "cv2", *others)
    if (chosen := _backend if backend is None else backend) not in known:
        raise ValueError(f"{owner}: the backend must be one of {known}, got {chosen!r}")
    return chosen


def set_image_backend(backend: str) -> None:
    """Chooses Pillow's images ("pil"), NumPy's arrays ("cv2") or tensors ("tensor")."""
    global _backend
    _backend = checked_backend("set_image_backend", str(backend), "tensor")


def get_image_backend() -> str:
    return _backend


def is_picture(value: object) -> bool:
    """Whether it is one of Pillow's images. Asking does not load Pillow."""
    loaded = sys.modules.get("PIL.Image")
    return loaded is not None and isinstance(value, loaded.Image)


def picture(pixels: Any) -> Any:
    """Pillow's image of a uint8 array in HW or HWC."""
    from PIL import Image

    return Image.fromarray(pixels)


def read_rgb(path: Any, backend: str) -> Any:
    from PIL import Image, ImageOps

    with Image.open(path) as file:
        image = file.convert("RGB")
    if backend != "cv2":
        return image
    import numpy as np

    return np.array(ImageOps.exif_transpose(image))


def image_load(path: Any, backend: str | None = None) -> Any:
    """One of Pillow's images, a BGR array as OpenCV gives it, or an RGB uint8 tensor in CHW."""
    backend = checked_backend("image_load", backend, "tensor")
    if backend == "pil":
        from PIL import Image

        return Image.open(path)
    pixels = read_rgb(path, "cv2")
    if backend == "cv2":
        return pixels[..., ::-1].copy()
    return from_array(pixels.transpose(2, 0, 1))
