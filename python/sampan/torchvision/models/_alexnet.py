from __future__ import annotations

from typing import Any

from sampan.torch import nn
from sampan.torchvision.models._weights import publish

#: Each convolution's channels, size, stride and padding, and whether a pooling follows.
_CONVOLUTIONS = (
    *((64, 11, 4, 2, True), (192, 5, 1, 2, True), (384, 3, 1, 1, False)),
    *((256, 3, 1, 1, False), (256, 3, 1, 1, True)),
)


class AlexNet(nn.Module):
    """Five convolutions and three linear layers."""

    def __init__(self, num_classes: int = 1000, dropout: float = 0.5) -> None:
        super().__init__()
        self.features, channels = nn.Sequential(), 3
        for outputs, size, stride, padding, is_pooled in _CONVOLUTIONS:
            conv, channels = nn.Conv2d(channels, outputs, size, stride, padding), outputs
            self.features.extend([conv, nn.ReLU(True), *[nn.MaxPool2d(3, 2)] * is_pooled])
        self.avgpool = nn.AdaptiveAvgPool2d((6, 6))
        self.classifier = nn.Sequential(
            *(nn.Dropout(dropout), nn.Linear(channels * 6 * 6, 4096), nn.ReLU(True)),
            *(nn.Dropout(dropout), nn.Linear(4096, 4096), nn.ReLU(True)),
            nn.Linear(4096, num_classes),
        )

    def forward(self, x: Any) -> Any:
        return self.classifier(self.avgpool(self.features(x)).flatten(1))


__all__ = ["AlexNet", *publish(__name__, "alexnet", "AlexNet", AlexNet)]
