"""The two ways in which OpenCV resizes an array and `interpolate` does not."""

from functools import lru_cache
from typing import Any

import numpy as np


@lru_cache(64)
def _area(before: int, after: int) -> Any:
    """A pixel counts by how much of it is covered."""
    scale = before / after
    edges = np.arange(after + 1)[:, None] * scale
    return np.diff(np.clip(edges - np.arange(before), 0, 1), axis=0) / scale


@lru_cache(64)
def _lanczos(before: int, after: int) -> Any:
    """The eight nearest pixels count, and the outermost repeat beyond the edges."""
    centres = (np.arange(after)[:, None] + 0.5) * before / after - 0.5
    taps = np.floor(centres).astype(int) + np.arange(-3, 5)
    shares = np.sinc(taps - centres) * np.sinc((taps - centres) / 4)
    weights = np.zeros((after, before))
    np.add.at(weights, (np.arange(after)[:, None], taps.clip(0, before - 1)), shares)
    return weights / weights.sum(1, keepdims=True)


def resampled(pixels: Any, height: int, width: int, kind: str) -> Any:
    """An array in HW or HWC at another size."""
    weights = _area if kind == "area" else _lanczos
    mixed = pixels
    for axis, size in enumerate((height, width)):
        mixed = (mixed.swapaxes(axis, -1) @ weights(pixels.shape[axis], size).T).swapaxes(axis, -1)
    if pixels.dtype.kind in "iu":
        limits = np.iinfo(pixels.dtype)
        mixed = np.floor(mixed + 0.5).clip(limits.min, limits.max)
    return mixed.astype(pixels.dtype)
