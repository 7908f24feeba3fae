"""The parts that several families of networks are built from."""

from functools import partial
from typing import Any

from sampan import nn
from sampan._tensor import Tensor
from sampan.nn.initializer import Uniform
from sampan.vision.ops import ConvNormActivation

Size = int | tuple[int, int]


class Chain(nn.Layer):
    """Runs its sublayers in order. Unlike a `Sequential`, it has a row in `summary`."""

    def __init__(self, **layers: nn.Layer) -> None:
        super().__init__()
        for name, layer in layers.items():
            self.add_sublayer(name, layer)

    def forward(self, x: Tensor) -> Any:
        for layer in self._sub_layers.values():
            x = layer(x)
        return x


def conv_block(
    activation: type[nn.Layer] | None,
    inputs: int,
    outputs: int,
    size: Size,
    stride: int = 1,
    groups: int = 1,
    padding: Size | None = None,
    **norm: Any,
) -> ConvNormActivation:
    """By default, the padding keeps the image's size. The other keywords are the batch norm's."""
    if padding is None:
        padding = size // 2 if isinstance(size, int) else (size[0] // 2, size[1] // 2)
    batch_norm = partial(nn.BatchNorm2D, **norm)
    return ConvNormActivation(
        inputs, outputs, size, stride, padding, groups, batch_norm, activation
    )


def plain_conv(inputs: int, outputs: int, size: int, stride: int = 1) -> nn.Conv2D:
    """A convolution without a bias, padded by half its size."""
    return nn.Conv2D(inputs, outputs, size, stride, size // 2, bias_attr=False)


def uniform_linear(inputs: int, outputs: int, bound: float) -> nn.Linear:
    return nn.Linear(inputs, outputs, Uniform(-bound, bound))


def unscaled_dropout(p: float) -> nn.Dropout:
    """Paddle's older dropout, which scales at inference instead of in training."""
    return nn.Dropout(p, mode="downscale_in_infer")
