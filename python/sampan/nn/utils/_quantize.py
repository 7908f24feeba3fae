"""Weights of 8 or 4 bits, in place of a layer's float matrices."""

from __future__ import annotations

from typing import Any, TypeVar

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer.common import Linear
from sampan.nn.layer.layers import Layer

__all__ = ["quantize"]

Whole = TypeVar("Whole", bound=Layer)


class QuantizedLinear(Layer):
    """What a `Linear` becomes. Its `weight` and `scales` are those of `quantize_weight`."""

    def forward(self, input: Tensor) -> Tensor:
        return ops.quantized_linear(input, self.weight, self.scales, self.bias)

    def extra_repr(self) -> str:
        (outputs, width), bits = self.weight.shape, 8 if self.weight.dtype.value == "int8" else 4
        return f"in_features={width * 8 // bits}, out_features={outputs}, bits={bits}"


def quantize(layer: Whole, bits: int = 8) -> Whole:
    """Stores the weights of each `Linear` and loaded model within `layer` in 8 or 4 `bits`.

    It works in place, and changes nothing if it raises. Subclasses of `Linear` stay as they are.
    """
    parts: list[Any] = layer.sublayers(include_self=True)
    linears = {p: ops.quantize_weight(p.weight, bits) for p in parts if type(p) is Linear}
    models = {p: p._quantized(bits) for p in parts if hasattr(p, "_quantized")}
    if not linears and not any(models.values()):
        raise ValueError("quantize: the layer multiplies by no matrix of floats")
    for linear, (weight, scales) in linears.items():
        del linear.weight
        # The layer stays the same object, so its hooks and other references to it still hold.
        linear.__class__ = QuantizedLinear  # type: ignore[assignment]
        linear.register_buffer("weight", weight)
        linear.register_buffer("scales", scales)
    for model, opened in models.items():
        if opened:
            model._open(*opened)
    return layer
