"""The SqueezeNets, which keep their weights few by narrowing the channels before each filter."""

from typing import Any

from sampan import nn
from sampan._generated.ops import concat, relu
from sampan._tensor import Tensor
from sampan.vision._architectures import SQUEEZENET_STEMS, SQUEEZENET_WIDTHS
from sampan.vision.models._blocks import unscaled_dropout
from sampan.vision.models._pretrained import with_weights

__all__ = ["SqueezeNet", "squeezenet1_0", "squeezenet1_1"]


class MakeFireConv(nn.Layer):
    def __init__(self, inputs: int, outputs: int, size: int) -> None:
        super().__init__()
        self._conv = nn.Conv2D(inputs, outputs, size, padding=size // 2)

    def forward(self, x: Tensor) -> Any:
        return relu(self._conv(x))


class MakeFire(nn.Layer):
    """Narrows the channels, and joins a 1x1 and a 3x3 convolution of the result."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self._conv = MakeFireConv(inputs, outputs // 8, 1)
        self._conv_path1 = MakeFireConv(outputs // 8, outputs // 2, 1)
        self._conv_path2 = MakeFireConv(outputs // 8, outputs // 2, 3)

    def forward(self, x: Tensor) -> Any:
        x = self._conv(x)
        return concat([self._conv_path1(x), self._conv_path2(x)], 1)


class SqueezeNet(nn.Layer):
    """Eight blocks, then a convolution that scores the classes, and then the pooling."""

    def __init__(self, version: str, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__()
        if version not in SQUEEZENET_STEMS:
            raise AssertionError(f'SqueezeNet: version must be "1.0" or "1.1", got {version!r}')
        self.version, self.num_classes, self.with_pool = version, num_classes, with_pool
        channels, size, self._pool_before = SQUEEZENET_STEMS[version]
        padding = 1 if version == "1.1" else 0
        self._conv, self._pool = nn.Conv2D(3, channels, size, 2, padding), nn.MaxPool2D(3, 2)
        for i, width in enumerate(SQUEEZENET_WIDTHS, 1):
            self.add_sublayer(f"_conv{i}", MakeFire(channels, width))
            channels = width
        # With no classes, Paddle still saves this convolution, as empty tensors.
        self._drop, self._conv9 = unscaled_dropout(0.5), nn.Conv2D(channels, max(num_classes, 0), 1)
        self._avg_pool = nn.AdaptiveAvgPool2D(1)

    def forward(self, x: Tensor) -> Any:
        x = relu(self._conv(x))
        for i in range(1, len(SQUEEZENET_WIDTHS) + 1):
            x = getattr(self, f"_conv{i}")(self._pool(x) if i in self._pool_before else x)
        if self.num_classes > 0:
            x = self._conv9(self._drop(x))
        return self._avg_pool(relu(x)).flatten(1) if self.with_pool else x


def squeezenet1_0(pretrained: bool = False, **kwargs: Any) -> SqueezeNet:
    """A `SqueezeNet` of version 1.0, which takes the other keywords."""
    return with_weights(SqueezeNet("1.0", **kwargs), "squeezenet1_0", pretrained)


def squeezenet1_1(pretrained: bool = False, **kwargs: Any) -> SqueezeNet:
    """A `SqueezeNet` of version 1.1, which pools earlier. It takes the other keywords."""
    return with_weights(SqueezeNet("1.1", **kwargs), "squeezenet1_1", pretrained)
