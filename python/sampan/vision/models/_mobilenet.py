"""MobileNet v1 and v2, which filter each channel alone and mix channels by 1x1 convolutions."""

from typing import Any

from sampan import nn
from sampan._tensor import Tensor
from sampan.vision._architectures import MOBILENET_V2_STAGES, nearest_multiple
from sampan.vision.models._blocks import conv_block
from sampan.vision.models._classifier import Classifier
from sampan.vision.models._pretrained import with_weights

__all__ = ["MobileNetV1", "MobileNetV2", "mobilenet_v1", "mobilenet_v2"]

#: The name, the channels and the stride of each block.
_V1_BLOCKS = (
    *(("conv2_1", 64, 1), ("conv2_2", 128, 2), ("conv3_1", 128, 1), ("conv3_2", 256, 2)),
    *(("conv4_1", 256, 1), ("conv4_2", 512, 2)),
    *((f"conv5_{i}", 512, 1) for i in range(1, 6)),
    *(("conv5_6", 1024, 2), ("conv6", 1024, 1)),
)


class DepthwiseSeparable(nn.Layer):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self._depthwise_conv = conv_block(nn.ReLU, inputs, inputs, 3, stride, inputs)
        self._pointwise_conv = conv_block(nn.ReLU, inputs, outputs, 1)

    def forward(self, x: Tensor) -> Any:
        return self._pointwise_conv(self._depthwise_conv(x))


class MobileNetV1(Classifier):
    """Thirteen separable convolutions. `scale` multiplies their channels."""

    _body, _pooling = ("conv1", *(name for name, _, _ in _V1_BLOCKS)), "pool2d_avg"

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self.scale, channels = scale, int(32 * scale)
        self.conv1 = conv_block(nn.ReLU, 3, channels, 3, 2)
        for name, outputs, stride in _V1_BLOCKS:
            self.add_sublayer(name, DepthwiseSeparable(channels, int(outputs * scale), stride))
            channels = int(outputs * scale)
        if with_pool:
            self.pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.fc = nn.Linear(channels, num_classes)


class InvertedResidual(nn.Layer):
    """Widens the channels, filters and narrows them, and adds the input if that has the shape."""

    def __init__(self, inputs: int, outputs: int, stride: int, expansion: int) -> None:
        super().__init__()
        wide = inputs * expansion
        self.use_res_connect = (inputs, stride) == (outputs, 1)
        self.conv = nn.Sequential(
            *([conv_block(nn.ReLU6, inputs, wide, 1)] if expansion > 1 else []),
            conv_block(nn.ReLU6, wide, wide, 3, stride, wide),
            nn.Conv2D(wide, outputs, 1, bias_attr=False),
            nn.BatchNorm2D(outputs),
        )

    def forward(self, x: Tensor) -> Any:
        return x + self.conv(x) if self.use_res_connect else self.conv(x)


class MobileNetV2(Classifier):
    """Seventeen inverted residual blocks. `scale` multiplies their channels."""

    _pooling, _head = "pool2d_avg", "classifier"

    def __init__(self, scale: float = 1.0, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        channels, self.last_channel = (
            nearest_multiple(32 * scale),
            nearest_multiple(1280 * max(scale, 1)),
        )
        layers: list[nn.Layer] = [conv_block(nn.ReLU6, 3, channels, 3, 2)]
        for expansion, width, blocks, first_stride in MOBILENET_V2_STAGES:
            for stride in (first_stride, *[1] * (blocks - 1)):
                outputs = nearest_multiple(width * scale)
                layers.append(InvertedResidual(channels, outputs, stride, expansion))
                channels = outputs
        last = conv_block(nn.ReLU6, channels, self.last_channel, 1)
        self.features = nn.Sequential(*layers, last)
        if with_pool:
            self.pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.classifier = nn.Sequential(
                nn.Dropout(0.2), nn.Linear(self.last_channel, num_classes)
            )


def mobilenet_v1(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> MobileNetV1:
    """A `MobileNetV1`, which takes the other keywords."""
    return with_weights(MobileNetV1(scale, **kwargs), f"mobilenetv1_{float(scale)}", pretrained)


def mobilenet_v2(pretrained: bool = False, scale: float = 1.0, **kwargs: Any) -> MobileNetV2:
    """A `MobileNetV2`, which takes the other keywords."""
    return with_weights(MobileNetV2(scale, **kwargs), f"mobilenet_v2_x{float(scale)}", pretrained)
