"""Normalisations within each item, which keep no running moments."""

from typing import Any

from sampan.torch.nn import functional as F
from sampan.torch.nn.functional._arguments import Ints
from sampan.torch.nn.modules._function import listing, module_for, per_axis
from sampan.torch.nn.modules._weights import add_parameter, reset_to_identity
from sampan.torch.nn.modules.module import Module

__all__ = ["GroupNorm", "LayerNorm", "LocalResponseNorm", "RMSNorm"]

LocalResponseNorm = module_for("LocalResponseNorm", F.local_response_norm, "=size alpha beta k")


class LayerNorm(Module):
    """Standardises the last axes, whose sizes are `normalized_shape`."""

    def __init__(
        self,
        normalized_shape: Ints,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = shape = per_axis(normalized_shape, 1)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        add_parameter(self, "weight", shape, device, dtype, elementwise_affine)
        add_parameter(self, "bias", shape, device, dtype, elementwise_affine and bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_to_identity(self.weight, self.bias)

    def forward(self, input: Any) -> Any:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        settings = listing(self, "=normalized_shape eps elementwise_affine")
        return f"{settings}, bias={self.bias is not None}"


class RMSNorm(Module):
    """Divides the last axes, whose sizes are `normalized_shape`, by their root mean square."""

    def __init__(
        self,
        normalized_shape: Ints,
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = per_axis(normalized_shape, 1)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        add_parameter(self, "weight", self.normalized_shape, device, dtype, elementwise_affine)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_to_identity(self.weight)

    def forward(self, x: Any) -> Any:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)

    def extra_repr(self) -> str:
        return listing(self, "=normalized_shape eps elementwise_affine")


class GroupNorm(Module):
    """Standardises each of `num_groups` runs of channels."""

    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__()
        if num_channels % num_groups:
            got = f"{num_groups} and {num_channels}"
            raise ValueError(f"GroupNorm: num_groups must divide num_channels, got {got}")
        self.num_groups, self.num_channels = num_groups, num_channels
        self.eps, self.affine = eps, affine
        add_parameter(self, "weight", (num_channels,), device, dtype, affine)
        add_parameter(self, "bias", (num_channels,), device, dtype, affine and bias)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_to_identity(self.weight, self.bias)

    def forward(self, input: Any) -> Any:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        settings = listing(self, "=num_groups =num_channels eps affine")
        return f"{settings}, bias={self.bias is not None}"
