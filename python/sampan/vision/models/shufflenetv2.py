"""ShuffleNet v2, whose blocks work on two halves of the channels and then interleave them."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sampan import nn
from sampan._generated.ops import channel_shuffle, concat
from sampan._tensor import Tensor
from sampan.vision.models._blocks import Chain, conv_block
from sampan.vision.models._classifier import Classifier
from sampan.vision.models._pretrained import variant

__all__ = [
    "ShuffleNetV2",
    "shufflenet_v2_swish",
    "shufflenet_v2_x0_5",
    "shufflenet_v2_x0_25",
    "shufflenet_v2_x0_33",
    "shufflenet_v2_x1_0",
    "shufflenet_v2_x1_5",
    "shufflenet_v2_x2_0",
]

#: The channels of the three stages and of the last convolution, for each scale.
_CHANNELS = {
    0.25: (24, 48, 96, 512),
    0.33: (32, 64, 128, 512),
    0.5: (48, 96, 192, 1024),
    1.0: (116, 232, 464, 1024),
    1.5: (176, 352, 704, 1024),
    2.0: (224, 488, 976, 2048),
}
#: The names of each stage's blocks.
_STAGES = [[f"{stage}_{i + 1}" for i in range(n)] for stage, n in ((2, 4), (3, 8), (4, 4))]
_ACTIVATIONS = {"relu": nn.ReLU, "swish": nn.Swish, None: None}


def _depthwise(channels: int, stride: int) -> nn.Layer:
    return conv_block(None, channels, channels, 3, stride, channels)


class InvertedResidual(Chain):
    """Filters the second half of the channels, and passes the first through."""

    def __init__(self, channels: int, activation: type[nn.Layer] | None) -> None:
        half = channels // 2
        super().__init__(
            _conv_pw=conv_block(activation, half, half, 1),
            _conv_dw=_depthwise(half, 1),
            _conv_linear=conv_block(activation, half, half, 1),
        )

    def forward(self, x: Tensor) -> Any:
        first, second = x.chunk(2, 1)
        return channel_shuffle(concat([first, super().forward(second)], 1), 2)


class InvertedResidualDS(nn.Layer):
    """Halves the image in two branches, each of which gives half of the channels."""

    def __init__(self, inputs: int, outputs: int, activation: type[nn.Layer] | None) -> None:
        super().__init__()
        half = outputs // 2
        self._conv_dw_1 = _depthwise(inputs, 2)
        self._conv_linear_1 = conv_block(activation, inputs, half, 1)
        self._conv_pw_2 = conv_block(activation, inputs, half, 1)
        self._conv_dw_2 = _depthwise(half, 2)
        self._conv_linear_2 = conv_block(activation, half, half, 1)

    def forward(self, x: Tensor) -> Any:
        first = self._conv_linear_1(self._conv_dw_1(x))
        second = self._conv_linear_2(self._conv_dw_2(self._conv_pw_2(x)))
        return channel_shuffle(concat([first, second], 1), 2)


class ShuffleNetV2(Classifier):
    """Sixteen blocks in three stages. `scale` chooses their channels, and `act` the activation."""

    _body = ("_conv1", "_max_pool", *(name for names in _STAGES for name in names), "_last_conv")
    _pooling, _head = "_pool2d_avg", "_fc"

    def __init__(
        self,
        scale: float = 1.0,
        act: str | None = "relu",
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(num_classes, with_pool)
        if act not in _ACTIVATIONS:
            raise RuntimeError(f"ShuffleNetV2: act must be in {list(_ACTIVATIONS)}, got {act!r}")
        if scale not in _CHANNELS:
            raise NotImplementedError(
                f"ShuffleNetV2: scale must be one of {list(_CHANNELS)}, got {scale!r}"
            )
        self.scale, activation, channels = scale, _ACTIVATIONS[act], 24
        *widths, features = _CHANNELS[scale]
        self._conv1 = conv_block(activation, 3, channels, 3, 2)
        self._max_pool = nn.MaxPool2D(3, 2, 1)
        for (first, *others), width in zip(_STAGES, widths, strict=True):
            self.add_sublayer(first, InvertedResidualDS(channels, width, activation))
            for name in others:
                self.add_sublayer(name, InvertedResidual(width, activation))
            channels = width
        self._last_conv = conv_block(activation, channels, features, 1)
        if with_pool:
            self._pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self._fc = nn.Linear(features, num_classes)


def _variant(suffix: str, *shape: Any) -> Callable[..., ShuffleNetV2]:
    doc = f"A `ShuffleNetV2({', '.join(map(repr, shape))})`"
    return variant(f"shufflenet_v2_{suffix}", partial(ShuffleNetV2, *shape), doc)


shufflenet_v2_x0_25 = _variant("x0_25", 0.25)
shufflenet_v2_x0_33 = _variant("x0_33", 0.33)
shufflenet_v2_x0_5 = _variant("x0_5", 0.5)
shufflenet_v2_x1_0 = _variant("x1_0", 1.0)
shufflenet_v2_x1_5 = _variant("x1_5", 1.5)
shufflenet_v2_x2_0 = _variant("x2_0", 2.0)
shufflenet_v2_swish = _variant("swish", 1.0, "swish")
