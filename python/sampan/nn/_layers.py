from collections.abc import Iterator
from typing import Any

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._layer import Layer
from sampan.nn._parameter import Parameter


class Linear(Layer):
    """`x @ weight + bias`, where the weight's shape is [in_features, out_features]."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: None = None,
        bias_attr: bool | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(name)
        if weight_attr is not None or bias_attr not in (None, True, False):
            raise NotImplementedError("Linear: Sampan has no ParamAttr; bias_attr may be False")
        weight = ops.initial_linear_weight(in_features, out_features)
        self.weight = Parameter(weight, f"{self.full_name()}.w_0")
        self.bias: Parameter | None = None
        if bias_attr is not False:
            self.bias = Parameter(ops.zeros([out_features]), f"{self.full_name()}.b_0")

    def forward(self, input: Tensor) -> Tensor:
        return ops.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        rows, columns = self.weight.shape
        return f"in_features={rows}, out_features={columns}, dtype={self.weight.dtype.value}"


class _Activation(Layer):
    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)


class ReLU(_Activation):
    def forward(self, x: Tensor) -> Tensor:
        return ops.relu(x)


class Sigmoid(_Activation):
    def forward(self, x: Tensor) -> Tensor:
        return ops.sigmoid(x)


class Tanh(_Activation):
    def forward(self, x: Tensor) -> Tensor:
        return ops.tanh(x)


class MSELoss(Layer):
    """The squared difference between a prediction and its label."""

    def __init__(self, reduction: str = "mean") -> None:
        super().__init__()
        self.reduction = reduction

    def forward(self, input: Tensor, label: Tensor) -> Tensor:
        return ops.mse_loss(input, label, self.reduction)


class Sequential(Layer):
    """Layers that run one after another. Each may be given as a pair of a name and a layer."""

    def __init__(self, *layers: Layer | tuple[str, Layer]) -> None:
        super().__init__()
        for position, entry in enumerate(layers):
            name, layer = entry if isinstance(entry, (tuple, list)) else (str(position), entry)
            if not isinstance(layer, Layer):
                raise TypeError(f"Sequential: item {name} must be a Layer, got {layer!r}")
            self.add_sublayer(name, layer)

    def forward(self, input: Any) -> Any:
        for layer in self.children():
            input = layer(input)
        return input

    def __getitem__(self, key: int | str | slice) -> Layer:
        if isinstance(key, str):
            return dict(self.named_children())[key]
        return Sequential(*[*self][key]) if isinstance(key, slice) else [*self][key]

    def __iter__(self) -> Iterator[Layer]:
        return self.children()

    def __len__(self) -> int:
        return sum(1 for _ in self.children())
