"""Residual networks, with their wide and grouped variants."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from sampan import nn
from sampan._tensor import Tensor
from sampan.vision._architectures import RESNET_BLOCKS
from sampan.vision.models._classifier import Classifier
from sampan.vision.models._pretrained import variant


def _conv(
    inputs: int, outputs: int, size: int, stride: int = 1, dilation: int = 1, groups: int = 1
) -> nn.Conv2D:
    padding = size // 2 * dilation
    return nn.Conv2D(inputs, outputs, size, stride, padding, dilation, groups, bias_attr=False)


class _Block(nn.Layer):
    """Adds its input, resized by `downsample`, to what a branch makes of it."""

    #: The block gives `expansion * planes` channels.
    expansion: ClassVar[int]

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: nn.Layer | None = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        super().__init__()
        width = planes * base_width // 64 * groups
        self._make_branch(
            inplanes, planes, width, (stride, dilation, groups), norm_layer or nn.BatchNorm2D
        )
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Tensor) -> Any:
        return self.relu(self._branch(x) + (x if self.downsample is None else self.downsample(x)))


class BasicBlock(_Block):
    """Two 3x3 convolutions."""

    expansion = 1

    def _make_branch(
        self, inputs: int, planes: int, width: int, window: tuple[int, ...], norm: Any
    ) -> None:
        stride, dilation, groups = window
        if (width, dilation, groups) != (planes, 1, 1):
            raise NotImplementedError(
                "BasicBlock: groups, widths and dilations need BottleneckBlock"
            )
        self.conv1, self.bn1, self.relu = _conv(inputs, planes, 3, stride), norm(planes), nn.ReLU()
        self.conv2, self.bn2 = _conv(planes, planes, 3), norm(planes)

    def _branch(self, x: Tensor) -> Any:
        return self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))


class BottleneckBlock(_Block):
    """A 3x3 convolution between two 1x1 ones, which narrow the channels and widen them again."""

    expansion = 4

    def _make_branch(
        self, inputs: int, planes: int, width: int, window: tuple[int, ...], norm: Any
    ) -> None:
        outputs = planes * self.expansion
        self.conv1, self.bn1 = _conv(inputs, width, 1), norm(width)
        self.conv2, self.bn2 = _conv(width, width, 3, *window), norm(width)
        self.conv3, self.bn3, self.relu = _conv(width, outputs, 1), norm(outputs), nn.ReLU()

    def _branch(self, x: Tensor) -> Any:
        for conv, norm in ((self.conv1, self.bn1), (self.conv2, self.bn2)):
            x = self.relu(norm(conv(x)))
        return self.bn3(self.conv3(x))


class ResNet(Classifier):
    """Four stages of `block`s. The first 3x3 convolutions have `groups` of `width` channels."""

    _body = ("conv1", "bn1", "relu", "maxpool", "layer1", "layer2", "layer3", "layer4")

    def __init__(
        self,
        block: type[_Block],
        depth: int = 50,
        width: int = 64,
        num_classes: int = 1000,
        with_pool: bool = True,
        groups: int = 1,
    ) -> None:
        super().__init__(num_classes, with_pool)
        if depth not in RESNET_BLOCKS:
            raise KeyError(f"ResNet: depth must be one of {list(RESNET_BLOCKS)}, got {depth}")
        self.groups, self.base_width, self.inplanes = groups, width, 64
        self.conv1, self.bn1, self.relu = _conv(3, 64, 7, 2), nn.BatchNorm2D(64), nn.ReLU()
        self.maxpool = nn.MaxPool2D(3, 2, 1)
        for i, blocks in enumerate(RESNET_BLOCKS[depth]):
            self.add_sublayer(
                f"layer{i + 1}", self._make_layer(block, 64 << i, blocks, 2 if i else 1)
            )
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D((1, 1))
        if num_classes > 0:
            self.fc = nn.Linear(self.inplanes, num_classes)

    def _make_layer(
        self, block: type[_Block], planes: int, blocks: int, stride: int = 1
    ) -> nn.Layer:
        inputs, outputs, shortcut = self.inplanes, planes * block.expansion, None
        if (inputs, stride) != (outputs, 1):
            shortcut = nn.Sequential(_conv(inputs, outputs, 1, stride), nn.BatchNorm2D(outputs))
        self.inplanes = outputs
        starts = [(inputs, planes, stride, shortcut)] + [(outputs, planes, 1, None)] * (blocks - 1)
        return nn.Sequential(*(block(*start, self.groups, self.base_width) for start in starts))


def _variant(name: str, depth: int, **shape: Any) -> Callable[..., ResNet]:
    block = BasicBlock if depth < 50 else BottleneckBlock
    return variant(name, partial(ResNet, block, depth, **shape), f"A `ResNet` of {depth} layers")


resnet18 = _variant("resnet18", 18)
resnet34 = _variant("resnet34", 34)
resnet50 = _variant("resnet50", 50)
resnet101 = _variant("resnet101", 101)
resnet152 = _variant("resnet152", 152)
resnext50_32x4d = _variant("resnext50_32x4d", 50, groups=32, width=4)
resnext50_64x4d = _variant("resnext50_64x4d", 50, groups=64, width=4)
resnext101_32x4d = _variant("resnext101_32x4d", 101, groups=32, width=4)
resnext101_64x4d = _variant("resnext101_64x4d", 101, groups=64, width=4)
resnext152_32x4d = _variant("resnext152_32x4d", 152, groups=32, width=4)
resnext152_64x4d = _variant("resnext152_64x4d", 152, groups=64, width=4)
wide_resnet50_2 = _variant("wide_resnet50_2", 50, width=128)
wide_resnet101_2 = _variant("wide_resnet101_2", 101, width=128)

__all__ = [
    "ResNet",
    "resnet18",
    "resnet34",
    "resnet50",
    "resnet101",
    "resnet152",
    "resnext50_32x4d",
    "resnext50_64x4d",
    "resnext101_32x4d",
    "resnext101_64x4d",
    "resnext152_32x4d",
    "resnext152_64x4d",
    "wide_resnet50_2",
    "wide_resnet101_2",
]
