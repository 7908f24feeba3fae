"""Poolings. Each layer takes the arguments of its function."""

from typing import Any, ClassVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._mirror import MirrorLayer

__all__ = [
    "AdaptiveAvgPool1D",
    "AdaptiveAvgPool1d",
    "AdaptiveAvgPool2D",
    "AdaptiveAvgPool2d",
    "AdaptiveAvgPool3D",
    "AdaptiveAvgPool3d",
    "AdaptiveMaxPool1D",
    "AdaptiveMaxPool1d",
    "AdaptiveMaxPool2D",
    "AdaptiveMaxPool2d",
    "AdaptiveMaxPool3D",
    "AdaptiveMaxPool3d",
    "AvgPool1D",
    "AvgPool2D",
    "AvgPool3D",
    "FractionalMaxPool2D",
    "FractionalMaxPool3D",
    "LPPool1D",
    "LPPool1d",
    "LPPool2D",
    "LPPool2d",
    "MaxPool1D",
    "MaxPool2D",
    "MaxPool3D",
    "MaxUnPool1D",
    "MaxUnPool2D",
    "MaxUnPool3D",
]


class _Pool(MirrorLayer):
    _shown: ClassVar[tuple[str, ...]] = ("kernel_size", "stride", "padding")
    ksize = property(lambda self: self.kernel_size)


class _LPPool(_Pool):
    _shown = ("norm_type", *_Pool._shown)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.norm_type: float = float(self.norm_type)


class _AdaptiveAvgPool(MirrorLayer):
    _shown = ("output_size",)


class _AdaptiveMaxPool(MirrorLayer):
    _shown = ("output_size", "return_mask")


class _MaxUnPool(MirrorLayer):
    _inputs, _shown = 2, ("output_size",)

    def forward(self, x: Tensor, indices: Tensor, output_size: Any = None) -> Any:  # type: ignore[override]
        chosen = {"output_size": output_size} if output_size else {}
        return self._function(x, indices, **self._arguments() | chosen)


class MaxPool1D(_Pool, of=ops.max_pool1d): ...


class MaxPool2D(_Pool, of=ops.max_pool2d): ...


class MaxPool3D(_Pool, of=ops.max_pool3d): ...


class AvgPool1D(_Pool, of=ops.avg_pool1d): ...


class AvgPool2D(_Pool, of=ops.avg_pool2d): ...


class AvgPool3D(_Pool, of=ops.avg_pool3d): ...


class LPPool1D(_LPPool, of=ops.lp_pool1d): ...


class LPPool2D(_LPPool, of=ops.lp_pool2d): ...


class AdaptiveAvgPool1D(_AdaptiveAvgPool, of=ops.adaptive_avg_pool1d): ...


class AdaptiveAvgPool2D(_AdaptiveAvgPool, of=ops.adaptive_avg_pool2d): ...


class AdaptiveAvgPool3D(_AdaptiveAvgPool, of=ops.adaptive_avg_pool3d): ...


class AdaptiveMaxPool1D(_AdaptiveMaxPool, of=ops.adaptive_max_pool1d): ...


class AdaptiveMaxPool2D(_AdaptiveMaxPool, of=ops.adaptive_max_pool2d): ...


class AdaptiveMaxPool3D(_AdaptiveMaxPool, of=ops.adaptive_max_pool3d): ...


class FractionalMaxPool2D(_AdaptiveMaxPool, of=ops.fractional_max_pool2d): ...


class FractionalMaxPool3D(_AdaptiveMaxPool, of=ops.fractional_max_pool3d): ...


class MaxUnPool1D(_MaxUnPool, of=ops.max_unpool1d): ...


class MaxUnPool2D(_MaxUnPool, of=ops.max_unpool2d): ...


class MaxUnPool3D(_MaxUnPool, of=ops.max_unpool3d): ...


LPPool1d = LPPool1D
LPPool2d = LPPool2D
AdaptiveAvgPool1d = AdaptiveAvgPool1D
AdaptiveAvgPool2d = AdaptiveAvgPool2D
AdaptiveAvgPool3d = AdaptiveAvgPool3D
AdaptiveMaxPool1d = AdaptiveMaxPool1D
AdaptiveMaxPool2d = AdaptiveMaxPool2D
AdaptiveMaxPool3d = AdaptiveMaxPool3D
