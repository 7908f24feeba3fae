"""Boxes, which by default are (x1, y1, x2, y2)."""

from __future__ import annotations

from typing import Any

from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.torch._lifting import lift
from sampan.vision import _boxes

__all__ = ["batched_nms", "box_area", "box_convert", "box_iou", "nms"]


def _check(op: str, boxes: Tensor, *formats: str) -> None:
    if not {*formats} <= _boxes.FORMATS.keys():
        raise ArgumentError(f"{op}: a format must be in {list(_boxes.FORMATS)}, got {formats}")
    if boxes.ndim == 0 or boxes.shape[-1] != 4:
        raise ValueError(f"{op}: boxes must have the shape [..., 4], got {list(boxes.shape)}")


def _widened(op: str, boxes: Tensor, format: str) -> Tensor:
    """In a dtype in which an area does not overflow."""
    _check(op, boxes, format)
    if boxes.element_size() >= 4:
        return boxes
    return ops.astype(boxes, "float32" if boxes.is_floating_point() else "int32")


@lift
def box_convert(boxes: Tensor, in_fmt: str, out_fmt: str) -> Tensor:
    """Between corners ("xyxy"), corner and size ("xywh"), and middle and size ("cxcywh")."""
    _check("box_convert", boxes, in_fmt, out_fmt)
    return ops.clone(boxes) if in_fmt == out_fmt else _boxes.converted(boxes, in_fmt, out_fmt)


@lift
def box_area(boxes: Tensor, fmt: str = "xyxy") -> Tensor:
    return _boxes.area(*_boxes.corners(_widened("box_area", boxes, fmt), fmt))


@lift
def box_iou(boxes1: Tensor, boxes2: Tensor, fmt: str = "xyxy") -> Tensor:
    """The intersection over the union of each of the first boxes with each of the second."""
    first, second = (_widened("box_iou", boxes, fmt) for boxes in (boxes1, boxes2))
    return _boxes.intersection_over_union(first, second, fmt)


def _kept(boxes: Tensor, scores: Tensor, threshold: float, classes: Tensor | None = None) -> Any:
    if scores.shape != boxes.shape[:1]:
        raise ValueError(
            f"nms: each box needs a score, got {list(boxes.shape)} and {list(scores.shape)}"
        )
    # Among equal scores the earlier box wins, which Paddle's sort does not promise.
    order = ops.argsort(scores, 0, True, True)
    groups = () if classes is None else (classes[order], sorted({*classes.tolist()}))
    return order[ops.nms(boxes[order], threshold, None, *groups)]


@lift
def nms(boxes: Tensor, scores: Tensor, iou_threshold: float) -> Any:
    """The positions of the boxes that overlap no better kept one by more than that, best first."""
    return _kept(boxes, scores, iou_threshold)


@lift
def batched_nms(boxes: Tensor, scores: Tensor, idxs: Tensor, iou_threshold: float) -> Any:
    """`nms`, in which a box hides only those with the same number in `idxs`."""
    return _kept(boxes, scores, iou_threshold, idxs)
