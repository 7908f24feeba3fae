"""Convolutions over one, two or three axes, and their transposes."""

from collections.abc import Sequence
from typing import Any, ClassVar

from sampan.torch.nn import functional as F
from sampan.torch.nn.functional._arguments import Ints
from sampan.torch.nn.functional._conv import padding_by_side
from sampan.torch.nn.modules._function import listing, per_axis
from sampan.torch.nn.modules._weights import add_parameter, reset_by_fan_in
from sampan.torch.nn.modules.lazy import LazyLayer, lazy_form
from sampan.torch.nn.modules.module import Module

__all__ = [
    "Conv1d", "Conv2d", "Conv3d", "ConvTranspose1d", "ConvTranspose2d", "ConvTranspose3d",
    "LazyConv1d", "LazyConv2d", "LazyConv3d", "LazyConvTranspose1d", "LazyConvTranspose2d",
    "LazyConvTranspose3d",
]  # fmt: skip

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _ConvNd(Module):
    _rank: ClassVar[int]
    _function: ClassVar[Any]
    transposed = False

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        name, rank = type(self).__name__, self._rank
        if groups <= 0 or in_channels % groups or out_channels % groups:
            raise ValueError(
                f"{name}: groups must be positive and divide in_channels and out_channels, "
                f"got {groups}, {in_channels} and {out_channels}"
            )
        if padding_mode not in (modes := _PADDING_MODES[: 1 if self.transposed else None]):
            raise ValueError(f"{name}: padding_mode must be among {modes}, got {padding_mode!r}")
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride = per_axis(kernel_size, rank), per_axis(stride, rank)
        self.dilation, self.output_padding = per_axis(dilation, rank), (0,) * rank
        self.padding: Any = padding if isinstance(padding, str) else per_axis(padding, rank)
        self.padding_mode = padding_mode
        if isinstance(padding, str):
            self._padding_by_side()
        add_parameter(self, "weight", self._weight_shape(), device, dtype)
        add_parameter(self, "bias", (out_channels,), device, dtype, bias)
        self.reset_parameters()

    def _weight_shape(self) -> tuple[int, ...]:
        first, second = (self.out_channels, self.in_channels)[:: -1 if self.transposed else 1]
        return (first, second // self.groups, *self.kernel_size)

    def _padding_by_side(self) -> list[tuple[int, int]]:
        window = self.padding, self.kernel_size, self.stride, self.dilation
        return padding_by_side(type(self).__name__, *window)

    def reset_parameters(self) -> None:
        reset_by_fan_in(self.weight, self.bias)

    def _conv_forward(self, input: Any, weight: Any, bias: Any) -> Any:
        padding = self.padding
        if self.padding_mode != "zeros":
            sides = [side for pair in reversed(self._padding_by_side()) for side in pair]
            input, padding = F.pad(input, sides, self.padding_mode), 0
        return self._function(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input: Any) -> Any:
        return self._conv_forward(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        zeros, ones = (0,) * self._rank, (1,) * self._rank
        defaults = {"padding": zeros, "dilation": ones, "output_padding": zeros, "groups": 1}
        parts = [listing(self, "=in_channels =out_channels kernel_size stride")]
        parts += [f"{k}={got}" for k, v in defaults.items() if (got := getattr(self, k)) != v]
        parts += ["bias=False"] * (self.bias is None)
        parts += [f"padding_mode={self.padding_mode}"] * (self.padding_mode != "zeros")
        return ", ".join(parts)


class _ConvTransposeNd(_ConvNd):
    transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints = 0,
        output_padding: Ints = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Ints = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        if isinstance(padding, str):
            raise TypeError(f"{type(self).__name__}: padding must be numbers, got {padding!r}")
        window = kernel_size, stride, padding, dilation
        super().__init__(
            in_channels, out_channels, *window, groups, bias, padding_mode, device, dtype
        )
        self.output_padding = per_axis(output_padding, self._rank)

    def _padding_to_reach(self, input: Any, output_size: Sequence[int]) -> list[int]:
        name, rank = type(self).__name__, self._rank
        if len(output_size) not in (rank, input.ndim):
            raise ValueError(f"{name}: output_size needs {rank} or {input.ndim} sizes")
        axes = input.shape[-rank:], self.kernel_size, self.stride, self.padding, self.dilation
        least = [
            (length - 1) * step - 2 * side + gap * (size - 1) + 1
            for length, size, step, side, gap in zip(*axes, strict=True)
        ]
        extra = [size - low for size, low in zip(output_size[-rank:], least, strict=True)]
        if not all(0 <= n < step for n, step in zip(extra, self.stride, strict=True)):
            raise ValueError(
                f"{name}: output_size must be at least {least}, and exceed that by less than "
                f"the stride {self.stride}, got {list(output_size)}"
            )
        return extra

    def forward(self, input: Any, output_size: Sequence[int] | None = None) -> Any:
        extra: Sequence[int] = self.output_padding
        if output_size is not None:
            extra = self._padding_to_reach(input, output_size)
        window = self.stride, self.padding, extra, self.groups, self.dilation
        return self._function(input, self.weight, self.bias, *window)


class Conv1d(_ConvNd):
    """Slides filters over signals: [batch, channels, length]."""

    _rank, _function = 1, staticmethod(F.conv1d)


class Conv2d(_ConvNd):
    """Slides filters over images: [batch, channels, height, width]."""

    _rank, _function = 2, staticmethod(F.conv2d)


class Conv3d(_ConvNd):
    """Slides filters over volumes: [batch, channels, depth, height, width]."""

    _rank, _function = 3, staticmethod(F.conv3d)


class ConvTranspose1d(_ConvTransposeNd):
    """The transpose of `Conv1d`, which a stride makes larger."""

    _rank, _function = 1, staticmethod(F.conv_transpose1d)


class ConvTranspose2d(_ConvTransposeNd):
    """The transpose of `Conv2d`, which a stride makes larger."""

    _rank, _function = 2, staticmethod(F.conv_transpose2d)


class ConvTranspose3d(_ConvTransposeNd):
    """The transpose of `Conv3d`, which a stride makes larger."""

    _rank, _function = 3, staticmethod(F.conv_transpose3d)


class _LazyConv(LazyLayer):
    def initialize_parameters(self, input: Any, *args: Any, **kwargs: Any) -> None:
        name, rank = type(self).__name__, self._rank
        if input.ndim - rank not in (1, 2):
            raise RuntimeError(f"{name}: expected {rank + 1} or {rank + 2} axes, got {input.ndim}")
        self.in_channels = input.shape[-rank - 1]
        if self.in_channels % self.groups:
            raise ValueError(f"{name}: groups must divide the {self.in_channels} input channels")
        self._materialize(weight=self._weight_shape(), bias=(self.out_channels,))


LazyConv1d = lazy_form(Conv1d, _LazyConv)
LazyConv2d = lazy_form(Conv2d, _LazyConv)
LazyConv3d = lazy_form(Conv3d, _LazyConv)
LazyConvTranspose1d = lazy_form(ConvTranspose1d, _LazyConv)
LazyConvTranspose2d = lazy_form(ConvTranspose2d, _LazyConv)
LazyConvTranspose3d = lazy_form(ConvTranspose3d, _LazyConv)
