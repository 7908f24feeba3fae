"""Functions that give a parameter its first values, in place and without a gradient."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._functions.grad_mode import GradMode
from sampan._generated import ops
from sampan.torch._lifting import METHODS, Lifted, lift
from sampan.torch.random import draws

__all__ = [
    *("calculate_gain", "constant_", "dirac_", "eye_", "kaiming_normal_", "kaiming_uniform_"),
    *("normal_", "ones_", "orthogonal_", "trunc_normal_", "uniform_", "xavier_normal_"),
    *("xavier_uniform_", "zeros_"),
]

calculate_gain = ops.calculate_gain


def _fills(values: Callable[..., Any]) -> Lifted:
    """The function that writes `values(tensor, …)` into `tensor`."""

    @wraps(values)
    def fill(tensor: Any, *args: Any, **kwargs: Any) -> Any:
        with GradMode(False):
            return METHODS["copy_"](tensor, compute(tensor, *args, **kwargs))

    compute = lift(values)
    return fill


def _check_axes(name: str, tensor: Tensor, fewest: int, most: int = 64) -> None:
    if not fewest <= tensor.ndim <= most:
        count = fewest if most == fewest else f"at least {fewest}"
        raise ArgumentError(f"{name}: the tensor must have {count} axes, got {[*tensor.shape]}")


def uniform_(tensor: Any, a: float = 0.0, b: float = 1.0, generator: Any = None) -> Any:
    with GradMode(False):
        return tensor.uniform_(a, b, generator=generator)


def normal_(tensor: Any, mean: float = 0.0, std: float = 1.0, generator: Any = None) -> Any:
    with GradMode(False):
        return tensor.normal_(mean, std, generator=generator)


@_fills
def constant_(tensor: Tensor, val: float) -> float:
    return val


def zeros_(tensor: Any) -> Any:
    return constant_(tensor, 0)


def ones_(tensor: Any) -> Any:
    return constant_(tensor, 1)


@_fills
def eye_(tensor: Tensor) -> Tensor:
    _check_axes("eye_", tensor, 2, 2)
    return ops.eye(tensor.shape[0], tensor.shape[1], tensor.dtype)


@_fills
def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    """Makes a convolution pass its input on."""
    return ops.dirac_weights(tensor, groups)


@_fills
@draws
def orthogonal_(tensor: Tensor, gain: float = 1) -> Tensor:
    _check_axes("orthogonal_", tensor, 2)
    return ops.orthogonal_weights(tensor, gain)


@_fills
@draws
def trunc_normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0
) -> Tensor:
    return ops.truncated_normal_weights(tensor, mean, std, a, b)


def _xavier(name: str, evenly: bool) -> Lifted:
    def values(tensor: Tensor, gain: float = 1.0) -> Tensor:
        """The variance of Glorot and Bengio."""
        _check_axes(name, tensor, 2)
        return ops.xavier_weights(tensor, evenly, None, None, gain)

    values.__name__ = values.__qualname__ = name
    return _fills(draws(values))


def _kaiming(name: str, evenly: bool) -> Lifted:
    def values(
        tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu"
    ) -> Tensor:
        """The variance of He and others. `a` is the slope of the leaky_relu that follows."""
        _check_axes(name, tensor, 2)
        if mode.lower() not in ("fan_in", "fan_out"):
            raise ArgumentError(f"{name}: mode must be fan_in or fan_out, got {mode!r}")
        gain = calculate_gain(nonlinearity, a)
        return ops.kaiming_weights(tensor, evenly, None, mode.lower() == "fan_out", gain)

    values.__name__ = values.__qualname__ = name
    return _fills(draws(values))


xavier_uniform_, xavier_normal_ = _xavier("xavier_uniform_", True), _xavier("xavier_normal_", False)
kaiming_uniform_ = _kaiming("kaiming_uniform_", True)
kaiming_normal_ = _kaiming("kaiming_normal_", False)
