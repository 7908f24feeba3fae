"""Networks in which each layer of a block reads the results of all before it."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from typing import Any

from sampan import torch
from sampan.torch import nn
from sampan.torchvision.models._initial import for_relu
from sampan.torchvision.models._weights import publish
from sampan.vision._architectures import DENSENET_SHAPES

__all__ = ["DenseNet"]


class _DenseLayer(nn.Module):
    def __init__(self, inputs: int, growth: int, bn_size: int, drop_rate: float) -> None:
        super().__init__()
        wide = bn_size * growth
        self.norm1, self.relu1 = nn.BatchNorm2d(inputs), nn.ReLU(True)
        self.conv1 = nn.Conv2d(inputs, wide, 1, bias=False)
        self.norm2, self.relu2 = nn.BatchNorm2d(wide), nn.ReLU(True)
        self.conv2 = nn.Conv2d(wide, growth, 3, padding=1, bias=False)
        self.drop_rate = float(drop_rate)

    def forward(self, input: Any) -> Any:
        x = torch.cat(input, 1) if isinstance(input, list) else input
        for layer in self.children():
            x = layer(x)
        return nn.functional.dropout(x, self.drop_rate, self.training) if self.drop_rate else x


class _DenseBlock(nn.ModuleDict):
    def forward(self, init_features: Any) -> Any:
        features = [init_features]
        for layer in self.values():
            features.append(layer(features))
        return torch.cat(features, 1)


class _Transition(nn.Sequential):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.norm, self.relu = nn.BatchNorm2d(inputs), nn.ReLU(True)
        self.conv, self.pool = nn.Conv2d(inputs, outputs, 1, bias=False), nn.AvgPool2d(2, 2)


class DenseNet(nn.Module):
    """Blocks with as many layers as `block_config` says. Each layer adds `growth_rate` channels."""

    def __init__(
        self,
        growth_rate: int = 32,
        block_config: Sequence[int] = (6, 12, 24, 16),
        num_init_features: int = 64,
        bn_size: int = 4,
        drop_rate: float = 0,
        num_classes: int = 1000,
        memory_efficient: bool = False,
    ) -> None:
        super().__init__()
        if memory_efficient:
            raise NotImplementedError("DenseNet: Sampan has no memory_efficient; leave it out")
        channels = num_init_features
        parts: OrderedDict[str, Any] = OrderedDict(
            conv0=nn.Conv2d(3, channels, 7, 2, 3, bias=False),
            norm0=nn.BatchNorm2d(channels),
            relu0=nn.ReLU(True),
            pool0=nn.MaxPool2d(3, 2, 1),
        )
        for stage, depth in enumerate(block_config, 1):
            block = parts[f"denseblock{stage}"] = _DenseBlock()
            for n in range(1, depth + 1):
                block[f"denselayer{n}"] = _DenseLayer(channels, growth_rate, bn_size, drop_rate)
                channels += growth_rate
            if stage < len(block_config):
                parts[f"transition{stage}"] = _Transition(channels, channels // 2)
                channels //= 2
        parts["norm5"] = nn.BatchNorm2d(channels)
        self.features = nn.Sequential(parts)
        self.classifier = nn.Linear(channels, num_classes)
        for_relu(self, "fan_in")
        nn.init.zeros_(self.classifier.bias)

    def forward(self, x: Any) -> Any:
        x = nn.functional.adaptive_avg_pool2d(nn.functional.relu(self.features(x)), 1)
        return self.classifier(x.flatten(1))


for _depth in (121, 161, 169, 201):
    _growth, _blocks = DENSENET_SHAPES[_depth]
    _network = partial(
        DenseNet, growth_rate=_growth, block_config=_blocks, num_init_features=2 * _growth
    )
    __all__ += publish(__name__, f"densenet{_depth}", f"DenseNet{_depth}", _network)
