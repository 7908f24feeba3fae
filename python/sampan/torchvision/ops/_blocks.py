"""The blocks that the networks share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from sampan.torch import nn

__all__ = ["Conv2dNormActivation", "SqueezeExcitation"]

Maker = Callable[..., Any]


class Conv2dNormActivation(nn.Sequential):
    """`Conv2d`, a norm and an activation. By default it has a bias only if it has no norm."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any = 3,
        stride: Any = 1,
        padding: Any = None,
        groups: int = 1,
        norm_layer: Maker | None = nn.BatchNorm2d,
        activation_layer: Maker | None = nn.ReLU,
        dilation: Any = 1,
        inplace: bool | None = True,
        bias: bool | None = None,
    ) -> None:
        if padding is None:
            sizes, steps = ((n, n) if isinstance(n, int) else n for n in (kernel_size, dilation))
            padding = tuple((size - 1) // 2 * step for size, step in zip(sizes, steps, strict=True))
        window = kernel_size, stride, padding, dilation
        bias = norm_layer is None if bias is None else bias
        options = {} if inplace is None else {"inplace": inplace}
        super().__init__(
            nn.Conv2d(in_channels, out_channels, *window, groups, bias),
            *([norm_layer(out_channels)] if norm_layer else []),
            *([activation_layer(**options)] if activation_layer else []),
        )
        self.out_channels = out_channels


class SqueezeExcitation(nn.Module):
    """Scales each channel by a gate that the means of all channels decide."""

    def __init__(
        self,
        input_channels: int,
        squeeze_channels: int,
        activation: Maker = nn.ReLU,
        scale_activation: Maker = nn.Sigmoid,
    ) -> None:
        super().__init__()
        self.avgpool = nn.AdaptiveAvgPool2d(1)
        self.fc1 = nn.Conv2d(input_channels, squeeze_channels, 1)
        self.fc2 = nn.Conv2d(squeeze_channels, input_channels, 1)
        self.activation, self.scale_activation = activation(), scale_activation()

    def forward(self, input: Any) -> Any:
        hidden = self.activation(self.fc1(self.avgpool(input)))
        return self.scale_activation(self.fc2(hidden)) * input
