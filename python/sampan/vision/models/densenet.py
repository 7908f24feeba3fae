"""The DenseNets, in whose blocks each layer reads the channels of all those before it."""

from collections.abc import Callable
from typing import Any

from sampan import nn
from sampan._generated.ops import concat
from sampan._tensor import Tensor
from sampan.vision._architectures import DENSENET_SHAPES
from sampan.vision.models._blocks import Chain, plain_conv, uniform_linear, unscaled_dropout
from sampan.vision.models._classifier import Classifier
from sampan.vision.models._pretrained import with_weights

__all__ = ["DenseNet", "densenet121", "densenet161", "densenet169", "densenet201", "densenet264"]


class ConvBNLayer(Chain):
    def __init__(self, outputs: int) -> None:
        conv = plain_conv(3, outputs, 7, 2)
        super().__init__(_conv=conv, _batch_norm=nn.BatchNorm(outputs, "relu"))


class BNACConvLayer(Chain):
    def __init__(self, inputs: int, outputs: int, size: int) -> None:
        norm = nn.BatchNorm(inputs, "relu")
        super().__init__(_batch_norm=norm, _conv=plain_conv(inputs, outputs, size))


class DenseLayer(Chain):
    """Appends `growth` new channels to its input."""

    def __init__(self, inputs: int, growth: int, bn_size: int, dropout: float) -> None:
        super().__init__()
        self.bn_ac_func1 = BNACConvLayer(inputs, bn_size * growth, 1)
        self.bn_ac_func2 = BNACConvLayer(bn_size * growth, growth, 3)
        if dropout:
            self.dropout_func = unscaled_dropout(dropout)

    def forward(self, x: Tensor) -> Any:
        return concat([x, super().forward(x)], 1)


class DenseBlock(Chain):
    pass


class TransitionLayer(Chain):
    """Halves the channels and the image."""

    def __init__(self, inputs: int) -> None:
        conv = BNACConvLayer(inputs, inputs // 2, 1)
        super().__init__(conv_ac_func=conv, pool2d_avg=nn.AvgPool2D(2, 2))


class DenseNet(Classifier):
    """Four dense blocks. A layer narrows its input to `bn_size` times the channels that it adds."""

    _body = (
        *("conv1_func", "pool2d_max", "db_conv_2", "tr_conv2_blk", "db_conv_3", "tr_conv3_blk"),
        *("db_conv_4", "tr_conv4_blk", "db_conv_5", "batch_norm"),
    )
    _pooling, _head = "pool2d_avg", "out"

    def __init__(
        self,
        layers: int = 121,
        bn_size: int = 4,
        dropout: float = 0.0,
        num_classes: int = 1000,
        with_pool: bool = True,
    ) -> None:
        super().__init__(num_classes, with_pool)
        if layers not in DENSENET_SHAPES:
            raise AssertionError(
                f"DenseNet: layers must be one of {list(DENSENET_SHAPES)}, got {layers!r}"
            )
        if bn_size < 1:
            raise ValueError(f"DenseNet: bn_size must be at least 1, got {bn_size}")
        growth, depths = DENSENET_SHAPES[layers]
        channels = 2 * growth
        self.conv1_func, self.pool2d_max = ConvBNLayer(channels), nn.MaxPool2D(3, 2, 1)
        for stage, depth in enumerate(depths, 2):
            block = self.add_sublayer(f"db_conv_{stage}", DenseBlock())
            for i in range(1, depth + 1):
                layer = DenseLayer(channels, growth, bn_size, dropout)
                block.add_sublayer(f"conv{stage}_{i}", layer)
                channels += growth
            if stage < 5:
                self.add_sublayer(f"tr_conv{stage}_blk", TransitionLayer(channels))
                channels //= 2
        self.batch_norm = nn.BatchNorm(channels, "relu")
        if with_pool:
            self.pool2d_avg = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.out = uniform_linear(channels, num_classes, channels**-0.5)


def _variant(layers: int) -> Callable[..., DenseNet]:
    name = f"densenet{layers}"

    def build(pretrained: bool = False, **kwargs: Any) -> DenseNet:
        return with_weights(DenseNet(layers, **kwargs), name, pretrained)

    build.__name__ = build.__qualname__ = name
    build.__doc__ = f"A `DenseNet` of {layers} layers, which takes the other keywords."
    return build


densenet121 = _variant(121)
densenet161 = _variant(161)
densenet169 = _variant(169)
densenet201 = _variant(201)
densenet264 = _variant(264)
