"""Transforms that resample. Points are (x, y) from the top left corner, not its pixel's centre."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.vision.image import is_picture
from sampan.vision.transforms._planes import (
    Image,
    as_float,
    colour,
    like,
    pair,
    planes,
    require_choice,
    size_of,
    stored,
)

__all__ = ["affine", "perspective", "resize", "rotate"]

_MODES = ("nearest", "bilinear", "bicubic")

Point = Sequence[float]
#: Takes (x, y, 1) in the result to the place in the image that it shows, up to a factor.
Matrix = list[list[float]]
#: A `fill` for tensors, which are then read as if zeros lay around them.
ZERO_PADDED = object()


def resize(img: Image, size: int | Sequence[int], interpolation: str = "bilinear") -> Image:
    """The image at (height, width), or in proportion with `size` as its shorter side."""
    rows, columns = pair("resize", "the image's size", size_of("resize", img))
    height, width = pair("resize", "size", size)
    if not hasattr(size, "__len__"):
        shorter = min(rows, columns)
        height, width = height * rows // shorter, width * columns // shorter
    mode = interpolation.lower()
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.resize(img, height, width, mode)
    if mode in ("area", "lanczos") and not isinstance(img, Tensor):
        from sampan.vision.transforms._filters import resampled

        return resampled(img, height, width, mode)
    require_choice("resize", "interpolation", mode, (*_MODES, "area"), ValueError)
    x = planes("resize", img)
    resized = ops.interpolate(_batch(as_float(x)), size=[height, width], mode=mode)
    resized = resized if x.is_floating_point() else ops.floor(resized + 0.5)
    return like(img, stored(ops.reshape(resized, [*x.shape[:-2], height, width]), x.dtype))


def rotate(
    img: Image,
    angle: float,
    interpolation: str = "nearest",
    expand: bool = False,
    center: Point | None = None,
    fill: Any = 0,
) -> Image:
    """The image turned anticlockwise by degrees. With `expand`, the result grows to hold it."""
    rows, columns = height, width = size_of("rotate", img)
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        require_choice("rotate", "interpolation", interpolation, _MODES, ValueError)
        return _pillow.rotate(img, angle, interpolation, expand, center, fill)
    middle = (columns / 2, rows / 2)
    cos, sin = (round(f(math.radians(angle % 360)), 15) for f in (math.cos, math.sin))
    matrix = _about(center or middle, (0, 0), [[cos, -sin], [sin, cos]])
    if expand:
        corners = [(x, y, 1) for x in (0, columns) for y in (0, rows)]
        # Paddle rounds a tensor's corners about its middle.
        origin = middle if isinstance(img, Tensor) and fill is not ZERO_PADDED else (0, 0)
        xs, ys = ([_dot(matrix[i], corner) - origin[i] for corner in corners] for i in (0, 1))
        width, height = (math.ceil(max(at)) - math.floor(min(at)) for at in (xs, ys))
        if angle % 90 == 0 and center is None:
            height, width = (columns, rows) if angle % 180 else (rows, columns)
        for row in matrix[:2]:
            row[2] = _dot(row, ((columns - width) / 2, (rows - height) / 2, 1))
    return _warp("rotate", img, matrix, (height, width), interpolation, fill)


def affine(
    img: Image,
    angle: float,
    translate: Point,
    scale: float,
    shear: float | Sequence[float],
    interpolation: str = "nearest",
    fill: Any = 0,
    center: Point | None = None,
) -> Image:
    """The image sheared, scaled, turned clockwise and then moved. Angles are in degrees."""
    rows, columns = size = size_of("affine", img)
    shears = list(shear) if isinstance(shear, Sequence) else [shear, 0]
    if len(translate) != 2 or len(shears) not in (1, 2) or not scale > 0:
        raise ValueError(
            "affine: translate must be two numbers, shear one or two, and scale positive, got "
            f"{translate}, {shear} and {scale}"
        )
    cos, sin = math.cos(math.radians(angle)) / scale, math.sin(math.radians(angle)) / scale
    across, down = (math.tan(math.radians(shears[i])) for i in (0, -1))
    # Undo the turn, then the shear downwards, then that across.
    y = [down * cos - sin, down * sin + cos]
    x = [cos + across * y[0], sin + across * y[1]]
    matrix = _about(center or (columns / 2, rows / 2), translate, [x, y])
    return _warp("affine", img, matrix, size, interpolation, fill)


def perspective(
    img: Image,
    startpoints: Sequence[Point],
    endpoints: Sequence[Point],
    interpolation: str = "nearest",
    fill: Any = 0,
) -> Image:
    """The image projected so that the four `startpoints` land on the four `endpoints`."""
    return projected(img, projection(startpoints, endpoints), interpolation, fill)


def projected(img: Image, matrix: Any, interpolation: str, fill: Any) -> Image:
    size = size_of("perspective", img)
    return _warp("perspective", img, matrix.tolist(), size, interpolation, fill)


def projection(startpoints: Sequence[Point], endpoints: Sequence[Point]) -> Any:
    """The array of 3 × 3 that takes each of `endpoints` back to its start."""
    import numpy as np

    start, end = np.array(startpoints, float), np.array(endpoints, float)
    if not start.shape == end.shape == (4, 2):
        raise ValueError(f"perspective: give four points twice, got {startpoints} and {endpoints}")
    # An equation for the x and then the y of each point. In Paddle's order, they round as there.
    linear = np.vstack([np.kron(np.eye(2), [*point, 1]) for point in end])
    divisor = -start.reshape(8, 1) * end.repeat(2, 0)
    solution = np.linalg.lstsq(np.c_[linear, divisor], start.ravel(), rcond=None)[0]
    return np.append(solution, 1).reshape(3, 3)


def filled(op: str, warp: Callable[[Tensor], Tensor], x: Tensor, fill: Any) -> Tensor:
    """What `warp` makes of floats, with `fill` as far as it has read the zeros around them."""
    if fill is None:
        return warp(x)
    warped = warp(ops.concat([x, ops.ones_like(x[..., :1, :, :])], -3))
    values, covered = warped[..., :-1, :, :], warped[..., -1:, :, :]
    return ops.add(values * covered, (1 - covered) * colour(op, fill, x))


def _dot(a: Point, b: Point) -> float:
    return sum(p * q for p, q in zip(a, b, strict=True))


def _about(center: Point, shift: Point, linear: Matrix) -> Matrix:
    moved = [-c - s for c, s in zip(center, shift, strict=True)]
    return [*([*row, _dot(row, moved) + center[i]] for i, row in enumerate(linear)), [0, 0, 1]]


def _batch(x: Tensor) -> Tensor:
    """All planes as the channels of one image."""
    return ops.reshape(x, [1, math.prod(x.shape[:-2]), *x.shape[-2:]])


def _warp(op: str, img: Image, matrix: Matrix, size: Sequence[int], mode: str, fill: Any) -> Image:
    require_choice(op, "interpolation", mode, _MODES, ValueError)
    if is_picture(img):
        from sampan.vision.transforms import _pillow

        return _pillow.warp(op, img, matrix, mode, fill)
    x = planes(op, img)
    height, width = pair(op, "the image's size", size)
    by_x, by_y, offset = ops.unbind(ops.to_tensor(matrix, "float64"), 1)
    across = ops.reshape(ops.arange(0.5, width, dtype="float64"), [1, 1, -1, 1])
    down = ops.reshape(ops.arange(0.5, height, dtype="float64"), [1, -1, 1, 1])
    projected = across * by_x + down * by_y + offset
    points = projected[..., :2] / projected[..., 2:]
    extent = ops.to_tensor(x.shape[:-3:-1], "float64")
    source = _batch(ops.astype(x, "float64"))

    def read(image: Tensor, at: Tensor, mode: str, outside: str) -> Tensor:
        return ops.grid_sample(image, at * 2 / extent - 1, mode, outside, False)

    def pixel(at: Tensor) -> Tensor:
        return read(source, ops.floor(at) + 0.5, "nearest", "border")

    if fill is ZERO_PADDED:
        values = read(source, points, mode, "zeros")
        return stored(ops.reshape(values, [*x.shape[:-2], height, width]), x.dtype)
    if mode == "bilinear" and isinstance(img, Tensor):  # Its edges fade, as in Paddle.
        covered = read(ops.ones_like(source[:, :1]), points, mode, "zeros")
        values = read(source, points, mode, "zeros") * covered
    else:
        inside = ops.all(ops.logical_and(points >= 0, points < extent), -1)
        covered = ops.astype(inside, "float64")
        if mode == "bilinear":
            values = read(source, points, mode, "border")
        else:
            values = pixel(points) if mode == "nearest" else _cubic(pixel, points - 0.5)
        values = ops.where(inside, values, 0)
    shown = ops.reshape(values, [*x.shape[:-2], height, width])
    background = ops.astype(colour(op, fill, x), "float64")
    shown = shown + (1 - ops.reshape(covered, [height, width])) * background
    # The cast cuts fractions off. The nudge keeps a flat area from losing a level to rounding.
    return like(img, stored(shown if x.is_floating_point() else shown + 1e-9, x.dtype))


def _cubic(pixel: Any, points: Tensor) -> Any:
    """A cubic through the 4 by 4 pixels around each point."""
    across, down = (
        {-1: -d * (1 - d) ** 2, 0: 1 - d * d * (2 - d), 1: d + d * d * (1 - d), 2: d * d * (d - 1)}
        for d in ops.unbind(points - ops.floor(points), -1)
    )
    return sum(
        pixel(points + ops.to_tensor([i, j], "float64")) * across[i] * down[j]
        for i in across
        for j in down
    )
