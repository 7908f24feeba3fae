"""Normalisations."""

import math
from collections.abc import Sequence

import sampan as paddle
from sampan import Tensor
from sampan._bridge.errors import ArgumentError
from sampan._generated import ops
from sampan.torch.nn.functional._arguments import lifted, shape_of

__all__ = [
    "batch_norm", "group_norm", "instance_norm", "layer_norm", "local_response_norm", "rms_norm",
]  # fmt: skip

Vector = Tensor | None


def _move_toward(running: Vector, fresh: Tensor, momentum: float) -> None:
    if running is None:
        return
    if running.shape != fresh.shape:
        raise RuntimeError(
            f"the running moments are for {running.size} channels, and the input has {fresh.size}"
        )
    ops.lerp_(running, fresh, momentum)


@lifted("NativeBatchNormBackward0")
def batch_norm(
    input: Tensor,
    running_mean: Vector,
    running_var: Vector,
    weight: Vector = None,
    bias: Vector = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Standardises each channel. `momentum` is the share of this batch in the running moments."""
    if not training:
        if running_mean is None or running_var is None:
            raise RuntimeError("batch_norm: outside training, running_mean and _var are needed")
        return ops.batch_norm(input, running_mean, running_var, weight, bias, False, 0.9, eps)
    shape = shape_of("batch_norm", input)
    if (count := math.prod(shape[:1] + shape[2:])) == 1:
        raise ArgumentError(
            f"batch_norm: expected more than 1 value per channel when training, got {shape}"
        )
    if eps <= 0:
        raise ArgumentError(f"batch_norm: eps must be positive when training, got {eps}")
    # With Paddle's momentum at 0, the op leaves the moments of this batch in the running ones.
    if running_mean is None or running_var is None:
        if running_mean is not running_var:
            raise ArgumentError("batch_norm: give both running_mean and running_var, or neither")
        unused = ops.new_zeros(input, shape[1:2]), ops.new_zeros(input, shape[1:2])
        return ops.batch_norm(input, *unused, weight, bias, True, 0, eps)
    mean, variance = ops.zeros_like(running_mean), ops.zeros_like(running_var)
    result = ops.batch_norm(input, mean, variance, weight, bias, True, 0, eps)
    if count:
        ops.lerp_(running_mean, mean, momentum)
        ops.lerp_(running_var, ops.scale(variance, count / (count - 1)), momentum)
    return result


@lifted("ViewBackward0")
def instance_norm(
    input: Tensor,
    running_mean: Vector = None,
    running_var: Vector = None,
    weight: Vector = None,
    bias: Vector = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Standardises each channel of each item."""
    if not use_input_stats:
        body = batch_norm.__wrapped__  # type: ignore[attr-defined]
        result: Tensor = body(input, running_mean, running_var, weight, bias, eps=eps)
        return result
    if math.prod(input.shape[2:]) == 1:
        raise ArgumentError(
            f"instance_norm: expected more than 1 spatial element, got {list(input.shape)}"
        )
    result = ops.instance_norm(input, None, None, weight, bias, eps=eps)
    if running_mean is not None or running_var is not None:
        elements = input.detach().flatten(2)
        _move_toward(running_mean, elements.mean(2).mean(0), momentum)
        _move_toward(running_var, elements.var(2).mean(0), momentum)
    return result


@lifted("NativeLayerNormBackward0")
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Vector = None,
    bias: Vector = None,
    eps: float = 1e-5,
) -> Tensor:
    return ops.layer_norm(input, normalized_shape, weight, bias, eps)


@lifted("NativeGroupNormBackward0")
def group_norm(
    input: Tensor, num_groups: int, weight: Vector = None, bias: Vector = None, eps: float = 1e-5
) -> Tensor:
    return ops.group_norm(input, num_groups, eps, weight, bias)


@lifted("MulBackward0")
def rms_norm(
    input: Tensor, normalized_shape: Sequence[int], weight: Vector = None, eps: float | None = None
) -> Tensor:
    """`eps` is by default the precision of the float that the input is computed in."""
    if eps is None:
        eps = paddle.finfo("float64" if input.dtype is paddle.float64 else "float32").eps
    return ops.rms_norm(input, normalized_shape, weight, eps)


@lifted("DivBackward0")
def local_response_norm(
    input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    return ops.local_response_norm(input, size, alpha, beta, k)
