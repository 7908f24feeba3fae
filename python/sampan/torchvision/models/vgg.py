"""Stacks of convolutions of 3 by 3."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

from sampan.torch import nn
from sampan.torchvision.models._initial import for_relu
from sampan.torchvision.models._weights import publish
from sampan.vision._architectures import vgg_plan

__all__ = ["VGG"]


class VGG(nn.Module):
    """Three linear layers after `features`, which gives 512 channels."""

    def __init__(
        self,
        features: Any,
        num_classes: int = 1000,
        init_weights: bool = True,
        dropout: float = 0.5,
    ) -> None:
        super().__init__()
        self.features = features
        self.avgpool = nn.AdaptiveAvgPool2d((7, 7))
        self.classifier = nn.Sequential(
            *(nn.Linear(512 * 7 * 7, 4096), nn.ReLU(True), nn.Dropout(dropout)),
            *(nn.Linear(4096, 4096), nn.ReLU(True), nn.Dropout(dropout)),
            nn.Linear(4096, num_classes),
        )
        if init_weights:
            for_relu(self, linear_std=0.01)

    def forward(self, x: Any) -> Any:
        return self.classifier(self.avgpool(self.features(x)).flatten(1))


def make_layers(cfg: Iterable[int | str], batch_norm: bool = False) -> Any:
    """A convolution for each number of channels, and a pooling for each "M"."""
    layers, channels = nn.Sequential(), 3
    for entry in cfg:
        if entry == "M":
            layers.append(nn.MaxPool2d(2, 2))
        else:
            conv, channels = nn.Conv2d(channels, int(entry), 3, padding=1), int(entry)
            layers.extend([conv, *[nn.BatchNorm2d(channels)] * batch_norm, nn.ReLU(True)])
    return layers


def _vgg(depth: int, batch_norm: bool, /, **options: Any) -> VGG:
    return VGG(make_layers(vgg_plan(depth), batch_norm), **options)


for _depth in (11, 13, 16, 19):
    for _name in (f"vgg{_depth}", f"vgg{_depth}_bn"):
        __all__ += publish(__name__, _name, _name.upper(), partial(_vgg, _depth, "bn" in _name))
