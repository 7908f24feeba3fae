"""Linear maps, lookups and changes of shape."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._lazy import do_or_defer
from sampan.nn._parameter import ParamAttrLike

# Paddle has the layers that the stars bring in this module too.
from sampan.nn.layer._dropout import *  # noqa: F403
from sampan.nn.layer._generated import common as generated
from sampan.nn.layer._generated.common import *  # noqa: F403
from sampan.nn.layer._padding import *  # noqa: F403
from sampan.nn.layer.layers import Layer
from sampan.nn.layer.vision import *  # noqa: F403

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

__all__ = ["Bilinear", "Embedding", "Identity", "Linear"]
__all__ += generated.__all__


def _named(name: str | None) -> str:
    return f", name={name}" if name else ""


class Identity(Layer):
    """Hands on its input. It takes any arguments, so that it can stand in for another layer."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__()

    def forward(self, input: Any) -> Any:
        return input


class Linear(Layer):
    """`x @ weight + bias`, where the weight's shape is [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=ops.get_default_dtype())
        self.weight = self.create_parameter([in_features, out_features], weight_attr)
        self.bias = self.create_parameter([out_features], bias_attr, is_bias=True)
        self.name = name

    def forward(self, input: Tensor) -> Tensor:
        return ops.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        rows, columns = self.weight.shape
        return f"in_features={rows}, out_features={columns}, dtype={self._dtype}{_named(self.name)}"


class Bilinear(Layer):
    """For each output, `x1 @ weight[i] @ x2 + bias[i]`."""

    def __init__(
        self,
        in1_features: int,
        in2_features: int,
        out_features: int,
        weight_attr: ParamAttrLike = None,
        bias_attr: ParamAttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=ops.get_default_dtype())
        self.weight = self.create_parameter([out_features, in1_features, in2_features], weight_attr)
        self.bias = self.create_parameter([1, out_features], bias_attr, is_bias=True)
        self._name = name

    def forward(self, x1: Tensor, x2: Tensor) -> Tensor:
        return ops.bilinear(x1, x2, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = "in1_features={1}, in2_features={2}, out_features={0}".format(*self.weight.shape)
        return f"{sizes}, dtype={self._dtype}{_named(self._name)}"


def _zero_row(row: int, table: Tensor) -> None:
    table.detach()[row] = 0


class Embedding(Layer):
    """A table with a row for each id. That of `padding_idx` reads as zeros, and is not trained."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        *,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: object = None,
        dtype: DTypeLike | None = None,
        weight_attr: ParamAttrLike = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=dtype or ops.get_default_dtype())
        if isinstance(max_norm, bool):  # In Paddle 2, the fourth argument is `sparse`.
            sparse, max_norm = max_norm, None
        shape = [num_embeddings, embedding_dim]
        if min(shape) <= 0:
            raise ValueError(f"Embedding: both sizes must be positive, got {shape}")
        if padding_idx is not None and not -num_embeddings <= padding_idx < num_embeddings:
            raise ValueError(f"Embedding: padding_idx {padding_idx} is not a row of {shape}")
        if _weight is not None and _weight.shape != shape:
            raise AssertionError(f"Embedding: _weight must be {shape}, got {[*_weight.shape]}")
        self._num_embeddings, self._embedding_dim = shape
        self.padding_idx, self._max_norm, self._norm_type = padding_idx, max_norm, norm_type
        self._sparse, self._scale_grad_by_freq, self._name = sparse, scale_grad_by_freq, name
        self.weight = (
            self.create_parameter(shape, weight_attr, dtype, device=device)
            if _weight is None
            else _weight
        )
        if _freeze or _weight is not None:
            self.weight.stop_gradient = _freeze
        if padding_idx is not None:
            do_or_defer(partial(_zero_row, padding_idx), self.weight)

    def forward(self, x: Tensor) -> Tensor:
        limits = self._max_norm, self._norm_type
        gradient = self._sparse, self._scale_grad_by_freq
        return ops.embedding(x, self.weight, self.padding_idx, *limits, *gradient)

    def extra_repr(self) -> str:
        padding = "" if self.padding_idx is None else f", padding_idx={self.padding_idx}"
        return (
            f"{self._num_embeddings}, {self._embedding_dim}{padding}, sparse={self._sparse}, "
            f"scale_grad_by_freq={self._scale_grad_by_freq}{_named(self._name)}"
        )


class Flatten(generated.Flatten):  # type: ignore[no-redef]
    """Merges the axes from `start_axis` to `stop_axis`: by default, all but the batch's."""

    def extra_repr(self) -> str:
        return ""
