"""Layers that resize images, or move their pixels into channels and back."""

from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer
from sampan.nn.layer._generated import vision as generated
from sampan.nn.layer._generated.vision import *  # noqa: F403

__all__ = [
    "UpsamplingBilinear2D",
    "UpsamplingBilinear2d",
    "UpsamplingNearest2D",
    "UpsamplingNearest2d",
]
__all__ += generated.__all__


class _Resize(FunctionLayer):
    def extra_repr(self) -> str:
        target = "size" if self.scale_factor is None else "scale_factor"
        shown = self._settings(target, "mode", "align_corners", "align_mode", "data_format")
        return self._listing(**shown)


class Upsample(_Resize, generated.Upsample):  # type: ignore[no-redef]
    """Resizes signals, images or volumes, as `interpolate` does."""


class _Upsampling2D(_Resize):
    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        size = [size] * 2 if isinstance(size, int) else size
        super().__init__(name, size=size, scale_factor=scale_factor, data_format=data_format)


class UpsamplingNearest2D(_Upsampling2D):
    """Resizes images by repeating pixels."""

    def forward(self, x: Tensor) -> Tensor:
        return ops.interpolate(x, **self._settings())


class UpsamplingBilinear2D(_Upsampling2D):
    """Resizes images bilinearly, with their corners aligned."""

    def forward(self, x: Tensor) -> Tensor:
        return ops.interpolate(x, **self._settings(), mode="bilinear", align_corners=True)


UpsamplingBilinear2d, UpsamplingNearest2d = UpsamplingBilinear2D, UpsamplingNearest2D


class _Patches(FunctionLayer):
    def extra_repr(self) -> str:
        window = self._settings("kernel_sizes", "dilations", "paddings", "strides")
        return self._listing(**{name.removesuffix("s"): value for name, value in window.items()})


class Unfold(_Patches, generated.Unfold):  # type: ignore[no-redef]
    """Lays out the patches of images as columns."""


class Fold(_Patches, generated.Fold):  # type: ignore[no-redef]
    """Adds up columns of patches into images."""
