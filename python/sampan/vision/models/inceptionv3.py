"""Inception v3, for colour images of 299 by 299 pixels."""

from functools import partial
from typing import Any

from sampan import nn
from sampan._generated.ops import concat
from sampan._tensor import Tensor
from sampan.vision.models._blocks import (
    Size,
    conv_block,
    uniform_linear,
    unscaled_dropout,
)
from sampan.vision.models._pretrained import with_weights

__all__ = ["InceptionV3", "inception_v3"]

Branch = dict[str, nn.Layer]

_conv = partial(conv_block, nn.ReLU)
_ROW, _COLUMN = (1, 7), (7, 1)


def _convs(name: str, inputs: int, *steps: tuple[int, Size], halve: bool = False) -> Branch:
    """A convolution for each pair of channels and size. `halve` gives the last a stride of 2."""
    branch: Branch = {}
    for i, (outputs, size) in enumerate(steps, 1):
        window: dict[str, Any] = {"stride": 2, "padding": 0} if halve and i == len(steps) else {}
        branch[f"{name}_{i}" if len(steps) > 1 else name] = _conv(inputs, outputs, size, **window)
        inputs = outputs
    return branch


def _averaged(inputs: int, outputs: int) -> Branch:
    pool = nn.AvgPool2D(3, 1, 1, exclusive=False)
    return {"branch_pool": pool, "branch_pool_conv": _conv(inputs, outputs, 1)}


class _Block(nn.Layer):
    """Joins the channels that its branches make of one input."""

    def __init__(self, *branches: Branch) -> None:
        super().__init__()
        self._branches = [list(branch) for branch in branches]
        for branch in branches:
            for name, layer in branch.items():
                self.add_sublayer(name, layer)

    def _run(self, names: list[str], x: Tensor) -> Tensor:
        for name in names:
            x = getattr(self, name)(x)
        return x

    def forward(self, x: Tensor) -> Any:
        return concat([self._run(names, x) for names in self._branches], 1)


class InceptionA(_Block):
    def __init__(self, inputs: int, pooled: int) -> None:
        super().__init__(
            _convs("branch1x1", inputs, (64, 1)),
            _convs("branch5x5", inputs, (48, 1), (64, 5)),
            _convs("branch3x3dbl", inputs, (64, 1), (96, 3), (96, 3)),
            _averaged(inputs, pooled),
        )


class InceptionB(_Block):
    def __init__(self, inputs: int) -> None:
        super().__init__(
            _convs("branch3x3", inputs, (384, 3), halve=True),
            _convs("branch3x3dbl", inputs, (64, 1), (96, 3), (96, 3), halve=True),
            {"branch_pool": nn.MaxPool2D(3, 2)},
        )


class InceptionC(_Block):
    def __init__(self, inputs: int, width: int) -> None:
        narrow, row, column = (width, 1), (width, _ROW), (width, _COLUMN)
        super().__init__(
            _convs("branch1x1", inputs, (192, 1)),
            _convs("branch7x7", inputs, narrow, row, (192, _COLUMN)),
            _convs("branch7x7dbl", inputs, narrow, column, row, column, (192, _ROW)),
            _averaged(inputs, 192),
        )


class InceptionD(_Block):
    def __init__(self, inputs: int) -> None:
        steps = (192, 1), (192, _ROW), (192, _COLUMN), (192, 3)
        super().__init__(
            _convs("branch3x3", inputs, (192, 1), (320, 3), halve=True),
            _convs("branch7x7x3", inputs, *steps, halve=True),
            {"branch_pool": nn.MaxPool2D(3, 2)},
        )


class InceptionE(_Block):
    """Its middle branches end in a fork: a 1x3 and a 3x1 convolution of the same input."""

    def __init__(self, inputs: int) -> None:
        def fork(name: str) -> Branch:
            return {f"{name}a": _conv(384, 384, (1, 3)), f"{name}b": _conv(384, 384, (3, 1))}

        super().__init__(
            _convs("branch1x1", inputs, (320, 1)),
            {"branch3x3_1": _conv(inputs, 384, 1)} | fork("branch3x3_2"),
            _convs("branch3x3dbl", inputs, (448, 1), (384, 3)) | fork("branch3x3dbl_3"),
            _averaged(inputs, 192),
        )

    def forward(self, x: Tensor) -> Any:
        first, *forked, pooled = self._branches
        parts = [self._run(first, x)]
        for *shared, row, column in forked:
            y = self._run(shared, x)
            parts += getattr(self, row)(y), getattr(self, column)(y)
        return concat([*parts, self._run(pooled, x)], 1)


class InceptionStem(nn.Layer):
    def __init__(self) -> None:
        super().__init__()
        self.conv_1a_3x3 = _conv(3, 32, 3, 2, padding=0)
        self.conv_2a_3x3 = _conv(32, 32, 3, padding=0)
        self.conv_2b_3x3, self.max_pool = _conv(32, 64, 3), nn.MaxPool2D(3, 2)
        self.conv_3b_1x1, self.conv_4a_3x3 = _conv(64, 80, 1), _conv(80, 192, 3, padding=0)

    def forward(self, x: Tensor) -> Any:
        x = self.max_pool(self.conv_2b_3x3(self.conv_2a_3x3(self.conv_1a_3x3(x))))
        return self.max_pool(self.conv_4a_3x3(self.conv_3b_1x1(x)))


class InceptionV3(nn.Layer):
    """Five convolutions and eleven Inception blocks. With no classes, it gives the features."""

    def __init__(self, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__()
        self.num_classes, self.with_pool = num_classes, with_pool
        self.inception_stem = InceptionStem()
        self.inception_block_list = nn.LayerList(
            [
                *(InceptionA(192, 32), InceptionA(256, 64), InceptionA(288, 64), InceptionB(288)),
                *(InceptionC(768, width) for width in (128, 160, 160, 192)),
                *(InceptionD(768), InceptionE(1280), InceptionE(2048)),
            ]
        )
        if with_pool:
            self.avg_pool = nn.AdaptiveAvgPool2D(1)
        if num_classes > 0:
            self.dropout = unscaled_dropout(0.2)
            self.fc = uniform_linear(2048, num_classes, 2048**-0.5)

    def forward(self, x: Tensor) -> Any:
        x = self.inception_stem(x)
        for block in self.inception_block_list:
            x = block(x)
        if self.with_pool:
            x = self.avg_pool(x)
        return self.fc(self.dropout(x.flatten(1))) if self.num_classes > 0 else x


def inception_v3(pretrained: bool = False, **kwargs: Any) -> InceptionV3:
    """An `InceptionV3`, which takes the other keywords."""
    return with_weights(InceptionV3(**kwargs), "inception_v3", pretrained)
