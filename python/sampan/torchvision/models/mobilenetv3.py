"""MobileNet with gates on its channels."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sampan.torch import nn
from sampan.torchvision.models._initial import for_relu
from sampan.torchvision.models._weights import publish
from sampan.torchvision.ops import Conv2dNormActivation, SqueezeExcitation
from sampan.vision._architectures import (
    MOBILENET_V3_LARGE,
    MOBILENET_V3_SMALL,
    MobileNetV3Block,
    nearest_multiple,
)

__all__ = ["MobileNetV3"]

Maker = Callable[..., Any]


class InvertedResidualConfig:
    """The sizes of a block. `activation` is "HS" for hard swish, or "RE" for ReLU."""

    def __init__(
        self,
        input_channels: int,
        kernel: int,
        expanded_channels: int,
        out_channels: int,
        use_se: bool,
        activation: str,
        stride: int,
        dilation: int,
        width_mult: float,
    ) -> None:
        self.input_channels, self.expanded_channels, self.out_channels = (
            nearest_multiple(channels * width_mult)
            for channels in (input_channels, expanded_channels, out_channels)
        )
        self.kernel, self.stride, self.dilation = kernel, stride, dilation
        self.use_se, self.use_hs = use_se, activation == "HS"


class InvertedResidual(nn.Module):
    """Widens the channels, filters and narrows them, and adds the input if that has the shape."""

    def __init__(self, cnf: InvertedResidualConfig, norm_layer: Maker) -> None:
        super().__init__()
        inputs, wide = cnf.input_channels, cnf.expanded_channels
        self.out_channels = cnf.out_channels
        self.use_res_connect = (cnf.stride, inputs) == (1, cnf.out_channels)
        activation = nn.Hardswish if cnf.use_hs else nn.ReLU
        conv = partial(Conv2dNormActivation, norm_layer=norm_layer, activation_layer=activation)
        self.block = nn.Sequential(*([] if wide == inputs else [conv(inputs, wide, 1)]))
        stride = cnf.stride if cnf.dilation == 1 else 1
        self.block.append(conv(wide, wide, cnf.kernel, stride, groups=wide, dilation=cnf.dilation))
        if cnf.use_se:
            narrow = nearest_multiple(wide // 4)
            self.block.append(SqueezeExcitation(wide, narrow, nn.ReLU, nn.Hardsigmoid))
        self.block.append(conv(wide, cnf.out_channels, 1, activation_layer=None))

    def forward(self, input: Any) -> Any:
        return self.block(input) + input if self.use_res_connect else self.block(input)


class MobileNetV3(nn.Module):
    """A block for each setting, and a hidden layer of `last_channel` before the classes."""

    def __init__(
        self,
        inverted_residual_setting: Sequence[InvertedResidualConfig],
        last_channel: int,
        num_classes: int = 1000,
        block: Maker | None = None,
        norm_layer: Maker | None = None,
        dropout: float = 0.2,
    ) -> None:
        super().__init__()
        if not (settings := inverted_residual_setting):
            raise ValueError("MobileNetV3: inverted_residual_setting must not be empty")
        norm = norm_layer or partial(nn.BatchNorm2d, eps=0.001, momentum=0.01)
        conv = partial(Conv2dNormActivation, norm_layer=norm, activation_layer=nn.Hardswish)
        channels = settings[-1].out_channels
        self.features = nn.Sequential(
            conv(3, settings[0].input_channels, 3, 2),
            *((block or InvertedResidual)(setting, norm) for setting in settings),
            conv(channels, 6 * channels, 1),
        )
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.classifier = nn.Sequential(
            *(nn.Linear(6 * channels, last_channel), nn.Hardswish(True), nn.Dropout(dropout, True)),
            nn.Linear(last_channel, num_classes),
        )
        for_relu(self, linear_std=0.01)

    def forward(self, x: Any) -> Any:
        return self.classifier(self.avgpool(self.features(x)).flatten(1))


def _mobilenet(
    blocks: Sequence[MobileNetV3Block], hidden: int, /, width_mult: float = 1.0, **options: Any
) -> MobileNetV3:
    settings, inputs = [], 16
    for wide, outputs, size, stride, activation, is_gated in blocks:
        kind = "RE" if activation == "ReLU" else "HS"
        sizes = inputs, size, wide, outputs
        settings.append(InvertedResidualConfig(*sizes, is_gated, kind, stride, 1, width_mult))
        inputs = outputs
    return MobileNetV3(settings, nearest_multiple(hidden * width_mult), **options)


for _label, _network in {
    "MobileNet_V3_Small": partial(_mobilenet, MOBILENET_V3_SMALL, 1024),
    "MobileNet_V3_Large": partial(_mobilenet, MOBILENET_V3_LARGE, 1280),
}.items():
    __all__ += publish(__name__, _label.lower(), _label, _network)
