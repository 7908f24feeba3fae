"""Normalisations that can keep running moments: of a batch, and of each item."""

import warnings
from typing import Any, ClassVar

from sampan._generated import ops
from sampan.torch._lifting import FUNCTIONS
from sampan.torch.nn import functional as F
from sampan.torch.nn import init
from sampan.torch.nn.modules._function import listing
from sampan.torch.nn.modules._weights import add_parameter, reset_to_identity
from sampan.torch.nn.modules.lazy import LazyLayer, lazy_form
from sampan.torch.nn.modules.module import Module

__all__ = [
    "BatchNorm1d", "BatchNorm2d", "BatchNorm3d", "InstanceNorm1d", "InstanceNorm2d",
    "InstanceNorm3d", "LazyBatchNorm1d", "LazyBatchNorm2d", "LazyBatchNorm3d", "LazyInstanceNorm1d",
    "LazyInstanceNorm2d", "LazyInstanceNorm3d",
]  # fmt: skip


class _NormBase(Module):
    _version = 2
    #: The numbers of axes that an input may have.
    _ranks: ClassVar[tuple[int, ...]]

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        add_parameter(self, "weight", (num_features,), device, dtype, affine)
        add_parameter(self, "bias", (num_features,), device, dtype, affine and bias)
        for name, shape, its_dtype in (
            ("running_mean", (num_features,), dtype),
            ("running_var", (num_features,), dtype),
            ("num_batches_tracked", (), "int64"),
        ):
            zeros = FUNCTIONS["zeros"](shape, device=device, dtype=its_dtype)
            self.register_buffer(name, zeros if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            reset_to_identity(self.running_var, self.running_mean)
            init.zeros_(self.num_batches_tracked)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        reset_to_identity(self.weight, self.bias)

    def _check_input_dim(self, input: Any) -> None:
        if input.ndim not in self._ranks:
            wanted = " or ".join(f"{rank}D" for rank in self._ranks)
            raise ValueError(f"{type(self).__name__}: expected {wanted} input, got {input.ndim}D")

    def _channel_axis(self, input: Any) -> int:
        return 1

    def extra_repr(self) -> str:
        start, end = listing(self, "=num_features eps momentum affine"), "track_running_stats"
        return f"{start}, bias={self.bias is not None}, {listing(self, end)}"


class _BatchNorm(_NormBase):
    def forward(self, input: Any) -> Any:
        self._check_input_dim(input)
        mean, variance, momentum = self.running_mean, self.running_var, self.momentum
        if self.training and not self.track_running_stats:
            mean = variance = None
        elif self.training and (count := self.num_batches_tracked) is not None:
            ops.increment(count._inner)
            if momentum is None:
                momentum = 1 / count.item()
        by_batch = self.training or (mean is None and variance is None)
        scales = self.weight, self.bias
        return F.batch_norm(input, mean, variance, *scales, by_batch, momentum or 0.0, self.eps)


class BatchNorm1d(_BatchNorm):
    """Standardises each channel of [batch, channels] or [batch, channels, length].

    `momentum` is the share of each batch in the running moments. With None, all weigh the same.
    """

    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    """`BatchNorm1d` for [batch, channels, height, width]."""

    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    """`BatchNorm1d` for [batch, channels, depth, height, width]."""

    _ranks = (5,)


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        settings = eps, momentum, affine, track_running_stats
        super().__init__(num_features, *settings, device, dtype, bias=bias)

    def _channel_axis(self, input: Any) -> int:
        return int(input.ndim > self._ranks[0])

    def forward(self, input: Any) -> Any:
        self._check_input_dim(input)
        is_batched = self._channel_axis(input)
        if (channels := input.shape[is_batched]) != self.num_features:
            message = (
                f"{type(self).__name__}: expected {self.num_features} channels, got {channels}"
            )
            if self.affine:
                raise ValueError(message)
            warnings.warn(message, stacklevel=3)
        result = F.instance_norm(
            input if is_batched else input.unsqueeze(0),
            *(self.running_mean, self.running_var, self.weight, self.bias),
            *(self.training or not self.track_running_stats, self.momentum or 0.0, self.eps),
        )
        return result if is_batched else result.squeeze(0)


class InstanceNorm1d(_InstanceNorm):
    """Standardises each channel of each signal."""

    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    """Standardises each channel of each image."""

    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    """Standardises each channel of each volume."""

    _ranks = (4, 5)


class _LazyNorm(LazyLayer):
    def initialize_parameters(self, input: Any) -> None:
        self._check_input_dim(input)
        self.num_features = input.shape[self._channel_axis(input)]
        shape = (self.num_features,)
        self._materialize(weight=shape, bias=shape, running_mean=shape, running_var=shape)


LazyBatchNorm1d = lazy_form(BatchNorm1d, _LazyNorm)
LazyBatchNorm2d = lazy_form(BatchNorm2d, _LazyNorm)
LazyBatchNorm3d = lazy_form(BatchNorm3d, _LazyNorm)
LazyInstanceNorm1d = lazy_form(InstanceNorm1d, _LazyNorm, affine=True, track_running_stats=True)
LazyInstanceNorm2d = lazy_form(InstanceNorm2d, _LazyNorm, affine=True, track_running_stats=True)
LazyInstanceNorm3d = lazy_form(InstanceNorm3d, _LazyNorm, affine=True, track_running_stats=True)
