"""A small network whose filters each read one channel."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sampan.torch import nn
from sampan.torchvision.models._initial import for_relu
from sampan.torchvision.models._weights import publish
from sampan.torchvision.ops import Conv2dNormActivation
from sampan.vision._architectures import MOBILENET_V2_STAGES, nearest_multiple

Maker = Callable[..., Any]

_conv = partial(Conv2dNormActivation, activation_layer=nn.ReLU6)


class InvertedResidual(nn.Module):
    """Widens the channels, filters and narrows them, and adds the input if that has the shape."""

    def __init__(
        self, inp: int, oup: int, stride: int, expand_ratio: float, norm_layer: Maker | None = None
    ) -> None:
        super().__init__()
        if stride not in (1, 2):
            raise ValueError(f"InvertedResidual: stride must be 1 or 2, got {stride}")
        norm, wide = norm_layer or nn.BatchNorm2d, round(inp * expand_ratio)
        self.stride, self.out_channels = stride, oup
        self.use_res_connect = (stride, inp) == (1, oup)
        self.conv = nn.Sequential(
            *([] if expand_ratio == 1 else [_conv(inp, wide, 1, norm_layer=norm)]),
            _conv(wide, wide, 3, stride, groups=wide, norm_layer=norm),
            *(nn.Conv2d(wide, oup, 1, bias=False), norm(oup)),
        )

    def forward(self, x: Any) -> Any:
        return x + self.conv(x) if self.use_res_connect else self.conv(x)


class MobileNetV2(nn.Module):
    """A stage is a row of its expansion, its channels, its number of blocks and its stride."""

    def __init__(
        self,
        num_classes: int = 1000,
        width_mult: float = 1.0,
        inverted_residual_setting: Sequence[Sequence[int]] | None = None,
        round_nearest: int = 8,
        block: Maker | None = None,
        norm_layer: Maker | None = None,
        dropout: float = 0.2,
    ) -> None:
        super().__init__()
        stages = (
            MOBILENET_V2_STAGES if inverted_residual_setting is None else inverted_residual_setting
        )
        if {len(stage) for stage in stages} != {4}:
            raise ValueError(f"MobileNetV2: give stages of four numbers each, got {stages}")
        norm, block = norm_layer or nn.BatchNorm2d, block or InvertedResidual
        channels = nearest_multiple(32 * width_mult, round_nearest)
        self.last_channel = nearest_multiple(1280 * max(width_mult, 1), round_nearest)
        self.features = nn.Sequential(_conv(3, channels, 3, 2, norm_layer=norm))
        for ratio, width, blocks, first_stride in stages:
            outputs = nearest_multiple(width * width_mult, round_nearest)
            for stride in (first_stride, *[1] * (blocks - 1)):
                self.features.append(block(channels, outputs, stride, ratio, norm_layer=norm))
                channels = outputs
        self.features.append(_conv(channels, self.last_channel, 1, norm_layer=norm))
        self.classifier = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(self.last_channel, num_classes)
        )
        for_relu(self, linear_std=0.01)

    def forward(self, x: Any) -> Any:
        return self.classifier(nn.functional.adaptive_avg_pool2d(self.features(x), 1).flatten(1))


__all__ = ["MobileNetV2", *publish(__name__, "mobilenet_v2", "MobileNet_V2", MobileNetV2)]
