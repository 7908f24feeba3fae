"""Penalties on the size of parameters, whose gradients an optimizer adds to those of the loss."""

from sampan._tensor import Tensor

__all__ = ["L1Decay", "L2Decay"]


class WeightDecayRegularizer:
    """A subclass gives its penalty's gradient when it is called."""

    def __call__(self, param: Tensor, grad: Tensor, block: object = None) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")


class _Decay(WeightDecayRegularizer):
    def __init__(self, coeff: float = 0.0) -> None:
        self._coeff = float(coeff)

    def __str__(self) -> str:
        return f"{type(self).__name__}, coeff={self._coeff:f}"


class L1Decay(_Decay):
    """`coeff` times the sum of magnitudes, which drives small weights to zero."""

    def __call__(self, param: Tensor, grad: Tensor, block: object = None) -> Tensor:
        return param.sign() * self._coeff


class L2Decay(_Decay):
    """`coeff` times half the sum of squares."""

    def __call__(self, param: Tensor, grad: Tensor, block: object = None) -> Tensor:
        return param * self._coeff
