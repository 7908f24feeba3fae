"""Normalisations."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.initializer import Constant, Normal
from sampan.nn.layer._batch_norm import (
    BatchNorm,
    BatchNorm1D,
    BatchNorm2D,
    BatchNorm3D,
    SyncBatchNorm,
    check_rank,
)
from sampan.nn.layer._batch_norm import _BatchNormBase as _BatchNormBase
from sampan.nn.layer._generated import norm as generated
from sampan.nn.layer._generated.norm import *  # noqa: F403
from sampan.nn.layer.layers import Layer

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

__all__ = [
    "BatchNorm",
    "BatchNorm1D",
    "BatchNorm2D",
    "BatchNorm3D",
    "GroupNorm",
    "InstanceNorm1D",
    "InstanceNorm2D",
    "InstanceNorm3D",
    "LayerNorm",
    "SpectralNorm",
    "SyncBatchNorm",
]
__all__ += generated.__all__


def _affine(
    layer: Layer, size: int, weight: ParamAttrLike, bias: ParamAttrLike, device: object = None
) -> tuple[Any, Any]:
    """A weight of ones and a bias of zeros, unless their attributes say otherwise."""
    return (
        layer.create_parameter([size], weight, default_initializer=Constant(1.0), device=device),
        layer.create_parameter([size], bias, is_bias=True, device=device),
    )


class LayerNorm(Layer):
    """Standardises each sample over its last axes. The weight and the bias are flat."""

    def __init__(
        self,
        normalized_shape: Any,
        epsilon: float = 1e-05,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        name: str | None = None,
        *,
        eps: float | None = None,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: object = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(dtype=dtype or ops.get_default_dtype())
        is_list = hasattr(normalized_shape, "__iter__")
        self._normalized_shape = list(normalized_shape) if is_list else [normalized_shape]
        self._epsilon = epsilon if eps is None else eps
        attrs = (elementwise_affine and weight_attr, elementwise_affine and bias and bias_attr)
        self.weight, self.bias = _affine(self, math.prod(self._normalized_shape), *attrs, device)

    def forward(self, input: Tensor) -> Tensor:
        return ops.layer_norm(input, self._normalized_shape, self.weight, self.bias, self._epsilon)

    def extra_repr(self) -> str:
        return f"normalized_shape={self._normalized_shape}, epsilon={self._epsilon}"


class GroupNorm(Layer):
    """Standardises each group of channels in each sample."""

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        epsilon: float = 1e-05,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
        *,
        eps: float | None = None,
        affine: bool = True,
        device: object = None,
        dtype: DTypeLike | None = None,
    ) -> None:
        super().__init__(dtype=dtype or ops.get_default_dtype())
        self._num_groups, self._num_channels = num_groups, num_channels
        self._epsilon, self._data_format = epsilon if eps is None else eps, data_format
        attrs = (affine and weight_attr, affine and bias_attr)
        self.weight, self.bias = _affine(self, num_channels, *attrs, device)

    def forward(self, input: Tensor) -> Tensor:
        return ops.group_norm(
            input, self._num_groups, self._epsilon, self.weight, self.bias, self._data_format
        )

    def extra_repr(self) -> str:
        sizes = f"num_groups={self._num_groups}, num_channels={self._num_channels}"
        return f"{sizes}, epsilon={self._epsilon}"


class _InstanceNormBase(generated.InstanceNorm):
    _ranks: ClassVar[tuple[int, ...]]

    def forward(self, input: Tensor) -> Tensor:
        check_rank(self, input, self._ranks)
        return super().forward(input)

    def extra_repr(self) -> str:
        return f"num_features={self._num_features}, epsilon={self._epsilon}"


class InstanceNorm1D(_InstanceNormBase):
    """Standardises each channel of each signal."""

    _ranks = (2, 3)


class InstanceNorm2D(_InstanceNormBase):
    """Standardises each channel of each image."""

    _ranks = (4,)


class InstanceNorm3D(_InstanceNormBase):
    """Standardises each channel of each volume."""

    _ranks = (5,)


class SpectralNorm(Layer):
    """Divides a weight by an estimate of its largest singular value. As in Paddle, each call starts
    from the same vectors, where `nn.utils.spectral_norm` goes on improving them."""

    def __init__(
        self,
        weight_shape: Sequence[int],
        dim: int = 0,
        power_iters: int = 1,
        eps: float = 1e-12,
        dtype: DTypeLike = "float32",
    ) -> None:
        super().__init__(dtype=dtype)
        self._weight_shape = shape = list(weight_shape)
        if not 0 <= dim < len(shape) or min(shape) < 1:
            raise AssertionError(
                f"SpectralNorm: dim must be an axis of a non-empty weight, got {dim} for {shape}"
            )
        self._dim, self._power_iters, self._eps = dim, power_iters, eps
        self.weight_u, self.weight_v = (
            self.create_parameter([size], default_initializer=Normal())
            for size in (shape[dim], math.prod(shape) // shape[dim])
        )
        self.weight_u.stop_gradient = self.weight_v.stop_gradient = True

    def forward(self, x: Tensor) -> Tensor:
        u, v = self.weight_u.clone(), self.weight_v.clone()
        return ops.spectrally_normalized(x, u, v, self._dim, self._power_iters, self._eps)
