"""Layers that resize and rearrange images."""

from typing import Any

from sampan.torch.nn import functional as F
from sampan.torch.nn.modules._function import FunctionModule, listing, module_for

__all__ = [
    "ChannelShuffle", "Fold", "PixelShuffle", "PixelUnshuffle", "Unfold", "Upsample",
    "UpsamplingBilinear2d", "UpsamplingNearest2d",
]  # fmt: skip


class _Resize(FunctionModule):
    def _keep(self, settings: dict[str, Any]) -> None:
        if isinstance(factor := settings["scale_factor"], (tuple, list)):
            settings["scale_factor"] = tuple(map(float, factor))
        elif factor is not None:
            settings["scale_factor"] = float(factor)
        super()._keep(settings)

    def extra_repr(self) -> str:
        return listing(self, "size mode" if self.scale_factor is None else "scale_factor mode")


ChannelShuffle = module_for("ChannelShuffle", F.channel_shuffle, "groups")
PixelShuffle = module_for("PixelShuffle", F.pixel_shuffle, "upscale_factor")
PixelUnshuffle = module_for("PixelUnshuffle", F.pixel_unshuffle, "downscale_factor")
Fold = module_for("Fold", F.fold, "output_size kernel_size dilation padding stride")
Unfold = module_for("Unfold", F.unfold, "kernel_size dilation padding stride")

_SIZES = "size scale_factor"
Upsample = module_for(
    "Upsample", F.interpolate, "", _Resize, f"{_SIZES} mode align_corners recompute_scale_factor"
)
UpsamplingNearest2d = module_for(
    "UpsamplingNearest2d", F.interpolate, "", Upsample, _SIZES, mode="nearest", align_corners=None
)
UpsamplingBilinear2d = module_for(
    "UpsamplingBilinear2d", F.interpolate, "", Upsample, _SIZES, mode="bilinear", align_corners=True
)
