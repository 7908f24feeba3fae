"""Functions that Paddle lacks or draws differently for, composed of the core's ops.

Each branch of a `where` gets only arguments that it is right for, since NaN in the other branch
would reach the gradient.
"""

import math
from collections.abc import Callable
from functools import wraps

from sampan._generated import ops
from sampan._tensor import Tensor

Formula = Callable[[Tensor], Tensor]

_ROOT_2 = math.sqrt(2)
_LOG_ROOT_2_PI = math.log(2 * math.pi) / 2


def _in_float64(formula: Formula) -> Formula:
    """For a formula whose steps magnify rounding errors."""
    return wraps(formula)(lambda x: ops.astype(formula(ops.astype(x, "float64")), x.dtype))


def _piecewise(is_first: Tensor, x: Tensor, first: Formula, second: Formula) -> Tensor:
    """Both pieces must be finite at 1, and have a finite slope there."""
    return ops.where(is_first, first(ops.where(is_first, x, 1)), second(ops.where(is_first, 1, x)))


def fmod(x: Tensor, y: Tensor) -> Tensor:
    """The remainder that has the sign of `x`."""
    if not x.is_floating_point():
        return x - ops.divide(x, y, "trunc") * y
    sign = ops.copysign(ops.ones_like(x), x.detach())
    return ops.remainder(x * sign, ops.abs(y)) * sign


def _times_log(x: Tensor, y: Tensor, log: Formula, pole: float) -> Tensor:
    is_zero = (x == 0) & ((y <= pole) | (y == math.inf))
    return x * log(ops.where(is_zero, pole + 1, y))


def xlogy(x: Tensor, y: Tensor) -> Tensor:
    """`x * log(y)`, which is 0 wherever `x` is, unless `y` is NaN."""
    return _times_log(x, y, ops.log, 0)


def xlog1py(x: Tensor, y: Tensor) -> Tensor:
    """`x * log1p(y)`, which is 0 wherever `x` is, unless `y` is NaN."""
    return _times_log(x, y, ops.log1p, -1)


def entr(x: Tensor) -> Tensor:
    """What a probability adds to an entropy."""
    return ops.where(x < 0, -math.inf, 0 - xlogy(x, x))


def exp2(x: Tensor) -> Tensor:
    return ops.pow(2, x)


def logaddexp2(x: Tensor, y: Tensor) -> Tensor:
    wide = (ops.astype(term, "float64") * math.log(2) for term in (x, y))
    return ops.astype(ops.logaddexp(*wide) / math.log(2), x.dtype)


@_in_float64
def erfc(x: Tensor) -> Tensor:
    """`1 - erf(x)`, without the cancellation where that is small."""
    return _piecewise(x > 1, x, lambda x: ops.gammaincc(0.5, x * x), lambda x: 1 - ops.erf(x))


def _erfcx_series(x: Tensor) -> Tensor:
    """The asymptotic series, whose next term is below 1e-16 from 25 on."""
    step, total = -0.5 / (x * x), ops.ones_like(x)
    for odd in range(13, 0, -2):
        total = 1 + odd * step * total
    return total / (x * math.sqrt(math.pi))


@_in_float64
def erfcx(x: Tensor) -> Tensor:
    """`exp(x * x) * erfc(x)`, also where the factors overflow and underflow."""
    return _piecewise(x > 25, x, _erfcx_series, lambda x: ops.exp(x * x) * erfc(x))


@_in_float64
def ndtr(x: Tensor) -> Tensor:
    """The distribution function of the standard normal distribution."""
    return erfc(-x / _ROOT_2) / 2


@_in_float64
def log_ndtr(x: Tensor) -> Tensor:
    """The logarithm of `ndtr`."""
    return _piecewise(
        x < -1,
        x,
        lambda x: ops.log(erfcx(-x / _ROOT_2) / 2) - x * x / 2,
        lambda x: ops.log1p(-ndtr(-x)),
    )


@_in_float64
def ndtri(p: Tensor) -> Tensor:
    """The inverse of `ndtr`. `2 * p - 1` loses a small `p`, so there it takes Newton's method."""
    is_tail = (p > 0) & (p < 0.01)
    goal = ops.log(ops.where(is_tail, p, 0.01))
    x = -ops.sqrt(-2 * goal)
    for _ in range(6):
        reached = log_ndtr(x)
        x = x + (goal - reached) * ops.exp(reached + x * x / 2 + _LOG_ROOT_2_PI)
    return ops.where(is_tail, x, _ROOT_2 * ops.erfinv(2 * ops.where(is_tail, 0.5, p) - 1))


def direction(x: Tensor) -> Tensor:
    """A complex number over its magnitude, or 0."""
    return x / ops.where(x == 0, 1, ops.abs(x))


def slope(y: Tensor, x: Tensor, edge_order: int) -> Tensor:
    """The slope along the last axis of `y`, from the parabola through each three of its points."""
    steps = ops.diff(x)
    chords = ops.diff(y) / steps
    bends = ops.diff(chords) / (steps[1:] + steps[:-1])
    first, last = chords[..., :1], chords[..., -1:]
    if edge_order == 2:
        first, last = first - bends[..., :1] * steps[0], last + bends[..., -1:] * steps[-1]
    return ops.concat([first, chords[..., :-1] + bends * steps[:-1], last], -1)


def randomly_leaky(input: Tensor, lower: float, upper: float) -> Tensor:
    """PyTorch draws a float64 for each element that is not positive."""
    leaks = input <= 0
    slopes = ops.rand([int(leaks.sum())], "float64") * (upper - lower) + lower
    return input * ops.masked_scatter(ops.ones_like(input), leaks, slopes.astype(input.dtype))


def gumbel_softmax(logits: Tensor, tau: float, hard: bool, axis: int) -> Tensor:
    """PyTorch makes the noise from exponential numbers, and Paddle from uniform ones."""
    noise = ops.log(ops.exponential_(ops.empty_like(logits)))
    soft = ops.softmax((logits - noise) / tau, axis)
    if not hard:
        return soft
    chosen = ops.put_along_axis(ops.zeros_like(soft), ops.argmax(soft, axis, True), 1, axis)
    return chosen - soft.detach() + soft
