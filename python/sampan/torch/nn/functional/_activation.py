"""Functions of each element, or along one axis."""

import warnings
from collections.abc import Callable
from typing import Any

from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._functions import formulas
from sampan._generated import ops
from sampan.torch._lifting import Lifted, lift, made_by, node_name
from sampan.torch.nn.functional._arguments import apply, lifted, named

__all__ = [
    "celu", "celu_", "elu", "elu_", "gelu", "glu", "gumbel_softmax", "hardshrink", "hardsigmoid",
    "hardswish", "hardtanh", "hardtanh_", "leaky_relu", "leaky_relu_", "log_softmax", "logsigmoid",
    "mish", "prelu", "relu", "relu6", "relu_", "rrelu", "rrelu_", "selu", "selu_", "sigmoid",
    "silu", "softmax", "softmin", "softplus", "softshrink", "softsign", "tanh", "tanhshrink",
    "threshold", "threshold_",
]  # fmt: skip


def _plain(name: str, op: Callable[..., Tensor], node: str) -> Lifted:
    return named(name, lambda input: op(input), node)


def _maybe_in_place(name: str, op: Callable[..., Tensor], node: str, *fixed: float) -> Lifted:
    return named(name, lambda input, inplace=False: apply(node, op, inplace, input, *fixed))


def _in_place(function: Lifted) -> Lifted:
    return lambda *args, **kwargs: function(*args, **kwargs, inplace=True)


def _clamped(input: Tensor, low: float, high: float) -> Tensor:
    if input.is_integer():
        return ops.clip(input, int(low), int(high))
    return ops.hardtanh(input, low, high)


def _thresholded(input: Tensor, threshold: float, value: float) -> Tensor:
    if input.is_integer():
        return ops.masked_fill(input, input <= threshold, value)
    return ops.thresholded_relu(input, threshold, value)


sigmoid = _plain("sigmoid", ops.sigmoid, "SigmoidBackward0")
tanh = _plain("tanh", ops.tanh, "TanhBackward0")
logsigmoid = _plain("logsigmoid", ops.log_sigmoid, "LogSigmoidBackward0")
softsign = _plain("softsign", ops.softsign, "DivBackward0")
tanhshrink = _plain("tanhshrink", ops.tanhshrink, "SubBackward0")
relu6 = _maybe_in_place("relu6", _clamped, "HardtanhBackward0", 0, 6)
selu = _maybe_in_place("selu", ops.selu, "EluBackward0")
silu = _maybe_in_place("silu", ops.swish, "SiluBackward0")
mish = _maybe_in_place("mish", ops.mish, "MishBackward0")
hardswish = _maybe_in_place("hardswish", ops.hardswish, "HardswishBackward0")
hardsigmoid = _maybe_in_place("hardsigmoid", ops.hardsigmoid, "HardsigmoidBackward0", 1 / 6)


@lift
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return made_by("ReluBackward0", ops.relu_(input) if inplace else ops.relu(input))


@lift
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    node = "LeakyReluBackward1" if inplace else "LeakyReluBackward0"
    return apply(node, ops.leaky_relu, inplace, input, negative_slope)


@lift
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return apply("EluBackward1" if inplace else "EluBackward0", ops.elu, inplace, input, alpha)


@lift
def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return apply("CeluBackward1" if inplace else "CeluBackward0", ops.celu, inplace, input, alpha)


@lift
def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    if min_val > max_val:
        raise ArgumentError(f"hardtanh: min_val must not exceed max_val, got {min_val}, {max_val}")
    return apply("HardtanhBackward0", _clamped, inplace, input, min_val, max_val)


@lift
def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    node = "ThresholdBackward1" if inplace else "ThresholdBackward0"
    return apply(node, _thresholded, inplace, input, threshold, value)


@lift
def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    if lower > upper:
        raise RuntimeError(f"rrelu: lower must not exceed upper, got {lower} and {upper}")
    node = f"RreluWithNoiseBackward{inplace:d}"
    if training:
        return apply(node, formulas.randomly_leaky, inplace, input, lower, upper)
    return apply(node, ops.leaky_relu, inplace, input, (lower + upper) / 2)


relu_, leaky_relu_, elu_, celu_ = map(_in_place, (relu, leaky_relu, elu, celu))
selu_, hardtanh_, threshold_, rrelu_ = map(_in_place, (selu, hardtanh, threshold, rrelu))


@lifted("PreluKernelBackward0")
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    return ops.prelu(input, weight)


@lifted("GeluBackward0")
def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    return ops.gelu(input, approximate)


@lifted("GluBackward0")
def glu(input: Tensor, dim: int = -1) -> Tensor:
    return ops.glu(input, dim)


@lifted("SoftplusBackward0")
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    return ops.softplus(input, beta, threshold)


@lifted("HardshrinkBackward0")
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    # Paddle keeps an element that lies on the threshold.
    return ops.where(ops.abs(input) == lambd, 0, ops.hardshrink(input, lambd))


@lifted("SoftshrinkBackward0")
def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    return ops.softshrink(input, lambd)


def _along_dim(name: str, node: str) -> Lifted:
    op = getattr(ops, name)

    def body(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
        if dim is None:
            dim = 0 if input.ndim in (0, 1, 3) else 1
            message = f"{name}: leaving dim out is deprecated; it is taken to be {dim}"
            warnings.warn(message, stacklevel=_stacklevel)
        return op(input, dim) if dtype is None else op(input, dim, dtype)

    return named(name, body, node_name(node))


softmax = _along_dim("softmax", "softmax")
softmin = _along_dim("softmin", "softmax")
log_softmax = _along_dim("log_softmax", "log_softmax")


@lift
def gumbel_softmax(
    logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Tensor:
    if eps != 1e-10:
        warnings.warn("gumbel_softmax: eps is deprecated and has no effect", stacklevel=3)
    result = formulas.gumbel_softmax(logits, tau, hard, dim)
    return made_by("AddBackward0" if hard else "SoftmaxBackward0", result)
