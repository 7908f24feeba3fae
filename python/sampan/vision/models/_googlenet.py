"""GoogLeNet, the first Inception network, for colour images of 224 by 224 pixels."""

from typing import Any

from sampan import nn
from sampan._generated.ops import concat, relu
from sampan._tensor import Tensor
from sampan.vision.models._blocks import Chain, plain_conv, uniform_linear, unscaled_dropout
from sampan.vision.models._pretrained import with_weights

__all__ = ["GoogLeNet", "googlenet"]


class ConvLayer(Chain):
    def __init__(self, *conv: int) -> None:
        super().__init__(_conv=plain_conv(*conv))


class Inception(nn.Layer):
    """Joins a 1x1, a 3x3, a 5x5 and a pooled branch. The middle two narrow the channels first."""

    def __init__(
        self, inputs: int, one: int, three: tuple[int, int], five: tuple[int, int], pooled: int
    ) -> None:
        super().__init__()
        self._conv1 = ConvLayer(inputs, one, 1)
        self._conv3r, self._conv3 = ConvLayer(inputs, three[0], 1), ConvLayer(*three, 3)
        self._conv5r, self._conv5 = ConvLayer(inputs, five[0], 1), ConvLayer(*five, 5)
        self._pool, self._convprj = nn.MaxPool2D(3, 1, 1), ConvLayer(inputs, pooled, 1)

    def forward(self, x: Tensor) -> Any:
        filtered = self._conv1(x), self._conv3(self._conv3r(x)), self._conv5(self._conv5r(x))
        return relu(concat([*filtered, self._convprj(self._pool(x))], 1))


def _linear(inputs: int, outputs: int, fan_in: int = 1024) -> nn.Linear:
    return uniform_linear(inputs, outputs, (3 / fan_in) ** 0.5)


class GoogLeNet(nn.Layer):
    """Nine Inception blocks. It gives three results: from the last, the third and the sixth."""

    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__()
        self.num_classes, self.with_pool = num_classes, with_pool
        self._conv, self._pool = ConvLayer(3, 64, 7, 2), nn.MaxPool2D(3, 2)
        self._conv_1, self._conv_2 = ConvLayer(64, 64, 1), ConvLayer(64, 192, 3)
        self._ince3a = Inception(192, 64, (96, 128), (16, 32), 32)
        self._ince3b = Inception(256, 128, (128, 192), (32, 96), 64)
        self._ince4a = Inception(480, 192, (96, 208), (16, 48), 64)
        self._ince4b = Inception(512, 160, (112, 224), (24, 64), 64)
        self._ince4c = Inception(512, 128, (128, 256), (24, 64), 64)
        self._ince4d = Inception(512, 112, (144, 288), (32, 64), 64)
        self._ince4e = Inception(528, 256, (160, 320), (32, 128), 128)
        self._ince5a = Inception(832, 256, (160, 320), (32, 128), 128)
        self._ince5b = Inception(832, 384, (192, 384), (48, 128), 128)
        if with_pool:
            self._pool_5 = nn.AdaptiveAvgPool2D(1)
            self._pool_o1, self._pool_o2 = nn.AvgPool2D(5, 3), nn.AvgPool2D(5, 3)
        if num_classes > 0:
            self._drop, self._fc_out = unscaled_dropout(0.4), _linear(1024, num_classes)
            for i, channels in ((1, 512), (2, 528)):
                self.add_sublayer(f"_conv_o{i}", ConvLayer(channels, 128, 1))
                self.add_sublayer(f"_fc_o{i}", _linear(128 * 3 * 3, 1024, fan_in=2048))
                self.add_sublayer(f"_drop_o{i}", unscaled_dropout(0.7))
                self.add_sublayer(f"_out{i}", _linear(1024, num_classes))

    def forward(self, x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        x = self._pool(self._conv_2(self._conv_1(self._pool(self._conv(x)))))
        early = self._ince4a(self._pool(self._ince3b(self._ince3a(x))))
        late = self._ince4d(self._ince4c(self._ince4b(early)))
        x = self._ince5b(self._ince5a(self._pool(self._ince4e(late))))
        if self.with_pool:
            x, early, late = self._pool_5(x), self._pool_o1(early), self._pool_o2(late)
        if self.num_classes > 0:
            x = self._fc_out(self._drop(x).flatten(1))
            early = self._out1(self._drop_o1(relu(self._fc_o1(self._conv_o1(early).flatten(1)))))
            # Paddle's network has no ReLU in this head, and its weights must predict the same.
            late = self._out2(self._drop_o2(self._fc_o2(self._conv_o2(late).flatten(1))))
        return x, early, late


def googlenet(pretrained: bool = False, **kwargs: Any) -> GoogLeNet:
    """A `GoogLeNet`, which takes the other keywords."""
    return with_weights(GoogLeNet(**kwargs), "googlenet", pretrained)
