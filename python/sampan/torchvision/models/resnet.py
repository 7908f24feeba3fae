"""ResNet, and its variants with groups (ResNeXt) and with wider blocks."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from sampan.torch import nn
from sampan.torchvision.models._initial import for_relu
from sampan.torchvision.models._weights import publish
from sampan.vision._architectures import RESNET_BLOCKS

__all__ = ["ResNet"]

Norm = Callable[[int], Any]


def conv3x3(
    in_planes: int, out_planes: int, stride: int = 1, groups: int = 1, dilation: int = 1
) -> Any:
    return nn.Conv2d(in_planes, out_planes, 3, stride, dilation, dilation, groups, bias=False)


def conv1x1(in_planes: int, out_planes: int, stride: int = 1) -> Any:
    return nn.Conv2d(in_planes, out_planes, 1, stride, bias=False)


class BasicBlock(nn.Module):
    """Two convolutions, to whose result the input is added."""

    expansion = 1

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Norm | None = None,
    ) -> None:
        super().__init__()
        if (groups, base_width) != (1, 64):
            raise ValueError("BasicBlock: only Bottleneck has groups and other widths")
        if dilation != 1:
            raise NotImplementedError("BasicBlock: only Bottleneck has a dilation")
        norm = norm_layer or nn.BatchNorm2d
        self.conv1, self.bn1 = conv3x3(inplanes, planes, stride), norm(planes)
        self.relu = nn.ReLU(True)
        self.conv2, self.bn2 = conv3x3(planes, planes), norm(planes)
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Any) -> Any:
        y = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        return self.relu(y + (x if self.downsample is None else self.downsample(x)))


class Bottleneck(nn.Module):
    """Narrows the channels, filters and widens them, and adds the input."""

    expansion = 4

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Norm | None = None,
    ) -> None:
        super().__init__()
        norm = norm_layer or nn.BatchNorm2d
        narrow, outputs = planes * base_width // 64 * groups, planes * self.expansion
        self.conv1, self.bn1 = conv1x1(inplanes, narrow), norm(narrow)
        self.conv2, self.bn2 = conv3x3(narrow, narrow, stride, groups, dilation), norm(narrow)
        self.conv3, self.bn3 = conv1x1(narrow, outputs), norm(outputs)
        self.relu = nn.ReLU(True)
        self.downsample, self.stride = downsample, stride

    def forward(self, x: Any) -> Any:
        y = self.relu(self.bn1(self.conv1(x)))
        y = self.bn3(self.conv3(self.relu(self.bn2(self.conv2(y)))))
        return self.relu(y + (x if self.downsample is None else self.downsample(x)))


class ResNet(nn.Module):
    """Four stages, each with as many of `block` as `layers` says."""

    def __init__(
        self,
        block: Any,
        layers: Sequence[int],
        num_classes: int = 1000,
        zero_init_residual: bool = False,
        groups: int = 1,
        width_per_group: int = 64,
        replace_stride_with_dilation: Sequence[bool] | None = None,
        norm_layer: Norm | None = None,
    ) -> None:
        super().__init__()
        dilates = (False, *(replace_stride_with_dilation or [False] * 3))
        if len(dilates) != 4:
            raise ValueError(
                "ResNet: replace_stride_with_dilation needs a bool for each of the last three "
                f"stages, got {replace_stride_with_dilation}"
            )
        self._norm_layer = norm_layer or nn.BatchNorm2d
        self.inplanes, self.dilation, self.groups, self.base_width = 64, 1, groups, width_per_group
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), self._norm_layer(64)
        self.relu, self.maxpool = nn.ReLU(True), nn.MaxPool2d(3, 2, 1)
        self.layer1, self.layer2, self.layer3, self.layer4 = (
            self._make_layer(block, 64 << i, layers[i], 2 if i else 1, dilates[i]) for i in range(4)
        )
        self.avgpool = nn.AdaptiveAvgPool2d((1, 1))
        self.fc = nn.Linear(self.inplanes, num_classes)
        for_relu(self)
        for module in self.modules() if zero_init_residual else ():
            if isinstance(module, (BasicBlock, Bottleneck)):
                last = module.bn3 if isinstance(module, Bottleneck) else module.bn2
                if last.weight is not None:
                    nn.init.zeros_(last.weight)

    def _make_layer(
        self, block: Any, planes: int, blocks: int, stride: int = 1, dilate: bool = False
    ) -> Any:
        inputs, outputs, norm = self.inplanes, planes * block.expansion, self._norm_layer
        widths, first_dilation = (self.groups, self.base_width), self.dilation
        if dilate:
            self.dilation, stride = self.dilation * stride, 1
        shortcut = None
        if (stride, inputs) != (1, outputs):
            shortcut = nn.Sequential(conv1x1(inputs, outputs, stride), norm(outputs))
        self.inplanes = outputs
        return nn.Sequential(
            block(inputs, planes, stride, shortcut, *widths, first_dilation, norm),
            *(
                block(outputs, planes, 1, None, *widths, self.dilation, norm)
                for _ in range(1, blocks)
            ),
        )

    def _forward_impl(self, x: Any) -> Any:
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        x = self.layer4(self.layer3(self.layer2(self.layer1(x))))
        return self.fc(self.avgpool(x).flatten(1))

    def forward(self, x: Any) -> Any:
        return self._forward_impl(x)


#: The depth of each variant, and its keywords.
_VARIANTS: dict[str, tuple[int, dict[str, Any]]] = {
    **{f"ResNet{depth}": (depth, {}) for depth in RESNET_BLOCKS},
    **{
        f"ResNeXt{depth}_{groups}X{width}D": (depth, {"groups": groups, "width_per_group": width})
        for depth, groups, width in ((50, 32, 4), (101, 32, 8), (101, 64, 4))
    },
    **{f"Wide_ResNet{depth}_2": (depth, {"width_per_group": 128}) for depth in (50, 101)},
}

for _label, (_depth, _options) in _VARIANTS.items():
    _block = BasicBlock if _depth < 50 else Bottleneck
    _network = partial(ResNet, _block, RESNET_BLOCKS[_depth], **_options)
    __all__ += publish(__name__, _label.lower(), _label, _network)
