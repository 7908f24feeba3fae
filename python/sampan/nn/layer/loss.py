"""Layers that measure how far a prediction is from its label."""

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer.layers import Layer

__all__ = ["MSELoss"]


class MSELoss(Layer):
    """The squared difference between a prediction and its label."""

    def __init__(self, reduction: str = "mean") -> None:
        super().__init__()
        self.reduction = reduction

    def forward(self, input: Tensor, label: Tensor) -> Tensor:
        return ops.mse_loss(input, label, self.reduction)
