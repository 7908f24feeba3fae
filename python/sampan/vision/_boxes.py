"""The geometry of boxes, whose four numbers lie along the last axis."""

from collections.abc import Callable

from sampan._generated import ops
from sampan._tensor import Tensor

_Halves = Callable[[Tensor, Tensor], list[Tensor]]

#: For each format, the way to the two corners, and the way back.
FORMATS: dict[str, tuple[_Halves, _Halves]] = {
    "xyxy": (lambda low, high: [low, high], lambda low, high: [low, high]),
    "xywh": (lambda low, size: [low, low + size], lambda low, high: [low, high - low]),
    "cxcywh": (
        lambda middle, size: [middle - size / 2, middle + size / 2],
        lambda low, high: [(low + high) / 2, high - low],
    ),
}


def corners(boxes: Tensor, format: str) -> list[Tensor]:
    return FORMATS[format][0](*ops.split(boxes, 2, -1))


def converted(boxes: Tensor, before: str, after: str) -> Tensor:
    return ops.concat(FORMATS[after][1](*corners(boxes, before)), -1)


def area(low: Tensor, high: Tensor) -> Tensor:
    width, height = ops.unbind(high - low, -1)
    return ops.multiply(width, height)


def intersection_over_union(first: Tensor, second: Tensor, format: str) -> Tensor:
    """Of each of the first boxes with each of the second."""
    a, b = corners(ops.unsqueeze(first, -2), format), corners(ops.unsqueeze(second, -3), format)
    low = ops.maximum(a[0], b[0])
    shared = area(low, ops.maximum(low, ops.minimum(a[1], b[1])))
    return ops.divide(shared, area(*a) + area(*b) - shared)
