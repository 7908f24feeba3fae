"""Pooling over regions. Boxes are rows of (image, x1, y1, x2, y2), or a list with each image's."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.torch._lifting import lift
from sampan.torch.nn import Module

__all__ = ["RoIAlign", "RoIPool", "roi_align", "roi_pool"]

Boxes = Tensor | Sequence[Tensor]


def _pooled(pool: Callable[..., Tensor], input: Tensor, boxes: Boxes, *settings: Any) -> Tensor:
    """Paddle's ops take the boxes in the order of their images, and the number for each image."""
    op, is_table = pool.__name__, isinstance(boxes, Tensor)
    for part in [boxes] if isinstance(boxes, Tensor) else boxes:
        if part.ndim != 2 or part.shape[1] != 4 + is_table:
            raise ValueError(
                f"{op}: boxes must be [K, 5], or a list of [L, 4], got {list(part.shape)}"
            )
    if isinstance(boxes, Tensor):
        images, corners = list(map(int, boxes[:, 0].tolist())), boxes[:, 1:]
    else:
        images = [image for image, part in enumerate(boxes) for _ in range(len(part))]
        corners = ops.concat(list(boxes))
    counts = [images.count(image) for image in range(len(input))]
    if sum(counts) != len(images):
        raise ValueError(f"{op}: there are {len(input)} images, and boxes for {sorted({*images})}")
    order = ops.argsort(ops.to_tensor(images, "int64"), 0, False, True)
    pooled = pool(input, corners[order], ops.to_tensor(counts, "int32"), *settings)
    return ops.index_select(pooled, ops.argsort(order), 0)


def _roi_pool(input: Tensor, boxes: Boxes, output_size: Any, spatial_scale: float = 1.0) -> Tensor:
    """The maximum in each of a box's `output_size` bins."""
    return _pooled(ops.roi_pool, input, boxes, output_size, spatial_scale)


def _roi_align(
    input: Tensor,
    boxes: Boxes,
    output_size: Any,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor:
    """The mean of bilinear samples in each of a box's `output_size` bins."""
    return _pooled(ops.roi_align, input, boxes, output_size, spatial_scale, sampling_ratio, aligned)


roi_pool = lift(_roi_pool, "GeneratedBackwardFor_torchvision_roi_pool_defaultBackward")
roi_align = lift(_roi_align, "GeneratedBackwardFor_torchvision_roi_align_defaultBackward")


class RoIPool(Module):
    """`roi_pool` as a module."""

    def __init__(self, output_size: Any, spatial_scale: float) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale

    def forward(self, input: Any, rois: Any) -> Any:
        return roi_pool(input, rois, self.output_size, self.spatial_scale)

    def extra_repr(self) -> str:
        return f"output_size={self.output_size}, spatial_scale={self.spatial_scale}"


class RoIAlign(Module):
    """`roi_align` as a module."""

    _SETTINGS = ("output_size", "spatial_scale", "sampling_ratio", "aligned")

    def __init__(
        self, output_size: Any, spatial_scale: float, sampling_ratio: int, aligned: bool = False
    ) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale
        self.sampling_ratio, self.aligned = sampling_ratio, aligned

    def forward(self, input: Any, rois: Any) -> Any:
        return roi_align(input, rois, *(getattr(self, name) for name in self._SETTINGS))

    def extra_repr(self) -> str:
        return ", ".join(f"{name}={getattr(self, name)}" for name in self._SETTINGS)
