"""Linear maps, lookups and changes of shape."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.layer.layers import Layer

if TYPE_CHECKING:
    from sampan._typing import Ints

__all__ = ["Flatten", "Identity", "Linear", "Unflatten"]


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


class Flatten(Layer):
    """Merges the axes from `start_axis` to `stop_axis`: by default, all but the batch's."""

    def __init__(self, start_axis: int = 1, stop_axis: int = -1) -> None:
        super().__init__()
        self.start_axis, self.stop_axis = start_axis, stop_axis

    def forward(self, input: Tensor) -> Tensor:
        return ops.flatten(input, self.start_axis, self.stop_axis)


class Unflatten(Layer):
    """Splits `axis` into axes of the sizes in `shape`."""

    def __init__(self, axis: int, shape: Ints, name: str | None = None) -> None:
        super().__init__()
        self.axis, self.shape, self.name = axis, shape, name

    def forward(self, input: Tensor) -> Tensor:
        return ops.unflatten(input, self.axis, self.shape)

    def extra_repr(self) -> str:
        return f"axis={self.axis}, shape={self.shape}{_named(self.name)}"
