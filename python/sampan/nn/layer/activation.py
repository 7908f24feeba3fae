"""Layers that apply one function to each element, or along one axis."""

from sampan._bridge.calling import paddle_style
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.nn._parameter import ParamAttrLike
from sampan.nn.initializer import Constant
from sampan.nn.layer._function import FunctionLayer, synonym

__all__ = [
    "CELU",
    "ELU",
    "GELU",
    "GLU",
    "SELU",
    "Hardshrink",
    "Hardsigmoid",
    "Hardswish",
    "Hardtanh",
    "LeakyReLU",
    "LogSigmoid",
    "LogSoftmax",
    "Maxout",
    "Mish",
    "PReLU",
    "RReLU",
    "ReLU",
    "ReLU6",
    "SiLU",
    "Sigmoid",
    "Silu",
    "Softmax",
    "Softmax2D",
    "Softplus",
    "Softshrink",
    "Softsign",
    "Swish",
    "Tanh",
    "Tanhshrink",
    "ThresholdedReLU",
]


class _Activation(FunctionLayer):
    _prefix = "_"

    @paddle_style()
    def forward(self, x: Tensor) -> Tensor:
        return self._compute(x)


class _Plain(_Activation):
    def __init__(self, name: str | None = None) -> None:
        super().__init__(name)


# fmt: off
class ReLU(_Plain, of=ops.relu): ...
class ReLU6(_Plain, of=ops.relu6): ...
class Sigmoid(_Plain, of=ops.sigmoid): ...
class LogSigmoid(_Plain, of=ops.log_sigmoid): ...
class Hardsigmoid(_Plain, of=ops.hardsigmoid): ...
class Tanh(_Plain, of=ops.tanh): ...
class Tanhshrink(_Plain, of=ops.tanhshrink): ...
class Softsign(_Plain, of=ops.softsign): ...
class Swish(_Plain, of=ops.swish): ...
class Hardswish(_Plain, of=ops.hardswish): ...
class Mish(_Plain, of=ops.mish): ...
# fmt: on


class LeakyReLU(_Activation, of=ops.leaky_relu):
    def __init__(self, negative_slope: float = 0.01, name: str | None = None) -> None:
        super().__init__(name, negative_slope=negative_slope)


class ThresholdedReLU(_Activation, of=ops.thresholded_relu):
    def __init__(self, threshold: float = 1.0, value: float = 0.0, name: str | None = None) -> None:
        super().__init__(name, threshold=threshold, value=value)


class ELU(_Activation, of=ops.elu):
    def __init__(self, alpha: float = 1.0, name: str | None = None) -> None:
        super().__init__(name, alpha=alpha)


class CELU(_Activation, of=ops.celu):
    def __init__(self, alpha: float = 1.0, name: str | None = None) -> None:
        super().__init__(name, alpha=alpha)


class SELU(_Activation, of=ops.selu):
    def __init__(
        self,
        scale: float = 1.0507009873554805,
        alpha: float = 1.6732632423543772,
        name: str | None = None,
    ) -> None:
        super().__init__(name, scale=scale, alpha=alpha)

    def extra_repr(self) -> str:
        return self._listing(**{k: f"{value:.16f}" for k, value in self._arguments().items()})


class GELU(_Activation, of=ops.gelu):
    def __init__(self, approximate: bool | str = False, name: str | None = None) -> None:
        super().__init__(name, approximate=approximate)


class Silu(_Activation, of=ops.silu):
    def __init__(self, inplace: bool = False, name: str | None = None) -> None:
        super().__init__(name, inplace=inplace)


class Softplus(_Activation, of=ops.softplus):
    def __init__(self, beta: float = 1, threshold: float = 20, name: str | None = None) -> None:
        super().__init__(name, beta=beta, threshold=threshold)


class Hardtanh(_Activation, of=ops.hardtanh):
    def __init__(self, min: float = -1.0, max: float = 1.0, name: str | None = None) -> None:
        super().__init__(name, min=min, max=max)


class Hardshrink(_Activation, of=ops.hardshrink):
    @paddle_style()
    def __init__(self, threshold: float = 0.5, name: str | None = None) -> None:
        super().__init__(name, threshold=threshold)

    lambd = synonym("threshold")


class Softshrink(_Activation, of=ops.softshrink):
    @paddle_style()
    def __init__(self, threshold: float = 0.5, name: str | None = None) -> None:
        super().__init__(name, threshold=threshold)

    lambd = synonym("threshold")


class Softmax(_Activation, of=ops.softmax):
    def __init__(self, axis: int = -1, name: str | None = None) -> None:
        super().__init__(name, axis=axis)


class LogSoftmax(_Activation, of=ops.log_softmax):
    def __init__(self, axis: int = -1, name: str | None = None) -> None:
        super().__init__(name, axis=axis)


class GLU(_Activation, of=ops.glu):
    @paddle_style()
    def __init__(self, axis: int = -1, name: str | None = None) -> None:
        super().__init__(name, axis=axis)

    dim = synonym("axis")


class Maxout(_Activation, of=ops.maxout):
    def __init__(self, groups: int, axis: int = 1, name: str | None = None) -> None:
        super().__init__(name, groups=groups, axis=axis)


class RReLU(_Activation, of=ops.rrelu):
    def __init__(self, lower: float = 1 / 8, upper: float = 1 / 3, name: str | None = None) -> None:
        super().__init__(name, lower=lower, upper=upper)

    def forward(self, x: Tensor) -> Tensor:
        return self._compute(x, training=self.training)

    def extra_repr(self) -> str:
        return self._listing(**self._arguments(), training=self.training, dtype=self._dtype)


class PReLU(_Activation, of=ops.prelu):
    def __init__(
        self,
        num_parameters: int = 1,
        init: float = 0.25,
        weight_attr: ParamAttrLike = None,
        data_format: str = "NCHW",
        name: str | None = None,
    ) -> None:
        super().__init__(name, data_format=data_format)
        self._num_parameters, self._init = num_parameters, init
        self._weight = self.create_parameter(
            [num_parameters], weight_attr, ops.get_default_dtype(), False, Constant(init)
        )

    def forward(self, x: Tensor) -> Tensor:
        return self._compute(x, self._weight)

    def extra_repr(self) -> str:
        return self._listing(
            num_parameters=self._num_parameters,
            **self._arguments(),
            init=self._init,
            dtype=self._dtype,
        )


class Softmax2D(_Plain):
    """`softmax` over the channels of an image, or of a batch of images."""

    def forward(self, x: Tensor) -> Tensor:
        if x.ndim not in (3, 4):
            raise AssertionError(f"Softmax2D: x must have 3 or 4 axes, got {x.ndim}")
        return ops.softmax(x, -3)


SiLU = Silu
