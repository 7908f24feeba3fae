"""AlexNet, for colour images of 224 by 224 pixels."""

from typing import Any

from sampan import nn
from sampan._generated.ops import relu
from sampan._tensor import Tensor
from sampan.nn.initializer import Uniform
from sampan.vision.models._blocks import unscaled_dropout
from sampan.vision.models._pretrained import with_weights

__all__ = ["AlexNet", "alexnet"]


def _start(fan_in: int) -> dict[str, Any]:
    return dict.fromkeys(("weight_attr", "bias_attr"), Uniform(-(fan_in**-0.5), fan_in**-0.5))


def _conv(inputs: int, outputs: int, size: int, stride: int = 1, padding: int = 1) -> nn.Conv2D:
    return nn.Conv2D(inputs, outputs, size, stride, padding, **_start(inputs * size * size))


class ConvPoolLayer(nn.Layer):
    def __init__(self, *conv: int) -> None:
        super().__init__()
        self.relu, self._conv, self._pool = nn.ReLU(), _conv(*conv), nn.MaxPool2D(3, 2)

    def forward(self, x: Tensor) -> Any:
        return self._pool(self.relu(self._conv(x)))


class AlexNet(nn.Layer):
    """Five convolutions and three linear layers. With no classes, it gives the features."""

    def __init__(self, num_classes: int = 1000) -> None:
        super().__init__()
        self.num_classes = num_classes
        self._conv1, self._conv2 = ConvPoolLayer(3, 64, 11, 4, 2), ConvPoolLayer(64, 192, 5, 1, 2)
        self._conv3, self._conv4 = _conv(192, 384, 3), _conv(384, 256, 3)
        self._conv5 = ConvPoolLayer(256, 256, 3)
        if num_classes > 0:
            features = 256 * 6 * 6
            self._drop1 = unscaled_dropout(0.5)
            self._fc6 = nn.Linear(features, 4096, **_start(features))
            self._drop2 = unscaled_dropout(0.5)
            self._fc7 = nn.Linear(4096, 4096, **_start(features))
            self._fc8 = nn.Linear(4096, num_classes, **_start(features))

    def forward(self, x: Tensor) -> Any:
        x = self._conv2(self._conv1(x))
        x = self._conv5(relu(self._conv4(relu(self._conv3(x)))))
        if self.num_classes <= 0:
            return x
        x = relu(self._fc6(self._drop1(x.flatten(1))))
        return self._fc8(relu(self._fc7(self._drop2(x))))


def alexnet(pretrained: bool = False, **kwargs: Any) -> AlexNet:
    """An `AlexNet`, which takes the other keywords."""
    return with_weights(AlexNet(**kwargs), "alexnet", pretrained)
