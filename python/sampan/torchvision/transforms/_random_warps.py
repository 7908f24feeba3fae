"""Random rotations, affine maps and changes of perspective."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sampan.torchvision.transforms import functional
from sampan.torchvision.transforms._base import Sometimes, Transform, integer, uniform
from sampan.torchvision.transforms._geometry import BILINEAR, NEAREST, as_mode
from sampan.torchvision.transforms._images import Image, dimensions

__all__ = ["RandomAffine", "RandomPerspective", "RandomRotation"]

Range = Sequence[float]
Corners = list[list[int]]


def _angles(owner: str, name: str, given: Any, lengths: tuple[int, ...] = (2,)) -> list[float]:
    """Ranges of degrees. One number is that far to either side."""
    ends = list(map(float, given if isinstance(given, Sequence) else (-given, given)))
    if len(ends) not in lengths or ends[0] > ends[1] or ends[-2] > ends[-1]:
        raise ValueError(f"{owner}: {name} must be a range, or a number from 0 up, got {given}")
    return ends


class RandomRotation(Transform):
    """Turns the image by an angle in the range `degrees`."""

    _shown = ("degrees", "interpolation", "expand", "center", "fill")

    def __init__(
        self,
        degrees: float | Range,
        interpolation: Any = NEAREST,
        expand: bool = False,
        center: Range | None = None,
        fill: Any = 0,
    ) -> None:
        super().__init__()
        self.degrees = _angles("RandomRotation", "degrees", degrees)
        self.interpolation, self.expand = as_mode(interpolation), expand
        self.fill, self.center = fill or 0, center

    @staticmethod
    def get_params(degrees: Range) -> float:
        return uniform(*degrees)

    def _draw(self, img: Image) -> float:
        return self.get_params(self.degrees)

    def _change(self, img: Image, drawn: float) -> Image:
        settings = self.interpolation, self.expand, self.center, self.fill
        return functional.rotate(img, drawn, *settings)

    def _settings(self) -> dict[str, Any]:
        return {name: value for name, value in super()._settings().items() if value is not None}


class RandomAffine(Transform):
    """Turns, moves, scales and shears the image. `translate` is in shares of its two sides."""

    _shown = ("degrees", "translate", "scale", "shear", "interpolation", "fill", "center")

    def __init__(
        self,
        degrees: float | Range,
        translate: Range | None = None,
        scale: Range | None = None,
        shear: float | Range | None = None,
        interpolation: Any = NEAREST,
        fill: Any = 0,
        center: Range | None = None,
    ) -> None:
        super().__init__()
        self.degrees = _angles("RandomAffine", "degrees", degrees)
        if translate is not None:
            self._range("translate", sorted(translate), 0, 1)
        self.translate = translate
        self.scale = None if scale is None else self._range("scale", scale)
        self.shear = None if shear is None else _angles("RandomAffine", "shear", shear, (2, 4))
        self.interpolation, self.fill, self.center = as_mode(interpolation), fill or 0, center

    @staticmethod
    def get_params(
        degrees: Range,
        translate: Range | None,
        scale_ranges: Range | None,
        shears: Range | None,
        img_size: Sequence[int],
    ) -> tuple[Any, ...]:
        """The arguments of `affine`. `img_size` is the width and the height."""
        angle, shift = uniform(*degrees), (0, 0)
        if translate is not None:
            across, down = translate[0] * img_size[0], translate[1] * img_size[1]
            shift = round(uniform(-across, across)), round(uniform(-down, down))
        scale = 1.0 if scale_ranges is None else uniform(*scale_ranges)
        ranges = (shears[:2], shears[2:]) if shears else ((), ())
        return angle, shift, scale, tuple(uniform(*ends) if ends else 0.0 for ends in ranges)

    def _draw(self, img: Image) -> tuple[Any, ...]:
        size = dimensions("RandomAffine", img)[:0:-1]
        return self.get_params(self.degrees, self.translate, self.scale, self.shear, size)

    def _change(self, img: Image, drawn: tuple[Any, ...]) -> Image:
        return functional.affine(img, *drawn, self.interpolation, self.fill, self.center)

    def _settings(self) -> dict[str, Any]:
        settings = super()._settings().items()
        return {name: value for name, value in settings if value not in (None, NEAREST, 0)}


class RandomPerspective(Sometimes):
    """Moves each corner inwards, by up to `distortion_scale` of the way to the middle."""

    def __init__(
        self,
        distortion_scale: float = 0.5,
        p: float = 0.5,
        interpolation: Any = BILINEAR,
        fill: Any = 0,
    ) -> None:
        super().__init__(p)
        self.distortion_scale = distortion_scale
        self.interpolation, self.fill = as_mode(interpolation), fill or 0

    @staticmethod
    def get_params(width: int, height: int, distortion_scale: float) -> tuple[Corners, Corners]:
        """The corners, clockwise from the top left, and where they go."""

        def near(end: int, size: int) -> int:
            reach = int(distortion_scale * (size // 2))
            return integer(end - reach, end + 1) if end else integer(0, reach + 1)

        corners = [[0, 0], [width - 1, 0], [width - 1, height - 1], [0, height - 1]]
        return corners, [[near(x, width), near(y, height)] for x, y in corners]

    def _draw(self, img: Image) -> tuple[Corners, Corners]:
        _, height, width = dimensions("RandomPerspective", img)
        return self.get_params(width, height, self.distortion_scale)

    def _change(self, img: Image, drawn: tuple[Corners, Corners]) -> Image:
        return functional.perspective(img, *drawn, self.interpolation, self.fill)
