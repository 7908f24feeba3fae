"""Resizing as Pillow does it: a filter widens as the image shrinks, so that no pixel is skipped."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

#: Each filter's weight at a distance in pixels.
_FILTERS: dict[str, Callable[[Any], Any]] = {
    "lanczos": lambda d: np.sinc(d) * np.sinc(d / 3) * (abs(d) < 3),
    "bilinear": lambda d: np.maximum(1 - abs(d), 0),
    "bicubic": lambda d: np.select(
        [abs(d) < 1, abs(d) < 2],
        [np.polyval([1.5, -2.5, 0, 1], abs(d)), np.polyval([-0.5, 2.5, -4, 2], abs(d))],
    ),
    "box": lambda d: (d > -0.5) & (d <= 0.5),
    "hamming": lambda d: np.sinc(d) * (0.54 + 0.46 * np.cos(np.pi * d)) * (abs(d) < 1),
}
#: Pillow's weights are multiples of this, which decides how halves round.
_STEP = 2.0**-22


@lru_cache(64)
def _weights(before: int, after: int, kind: str) -> Any:
    """The share of each old pixel in each new one."""
    scale = before / after
    if kind == "nearest":
        # Pillow adds up the steps, and their rounding errors settle ties.
        steps = np.full(after, scale)
        steps[0] /= 2
        return np.eye(before)[np.cumsum(steps).astype(int)]
    if kind == "area":  # OpenCV's, in which a pixel counts by how much of it is covered.
        edges = np.arange(after + 1)[:, None] * scale
        return np.diff(np.clip(edges - np.arange(before), 0, 1), axis=0) / scale
    centres = (np.arange(after)[:, None] + 0.5) * scale
    weights = _FILTERS[kind]((np.arange(before) - centres + 0.5) * (1 / max(scale, 1)))
    return np.round(weights / weights.sum(1, keepdims=True) / _STEP) * _STEP


def resampled(pixels: Any, height: int, width: int, kind: str) -> Any:
    """An array in HW or HWC at another size."""
    for axis, size in ((1, width), (0, height)):
        mixed = pixels.swapaxes(axis, -1) @ _weights(pixels.shape[axis], size, kind).T
        if pixels.dtype.kind in "iu":
            limits = np.iinfo(pixels.dtype)
            mixed = np.floor(mixed + 0.5).clip(limits.min, limits.max)
        pixels = mixed.swapaxes(axis, -1).astype(pixels.dtype)
    return pixels
