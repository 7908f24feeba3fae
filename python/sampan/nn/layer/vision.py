"""Layers that resize images, or move their pixels into channels and back."""

from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._mirror import MirrorLayer

__all__ = [
    "ChannelShuffle",
    "Fold",
    "PixelShuffle",
    "PixelUnshuffle",
    "Unfold",
    "Upsample",
    "UpsamplingBilinear2D",
    "UpsamplingBilinear2d",
    "UpsamplingNearest2D",
    "UpsamplingNearest2d",
]


class _Resize(MirrorLayer, of=ops.interpolate):
    def extra_repr(self) -> str:
        target = "size" if self.scale_factor is None else "scale_factor"
        return self._listing(**{name: getattr(self, name) for name in (target, *self._shown)})


class Upsample(_Resize):
    """Resizes signals, images or volumes, as `interpolate` does."""

    _shown = ("mode", "align_corners", "align_mode", "data_format")
    _settings = ("size", "scale_factor", *_shown, "recompute_scale_factor")


class _Upsampling2D(_Resize):
    _settings, _shown = ("size", "scale_factor", "data_format"), ("data_format",)

    def __init__(
        self,
        size: Any = None,
        scale_factor: Any = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(
            [size] * 2 if isinstance(size, int) else size, scale_factor, data_format, name
        )


class UpsamplingNearest2D(_Upsampling2D):
    """Resizes images by repeating pixels."""


class UpsamplingBilinear2D(_Upsampling2D):
    """Resizes images bilinearly, with their corners aligned."""

    def forward(self, x: Tensor) -> Tensor:
        return self._compute(x, mode="bilinear", align_corners=True)


UpsamplingBilinear2d, UpsamplingNearest2d = UpsamplingBilinear2D, UpsamplingNearest2D

_WINDOW = ("kernel_sizes", "dilations", "paddings", "strides")


class _Patches(MirrorLayer):
    def extra_repr(self) -> str:
        return self._listing(**{name.removesuffix("s"): getattr(self, name) for name in _WINDOW})


class Unfold(_Patches, of=ops.unfold_patches):
    _settings = _WINDOW


class Fold(_Patches, of=ops.fold):
    _settings = ("output_sizes", *_WINDOW)


class PixelShuffle(MirrorLayer, of=ops.pixel_shuffle): ...


class PixelUnshuffle(MirrorLayer, of=ops.pixel_unshuffle): ...


class ChannelShuffle(MirrorLayer, of=ops.channel_shuffle): ...
