"""The values from which parameters start."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from sampan._bridge.arrays import is_numpy
from sampan._generated import ops
from sampan._generated.ops import calculate_gain
from sampan._tensor import Tensor
from sampan._tensor.data import from_data
from sampan.nn._lazy import do_or_defer

__all__ = [
    "Assign",
    "Bilinear",
    "Constant",
    "Dirac",
    "Initializer",
    "KaimingNormal",
    "KaimingUniform",
    "Normal",
    "Orthogonal",
    "TruncatedNormal",
    "Uniform",
    "XavierNormal",
    "XavierUniform",
    "calculate_gain",
    "set_global_initializer",
]


class Initializer:
    """Called on a tensor, it replaces the elements. A subclass defines `forward` to do so."""

    def __call__(self, param: Tensor, block: None = None) -> None:
        do_or_defer(partial(self._fill, block), param)

    def _fill(self, block: None, param: Tensor) -> None:
        self.forward(param, block)

    def forward(self, param: Tensor, block: None = None) -> None:
        ops.set_data(param, self._values(param))

    def _values(self, like: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define forward")


@dataclass(eq=False)
class Constant(Initializer):
    """One value everywhere."""

    value: float = 0.0

    def _values(self, like: Tensor) -> Tensor:
        return ops.full_like(like, float(self.value))


class Assign(Initializer):
    """A copy of a list, an array or a tensor, whose shape the parameter takes too."""

    def __init__(self, value: Any, name: str | None = None) -> None:
        if not isinstance(value, list | tuple | Tensor) and not is_numpy(value):
            raise TypeError(f"Assign: value must be a list, an array or a tensor, got {value!r}")
        self.value = from_data(value, None) if isinstance(value, Tensor) else value

    def _values(self, like: Tensor) -> Tensor:
        return from_data(self.value, like.dtype)


@dataclass(eq=False)
class Uniform(Initializer):
    """Draws spread evenly from `low` up to `high`."""

    low: float = -1.0
    high: float = 1.0
    name: str | None = None

    def __post_init__(self) -> None:
        if self.low > self.high:
            raise AssertionError(f"Uniform: low must not exceed high, got {self.low}, {self.high}")

    def _values(self, like: Tensor) -> Tensor:
        return ops.uniform(like.shape, like.dtype, self.low, self.high)


@dataclass(eq=False)
class Normal(Initializer):
    """Draws from a normal distribution."""

    mean: complex = 0.0
    std: float = 1.0
    name: str | None = None

    def _values(self, like: Tensor) -> Tensor:
        return ops.normal_(ops.zeros_like(like), self.mean, self.std)


@dataclass(eq=False)
class TruncatedNormal(Initializer):
    """Draws from the part of a normal distribution between the values `a` and `b`."""

    mean: float = 0.0
    std: float = 1.0
    a: float = -2.0
    b: float = 2.0
    name: str | None = None

    def _values(self, like: Tensor) -> Tensor:
        return ops.truncated_normal_weights(like, self.mean, self.std, self.a, self.b)


@dataclass(eq=False)
class _Xavier(Initializer):
    _evenly: ClassVar[bool]
    fan_in: float | None = None
    fan_out: float | None = None
    gain: float = 1.0
    name: str | None = None

    def _values(self, like: Tensor) -> Tensor:
        return ops.xavier_weights(like, self._evenly, self.fan_in, self.fan_out, self.gain)


class XavierUniform(_Xavier):
    """Uniform draws with the variance 2 gain² / (fan_in + fan_out)."""

    _evenly = True


class XavierNormal(_Xavier):
    """Normal draws with the variance 2 gain² / (fan_in + fan_out)."""

    _evenly = False


@dataclass(eq=False)
class _Kaiming(Initializer):
    _evenly: ClassVar[bool]
    fan_in: float | None = None
    negative_slope: float = 0.0
    nonlinearity: str = "relu"
    mode: str = "fan_in"

    def __post_init__(self) -> None:
        name = type(self).__name__
        if self.mode not in ("fan_in", "fan_out"):
            raise ValueError(f"{name}: mode must be fan_in or fan_out, got {self.mode!r}")
        if self.mode == "fan_out" and self.fan_in is not None:
            raise ValueError(f"{name}: the mode fan_out takes no fan_in, got {self.fan_in}")

    def _values(self, like: Tensor) -> Tensor:
        gain = calculate_gain(self.nonlinearity, self.negative_slope)
        return ops.kaiming_weights(like, self._evenly, self.fan_in, self.mode == "fan_out", gain)


class KaimingUniform(_Kaiming):
    """Uniform draws with the variance gain² / fan, where the gain is that of the nonlinearity."""

    _evenly = True


class KaimingNormal(_Kaiming):
    """Normal draws with the variance gain² / fan, where the gain is that of the nonlinearity."""

    _evenly = False


@dataclass(eq=False)
class Orthogonal(Initializer):
    """A random matrix with orthogonal rows or columns of the length `gain`."""

    gain: float = 1.0
    name: str | None = None

    def _values(self, like: Tensor) -> Tensor:
        return ops.orthogonal_weights(like, self.gain)


@dataclass(eq=False)
class Dirac(Initializer):
    """The kernel with which a convolution hands on its input unchanged."""

    groups: int = 1
    name: str | None = None

    def _values(self, like: Tensor) -> Tensor:
        return ops.dirac_weights(like, self.groups)


class Bilinear(Initializer):
    """The kernel with which a transposed convolution enlarges an image smoothly."""

    def _values(self, like: Tensor) -> Tensor:
        return ops.bilinear_weights(like)


#: For weights, and for biases.
_global: list[Initializer | None] = [None, None]


def set_global_initializer(
    weight_init: Initializer | None, bias_init: Initializer | None = None
) -> None:
    """Overrides the defaults of all later layers, but not a `ParamAttr`. None restores them."""
    for given in (weight_init, bias_init):
        if not isinstance(given, Initializer | None):
            raise TypeError(f"set_global_initializer: give initializers or None, got {given!r}")
    _global[:] = weight_init, bias_init


def choose(is_bias: bool, default: Initializer | None) -> Initializer:
    """The initializer of a parameter whose `ParamAttr` names none."""
    return _global[bool(is_bias)] or default or (Constant() if is_bias else XavierUniform())
