"""Layers that apply one function to each element, or along one axis."""

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn.layer._function import FunctionLayer, synonym
from sampan.nn.layer._generated import activation as generated
from sampan.nn.layer._generated.activation import *  # noqa: F403

__all__ = ["SiLU", "Softmax2D"]
__all__ += generated.__all__

SiLU = generated.Silu


class SELU(generated.SELU):  # type: ignore[no-redef]
    def extra_repr(self) -> str:
        return self._listing(**{k: f"{value:.16f}" for k, value in self._settings().items()})


class Hardshrink(generated.Hardshrink):  # type: ignore[no-redef]
    lambd = synonym("threshold")


class Softshrink(generated.Softshrink):  # type: ignore[no-redef]
    lambd = synonym("threshold")


class GLU(generated.GLU):  # type: ignore[no-redef]
    dim = synonym("axis")


class RReLU(generated.RReLU):  # type: ignore[no-redef]
    def extra_repr(self) -> str:
        return self._listing(**self._settings(), training=self.training, dtype=self._dtype)


class PReLU(generated.PReLU):  # type: ignore[no-redef]
    def extra_repr(self) -> str:
        settings = {"num_parameters": self._num_parameters, "data_format": self._data_format}
        return self._listing(**settings, init=self._init, dtype=self._dtype)


class Softmax2D(FunctionLayer):
    """`softmax` over the channels of an image, or of a batch of images."""

    _prefix = "_"

    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim not in (3, 4):
            raise AssertionError(f"Softmax2D: x must have 3 or 4 axes, got {x.ndim}")
        return ops.softmax(x, -3)
