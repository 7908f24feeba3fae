"""Small networks of convolutions alone."""

from __future__ import annotations

from functools import partial
from typing import Any

from sampan import torch
from sampan.torch import nn
from sampan.torchvision.models._weights import publish
from sampan.vision._architectures import SQUEEZENET_STEMS, SQUEEZENET_WIDTHS

__all__ = ["SqueezeNet"]


class Fire(nn.Module):
    """Narrows the channels, and then joins those of two convolutions."""

    def __init__(
        self, inplanes: int, squeeze_planes: int, expand1x1_planes: int, expand3x3_planes: int
    ) -> None:
        super().__init__()
        self.inplanes = inplanes
        self.squeeze = nn.Conv2d(inplanes, squeeze_planes, 1)
        self.squeeze_activation = nn.ReLU(True)
        self.expand1x1 = nn.Conv2d(squeeze_planes, expand1x1_planes, 1)
        self.expand1x1_activation = nn.ReLU(True)
        self.expand3x3 = nn.Conv2d(squeeze_planes, expand3x3_planes, 3, padding=1)
        self.expand3x3_activation = nn.ReLU(True)

    def forward(self, x: Any) -> Any:
        x = self.squeeze_activation(self.squeeze(x))
        small = self.expand1x1_activation(self.expand1x1(x))
        return torch.cat([small, self.expand3x3_activation(self.expand3x3(x))], 1)


class SqueezeNet(nn.Module):
    """Eight of `Fire`. The version "1_1" pools earlier than "1_0"."""

    def __init__(self, version: str = "1_0", num_classes: int = 1000, dropout: float = 0.5) -> None:
        super().__init__()
        if version not in ("1_0", "1_1"):
            raise ValueError(f'SqueezeNet: version must be "1_0" or "1_1", got {version!r}')
        channels, size, pool_before = SQUEEZENET_STEMS[version.replace("_", ".")]
        self.num_classes = num_classes
        self.features = nn.Sequential(nn.Conv2d(3, channels, size, 2), nn.ReLU(True))
        for number, width in enumerate(SQUEEZENET_WIDTHS, 1):
            if number in pool_before:
                self.features.append(nn.MaxPool2d(3, 2, ceil_mode=True))
            self.features.append(Fire(channels, width // 8, width // 2, width // 2))
            channels = width
        last = nn.Conv2d(channels, num_classes, 1)
        self.classifier = nn.Sequential(
            nn.Dropout(dropout), last, nn.ReLU(True), nn.AdaptiveAvgPool2d((1, 1))
        )
        for module in self.modules():
            if isinstance(module, nn.Conv2d):
                draw = (
                    partial(nn.init.normal_, std=0.01)
                    if module is last
                    else nn.init.kaiming_uniform_
                )
                draw(module.weight)
                nn.init.zeros_(module.bias)

    def forward(self, x: Any) -> Any:
        return self.classifier(self.features(x)).flatten(1)


for _version in ("1_0", "1_1"):
    _label = f"SqueezeNet{_version}"
    __all__ += publish(__name__, _label.lower(), _label, partial(SqueezeNet, _version))
