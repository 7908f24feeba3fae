"""Layers that apply one function to each element."""

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer.layers import Layer

__all__ = ["ReLU", "Sigmoid", "Tanh"]


class _Activation(Layer):
    def __init__(self, name: str | None = None) -> None:
        super().__init__()


class ReLU(_Activation):
    def forward(self, x: Tensor) -> Tensor:
        return ops.relu(x)


class Sigmoid(_Activation):
    def forward(self, x: Tensor) -> Tensor:
        return ops.sigmoid(x)


class Tanh(_Activation):
    def forward(self, x: Tensor) -> Tensor:
        return ops.tanh(x)
