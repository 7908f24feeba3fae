from __future__ import annotations

import random
from collections.abc import Sequence
from typing import Any

from sampan.vision.transforms._base import BaseTransform, Keys, share, span
from sampan.vision.transforms._planes import Image, size_of
from sampan.vision.transforms._warps import Point, affine, perspective, rotate

__all__ = ["RandomAffine", "RandomPerspective", "RandomRotation"]


class RandomRotation(BaseTransform):
    """A turn by an angle in the range `degrees`, or by at most that many either way."""

    def __init__(
        self,
        degrees: float | Sequence[float],
        interpolation: str = "nearest",
        expand: bool = False,
        center: Point | None = None,
        fill: Any = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.degrees = span(self, "degrees", degrees)
        self.interpolation = interpolation
        self.expand = expand
        self.center = center
        self.fill = fill

    def _apply_image(self, img: Image) -> Image:
        angle = random.uniform(*self.degrees)
        return rotate(img, angle, self.interpolation, self.expand, self.center, self.fill)


class RandomAffine(BaseTransform):
    """A random turn, shear and scale, and a move by at most the shares `translate` of the size."""

    def __init__(
        self,
        degrees: float | Sequence[float],
        translate: Sequence[float] | None = None,
        scale: Sequence[float] | None = None,
        shear: float | Sequence[float] | None = None,
        interpolation: str = "nearest",
        fill: Any = 0,
        center: Point | None = None,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        if translate is not None and (
            len(translate) != 2 or not all(0 <= t <= 1 for t in translate)
        ):
            raise ValueError(f"RandomAffine: translate must be two shares, got {translate}")
        if scale is not None and (len(scale) != 2 or min(scale) <= 0):
            raise ValueError(f"RandomAffine: scale must be two positive numbers, got {scale}")
        self.degrees = span(self, "degrees", degrees)
        self.translate = translate
        self.scale = scale
        self.shear = None if shear is None else span(self, "shear", shear, sizes=(2, 4))
        self.interpolation = interpolation
        self.fill = fill
        self.center = center

    def _apply_image(self, img: Image) -> Image:
        sizes = size_of("RandomAffine", img)[::-1]
        angle = random.uniform(*self.degrees)
        move, shear = [0, 0], [0.0, 0.0]
        for axis, most in enumerate(self.translate or ()):
            move[axis] = int(random.uniform(-most * sizes[axis], most * sizes[axis]))
        scale = random.uniform(*self.scale) if self.scale else 1
        bounds = self.shear or []
        for axis in range(len(bounds) // 2):
            shear[axis] = random.uniform(bounds[2 * axis], bounds[2 * axis + 1])
        return affine(img, angle, move, scale, shear, self.interpolation, self.fill, self.center)


class RandomPerspective(BaseTransform):
    """With the chance `prob`, each corner moved inwards by up to `distortion_scale` of the way."""

    def __init__(
        self,
        prob: float = 0.5,
        distortion_scale: float = 0.5,
        interpolation: str = "nearest",
        fill: Any = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.prob = share(self, "prob", prob)
        self.distortion_scale = share(self, "distortion_scale", distortion_scale)
        self.interpolation = interpolation
        self.fill = fill

    def _apply_image(self, img: Image) -> Image:
        rows, columns = size_of("RandomPerspective", img)
        if random.random() >= self.prob:
            return img

        def near(is_far: int, size: int) -> int:
            reach = int(self.distortion_scale * (size // 2)) + 1
            return int(random.uniform(size - reach, size) if is_far else random.uniform(0, reach))

        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        start = [(x * (columns - 1), y * (rows - 1)) for x, y in corners]
        end = [(near(x, columns), near(y, rows)) for x, y in corners]
        return perspective(img, start, end, self.interpolation, self.fill)
