from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from sampan import nn
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.compat.nn import functional
from sampan.nn import init

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike, Ints

__all__ = [
    *("AvgPool1D", "AvgPool1d", "AvgPool2D", "AvgPool2d", "AvgPool3D", "AvgPool3d"),
    *("Linear", "Softmax", "Unfold"),
]


class Linear(nn.Layer):
    """`weight` is [out_features, in_features], as in PyTorch."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: object = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__()
        self.in_features, self.out_features = in_features, out_features
        dtype = dtype or ops.get_default_dtype()
        self.weight = self.create_parameter([out_features, in_features], None, dtype, device=device)
        self.bias = self.create_parameter([out_features], bool(bias), dtype, True, device=device)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init.kaiming_uniform_(self.weight, a=5**0.5)
        if self.bias is not None:
            bound = self.in_features**-0.5 if self.in_features else 0
            init.uniform_(self.bias, -bound, bound)

    def forward(self, input: Tensor) -> Tensor:
        return functional.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"


class Softmax(nn.Layer):
    """Without `dim`, it acts along axis 0 of up to one or of three axes, and otherwise axis 1."""

    def __init__(self, dim: int | None = None) -> None:
        super().__init__()
        self.dim = dim

    def forward(self, input: Tensor) -> Tensor:
        return functional.softmax(input, self.dim)

    def extra_repr(self) -> str:
        return f"dim={self.dim}"


class Unfold(nn.Unfold):
    """Each window of the images as a column."""

    def __init__(
        self, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
    ) -> None:
        super().__init__(kernel_size, dilation, padding, stride)


class _AvgPool(nn.Layer):
    _op: ClassVar[Any]

    def __init__(
        self,
        kernel_size: Ints,
        stride: Ints | None = None,
        padding: Ints = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> None:
        super().__init__()
        self.kernel_size, self.padding, self.ceil_mode = kernel_size, padding, ceil_mode
        self.stride = kernel_size if stride is None else stride
        self.count_include_pad, self.divisor_override = count_include_pad, divisor_override

    def forward(self, input: Tensor) -> Any:
        options: dict[str, Any] = {"exclusive": not self.count_include_pad}
        if self.divisor_override is not None:
            options["divisor_override"] = self.divisor_override
        windows = (self.kernel_size, self.stride, self.padding)
        return self._op(input, *windows, ceil_mode=self.ceil_mode, **options)

    def extra_repr(self) -> str:
        return f"kernel_size={self.kernel_size}, stride={self.stride}, padding={self.padding}"


class AvgPool1D(_AvgPool):
    """The mean of each window of a sequence. Padding counts by default."""

    _op = staticmethod(ops.avg_pool1d)


class AvgPool2D(_AvgPool):
    """The mean of each window of an image. Padding counts by default."""

    _op = staticmethod(ops.avg_pool2d)


class AvgPool3D(_AvgPool):
    """The mean of each window of a volume. Padding counts by default."""

    _op = staticmethod(ops.avg_pool3d)


AvgPool1d, AvgPool2d, AvgPool3d = AvgPool1D, AvgPool2D, AvgPool3D
