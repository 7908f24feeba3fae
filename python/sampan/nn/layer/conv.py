"""Convolutions over one, two or three axes, and their transposes."""

from __future__ import annotations

import math
import warnings
from typing import TYPE_CHECKING, Any, ClassVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.initializer import Normal
from sampan.nn.layer.layers import Layer

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

__all__ = [
    "Conv1D",
    "Conv1DTranspose",
    "Conv1d",
    "Conv2D",
    "Conv2DTranspose",
    "Conv2d",
    "Conv3D",
    "Conv3DTranspose",
    "Conv3d",
]


class _ConvNd(Layer):
    _rank: ClassVar[int]
    _function: ClassVar[Any]
    _padding_mode = "zeros"
    output_padding: Any = 0

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any,
        padding: Any,
        dilation: Any,
        groups: int,
        data_format: str | None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(dtype=dtype or ops.get_default_dtype())
        self._in_channels, self._out_channels, self._groups = in_channels, out_channels, groups
        self._kernel_size = self._per_axis("kernel_size", kernel_size)
        self._stride = self._per_axis("stride", stride)
        self._dilation = self._per_axis("dilation", dilation)
        self._padding = padding
        self._data_format = data_format or ("NCL", "NCHW", "NCDHW")[self._rank - 1]
        ops.check_conv_channels(type(self).__name__, in_channels, out_channels, groups)
        if isinstance(padding, str) and padding.upper() == "SAME" and max(self._dilation) > 1:
            message = "as in Paddle, SAME padding sets the dilation to 1; pad by numbers instead"
            warnings.warn(f"{type(self).__name__}: {message}", stacklevel=3)

    def _per_axis(self, name: str, given: Any) -> list[int]:
        numbers = list(given) if hasattr(given, "__iter__") else [given] * self._rank
        if len(numbers) != self._rank or not all(hasattr(n, "__index__") for n in numbers):
            raise ValueError(
                f"{type(self).__name__}: {name} needs one integer or {self._rank}, got {given!r}"
            )
        return [int(n) for n in numbers]

    def _create(
        self,
        shape: list[int],
        weight_attr: ParamAttrLike,
        bias_attr: ParamAttrLike,
        start: Normal | None = None,
        device: object = None,
    ) -> None:
        if weight_attr is False:
            raise AssertionError(f"{type(self).__name__}: weight_attr must not be False")
        self.weight = self.create_parameter(shape, weight_attr, None, False, start, device)
        self.bias = self.create_parameter(
            [self._out_channels], bias_attr, is_bias=True, device=device
        )

    def _convolve(self, x: Tensor, padding: Any, **more: object) -> Tensor:
        more.update(dilation=self._dilation, groups=self._groups, data_format=self._data_format)
        result: Tensor = self._function(x, self.weight, self.bias, self._stride, padding, **more)
        return result

    def extra_repr(self) -> str:
        ones = [1] * self._rank
        settings = (
            ("kernel_size", self._kernel_size, None),
            ("stride", self._stride, ones),
            ("padding", self._padding, 0),
            ("padding_mode", self._padding_mode, "zeros"),
            ("output_padding", self.output_padding, 0),
            ("dilation", self._dilation, ones),
            ("groups", self._groups, 1),
            ("data_format", self._data_format, None),
        )
        shown = ", ".join(
            f"{name}={value}" for name, value, default in settings if value != default
        )
        return f"{self._in_channels}, {self._out_channels}, {shown}"


class _Conv(_ConvNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        padding_mode: str = "zeros",
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        data_format: str | None = None,
        *,
        bias: bool = True,
        device: object = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        window = (kernel_size, stride, padding, dilation)
        super().__init__(in_channels, out_channels, *window, groups, data_format, dtype)
        ops.check_conv_padding(type(self).__name__, padding, padding_mode)
        self._padding_mode = padding_mode
        # Paddle counts all the input channels here, whatever the groups.
        start = Normal(0.0, math.sqrt(2 / max(in_channels * math.prod(self._kernel_size), 1)))
        shape = [out_channels, in_channels // groups, *self._kernel_size]
        self._create(shape, weight_attr, bias_attr if bias else False, start, device)

    def forward(self, x: Tensor) -> Tensor:
        return self._convolve(x, self._padding, padding_mode=self._padding_mode)


class _ConvTranspose(_ConvNd):
    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        data_format: str | None = None,
    ) -> None:
        super().__init__(
            in_channels, out_channels, kernel_size, stride, padding, dilation, groups, data_format
        )
        self.output_padding = output_padding
        shape = [in_channels, out_channels // groups, *self._kernel_size]
        self._create(shape, weight_attr, bias_attr)

    def forward(self, x: Tensor, output_size: Any = None) -> Tensor:
        extra = self.output_padding if output_size is None else 0
        return self._convolve(x, self._padding, output_padding=extra, output_size=output_size)


class Conv1D(_Conv):
    """Slides `out_channels` filters along signals."""

    _rank, _function = 1, staticmethod(ops.conv1d)


class Conv2D(_Conv):
    """Slides `out_channels` filters over images."""

    _rank, _function = 2, staticmethod(ops.conv2d)


class Conv3D(_Conv):
    """Slides `out_channels` filters through volumes."""

    _rank, _function = 3, staticmethod(ops.conv3d)


class Conv1DTranspose(_ConvTranspose):
    """The transpose of `Conv1D`. Unlike its kin, it takes `groups` before `dilation`."""

    _rank, _function = 1, staticmethod(ops.conv1d_transpose)

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        dilation: Any = 1,
        *rest: Any,
        **options: Any,
    ) -> None:
        leading = (in_channels, out_channels, kernel_size, stride, padding, output_padding)
        super().__init__(*leading, dilation, groups, *rest, **options)


class Conv2DTranspose(_ConvTranspose):
    """The transpose of `Conv2D`, which enlarges images by its stride."""

    _rank, _function = 2, staticmethod(ops.conv2d_transpose)


class Conv3DTranspose(_ConvTranspose):
    """The transpose of `Conv3D`."""

    _rank, _function = 3, staticmethod(ops.conv3d_transpose)


Conv1d, Conv2d, Conv3d = Conv1D, Conv2D, Conv3D
