"""Image files, and the form in which data sets give their images."""

from __future__ import annotations

from functools import cache
from importlib import import_module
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


@cache
def pillow() -> Any:
    """`PIL.Image`, or None where it is not installed."""
    try:
        return import_module("PIL.Image")
    except ImportError:
        return None


def open_image(path: Any) -> Any:
    if pillow() is None:
        raise ModuleNotFoundError(
            f"Reading the image file {path} needs Pillow, which is not installed. Natively, run "
            "`pip install pillow`. On WebAssembly, give the images as NumPy arrays.",
            name="PIL",
        )
    return pillow().open(path)


def read_rgb(path: Any, backend: str) -> Any:
    with open_image(path) as file:
        image = file.convert("RGB")
    if backend != "cv2":
        return image
    import numpy as np

    return np.array(import_module("PIL.ImageOps").exif_transpose(image))


def image_load(path: Any, backend: str | None = None) -> Any:
    """One of Pillow's images, a BGR array as OpenCV gives it, or an RGB uint8 tensor in CHW."""
    backend = checked_backend("image_load", backend, "tensor")
    if backend == "pil":
        return open_image(path)
    pixels = read_rgb(path, "cv2")
    if backend == "cv2":
        return pixels[..., ::-1].copy()
    return from_array(pixels.transpose(2, 0, 1))
