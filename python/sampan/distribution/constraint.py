"""Tests of whether values lie in a set."""

from sampan._generated import ops
from sampan._tensor import Tensor


class Constraint:
    """Called with values, it tells which of them lie in the set."""

    def __call__(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")

    def check(self, value: Tensor) -> Tensor:
        return self(value)


class Real(Constraint):
    """All but NaN."""

    def __call__(self, value: Tensor) -> Tensor:
        return ~ops.isnan(value)


class Range(Constraint):
    """From `lower` to `upper`, with both ends."""

    def __init__(self, lower: float | Tensor, upper: float | Tensor) -> None:
        self._lower, self._upper = lower, upper

    def __call__(self, value: Tensor) -> Tensor:
        return (value >= self._lower) & (value <= self._upper)


class Positive(Constraint):
    """Zero and above, as in Paddle."""

    def __call__(self, value: Tensor) -> Tensor:
        return value >= 0


class Simplex(Constraint):
    """Vectors of probabilities along the last axis."""

    def __call__(self, value: Tensor) -> Tensor:
        return ops.all(value >= 0, -1) & (abs(ops.sum(value, -1) - 1) < 1e-6)


real, positive, simplex = Real(), Positive(), Simplex()
