"""MobileNet v3, which adds the hard swish and a gate on each channel to the blocks of v2."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from sampan import nn
from sampan._tensor import Tensor
from sampan.vision._architectures import (
    MOBILENET_V3_LARGE,
    MOBILENET_V3_SMALL,
    MobileNetV3Block,
    nearest_multiple,
)
from sampan.vision.models._blocks import Chain, conv_block
from sampan.vision.models._classifier import Classifier
from sampan.vision.models._pretrained import with_weights

__all__ = ["MobileNetV3Large", "MobileNetV3Small", "mobilenet_v3_large", "mobilenet_v3_small"]

_conv = partial(conv_block, epsilon=0.001, momentum=0.99)


class SqueezeExcitation(nn.Layer):
    """Scales each channel by a gate, which it computes from the means of all channels."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        narrow = nearest_multiple(channels // 4)
        self.avgpool = nn.AdaptiveAvgPool2D(1)
        self.fc1, self.fc2 = nn.Conv2D(channels, narrow, 1), nn.Conv2D(narrow, channels, 1)
        self.activation, self.scale_activation = nn.ReLU(), nn.Hardsigmoid()

    def forward(self, x: Tensor) -> Any:
        return x * self.scale_activation(self.fc2(self.activation(self.fc1(self.avgpool(x)))))


class InvertedResidual(Chain):
    """Widens the channels, filters and narrows them, and adds the input if that has the shape."""

    def __init__(self, inputs: int, block: MobileNetV3Block) -> None:
        super().__init__()
        wide, outputs, size, stride, activation_name, gated = block
        activation = getattr(nn, activation_name)
        self.use_res_connect = (inputs, stride) == (outputs, 1)
        if wide != inputs:
            self.expand_conv = _conv(activation, inputs, wide, 1)
        self.bottleneck_conv = _conv(activation, wide, wide, size, stride, wide)
        if gated:
            self.mid_se = SqueezeExcitation(wide)
        self.linear_conv = _conv(None, wide, outputs, 1)

    def forward(self, x: Tensor) -> Any:
        y = super().forward(x)
        return x + y if self.use_res_connect else y


class _MobileNetV3(Classifier):
    _body, _head = ("conv", "blocks", "lastconv"), "classifier"

    def __init__(
        self,
        plan: Iterable[MobileNetV3Block],
        hidden: int,
        scale: float,
        num_classes: int,
        with_pool: bool,
    ) -> None:
        super().__init__(num_classes, with_pool)
        if scale <= 0:
            raise ValueError(f"{type(self).__name__}: scale must be positive, got {scale}")
        self.scale, channels = scale, nearest_multiple(16 * scale)
        self.conv, self.blocks = _conv(nn.Hardswish, 3, channels, 3, 2), nn.Sequential()
        for block in plan:
            wide, outputs = nearest_multiple(block[0] * scale), nearest_multiple(block[1] * scale)
            self.blocks.append(InvertedResidual(channels, (wide, outputs, *block[2:])))
            channels = outputs
        self.lastconv_out_channels, self.last_channel = (
            6 * channels,
            nearest_multiple(hidden * scale),
        )
        self.lastconv = _conv(nn.Hardswish, channels, self.lastconv_out_channels, 1)
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.classifier = nn.Sequential(
                nn.Linear(self.lastconv_out_channels, self.last_channel),
                nn.Hardswish(),
                nn.Dropout(0.2),
                nn.Linear(self.last_channel, num_classes),
            )


class MobileNetV3Small(_MobileNetV3):
    """Eleven inverted residual blocks. `scale` multiplies their channels."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(MOBILENET_V3_SMALL, 1024, scale, num_classes, with_pool)


class MobileNetV3Large(_MobileNetV3):
    """Fifteen inverted residual blocks. `scale` multiplies their channels."""

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(MOBILENET_V3_LARGE, 1280, scale, num_classes, with_pool)


def mobilenet_v3_small(
    pretrained: bool = False, scale: float = 1.0, **kwargs: Any
) -> MobileNetV3Small:
    """A `MobileNetV3Small`, which takes the other keywords."""
    network = MobileNetV3Small(scale, **kwargs)
    return with_weights(network, f"mobilenet_v3_small_x{float(scale)}", pretrained)


def mobilenet_v3_large(
    pretrained: bool = False, scale: float = 1.0, **kwargs: Any
) -> MobileNetV3Large:
    """A `MobileNetV3Large`, which takes the other keywords."""
    network = MobileNetV3Large(scale, **kwargs)
    return with_weights(network, f"mobilenet_v3_large_x{float(scale)}", pretrained)
