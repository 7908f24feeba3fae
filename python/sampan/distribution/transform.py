"""Functions of a random variable, which make one distribution from another."""

import math
from collections.abc import Iterable, Sequence

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution import constraint, variable
from sampan.distribution._base import log_times
from sampan.distribution._transformed import ChainTransform, Transform, Type, check_transforms
from sampan.distribution.variable import Variable

__all__ = [
    "AbsTransform",
    "AffineTransform",
    "ChainTransform",
    "ExpTransform",
    "IndependentTransform",
    "PowerTransform",
    "ReshapeTransform",
    "SigmoidTransform",
    "SoftmaxTransform",
    "StackTransform",
    "StickBreakingTransform",
    "TanhTransform",
    "Transform",
]

_VECTOR = variable.Independent(variable.real, 1)
_SIMPLEX = Variable(False, 1, constraint.simplex)


def _log_sigmoid_slope(x: Tensor) -> Tensor:
    return ops.log_sigmoid(x) + ops.log_sigmoid(-x)


class AbsTransform(Transform):
    """y = |x|. The inverse and its log-determinant are pairs, for -y and y."""

    _type = Type.SURJECTION
    _codomain = variable.positive

    def _forward(self, x: Tensor) -> Tensor:
        return abs(x)

    def _inverse(self, y: Tensor) -> tuple[Tensor, Tensor]:
        return -y, y

    def _inverse_log_det_jacobian(self, y: Tensor) -> tuple[Tensor, Tensor]:
        return ops.zeros([], y.dtype), ops.zeros([], y.dtype)


class _Parametrized(Transform):
    """An elementwise bijection whose parameters broadcast against its input."""

    _type = Type.BIJECTION

    def __init__(self, *parameters: Tensor) -> None:
        self._shapes = [self._checked(p, variable.real).shape for p in parameters]

    def _forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        for other in self._shapes:
            shape = ops.broadcast_shape(shape, other)
        return tuple(shape)

    _inverse_shape = _forward_shape


class AffineTransform(_Parametrized):
    """y = loc + scale * x. As in Paddle, the log-determinant has the shape of `scale`."""

    def __init__(self, loc: Tensor, scale: Tensor) -> None:
        super().__init__(loc, scale)
        self.loc, self.scale = loc, scale

    def _forward(self, x: Tensor) -> Tensor:
        return self.loc + self.scale * x

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return ops.log(abs(self.scale))


class PowerTransform(_Parametrized):
    """y = x ** power, for positive x."""

    _domain = _codomain = variable.positive

    def __init__(self, power: Tensor) -> None:
        super().__init__(power)
        self.power = power

    def _forward(self, x: Tensor) -> Tensor:
        return x**self.power

    def _inverse(self, y: Tensor) -> Tensor:
        # A root is never negative, though the power that undoes it accepts such a number.
        return ops.where((y < 0) & (abs(self.power) < 1), math.nan, y ** (1 / self.power))

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return ops.log(abs(self.power)) + log_times(self.power - 1, abs(x))


class ExpTransform(Transform):
    """y = exp(x)."""

    _type = Type.BIJECTION
    _codomain = variable.positive

    def _forward(self, x: Tensor) -> Tensor:
        return ops.exp(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return ops.log(y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return x


class SigmoidTransform(Transform):
    """y = 1 / (1 + exp(-x))."""

    _type = Type.BIJECTION
    _codomain = Variable(False, 0, constraint.Range(0, 1))

    def _forward(self, x: Tensor) -> Tensor:
        return ops.sigmoid(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return ops.log(y) - ops.log1p(-y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return _log_sigmoid_slope(x)


class TanhTransform(Transform):
    """y = tanh(x)."""

    _type = Type.BIJECTION
    _codomain = Variable(False, 0, constraint.Range(-1, 1))

    def _forward(self, x: Tensor) -> Tensor:
        return ops.tanh(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return ops.atanh(y)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return math.log(4) + _log_sigmoid_slope(2 * x)


class SoftmaxTransform(Transform):
    """The softmax along the last axis. The inverse is the logarithm, one of many preimages."""

    _type = Type.OTHER
    _domain, _codomain = _VECTOR, _SIMPLEX

    def _forward(self, x: Tensor) -> Tensor:
        return ops.softmax(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return ops.log(y)


class StickBreakingTransform(Transform):
    """From n numbers to n + 1 probabilities. Each takes a share of what those before it left."""

    _type = Type.BIJECTION
    _domain, _codomain = _VECTOR, _SIMPLEX

    @staticmethod
    def _offsets(x: Tensor) -> Tensor:
        """What makes zeros give equal probabilities."""
        return ops.log(ops.arange(x.shape[-1], 0, -1, dtype=x.dtype))

    def _log_shares(self, x: Tensor) -> tuple[Tensor, Tensor]:
        """The logarithms of each step's share, and of what is left after it."""
        logits = x - self._offsets(x)
        return ops.log_sigmoid(logits), ops.cumsum(ops.log_sigmoid(-logits), -1)

    def _forward(self, x: Tensor) -> Tensor:
        shares, left = self._log_shares(x)
        whole = ops.zeros([*x.shape[:-1], 1], x.dtype)
        return ops.exp(ops.concat([shares, whole], -1) + ops.concat([whole, left], -1))

    def _inverse(self, y: Tensor) -> Tensor:
        # Summed from the end, a small remainder keeps its digits.
        left = ops.flip(ops.cumsum(ops.flip(y[..., 1:], -1), -1), -1)
        return ops.log(y[..., :-1]) - ops.log(left) + self._offsets(left)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        shares, left = self._log_shares(x)
        return ops.sum(shares + left, -1)

    def _forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return (*shape[:-1], shape[-1] + 1)

    def _inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return (*shape[:-1], shape[-1] - 1)


class ReshapeTransform(Transform):
    """Reshapes the last axes from `in_event_shape` to `out_event_shape`."""

    _type = Type.BIJECTION

    def __init__(self, in_event_shape: Sequence[int], out_event_shape: Sequence[int]) -> None:
        old = tuple(self._checked_shape(in_event_shape, variable.real))
        new = tuple(self._checked_shape(out_event_shape, variable.real))
        if math.prod(old) != math.prod(new):
            raise ValueError(f"ReshapeTransform: {[*old]} and {[*new]} differ in size")
        self.in_event_shape, self.out_event_shape = old, new
        self._domain = variable.Independent(variable.real, len(old))
        self._codomain = variable.Independent(variable.real, len(new))

    @staticmethod
    def _batch_of(shape: Sequence[int], event: tuple[int, ...]) -> Sequence[int]:
        batch_rank = len(shape) - len(event)
        if tuple(shape[batch_rank:]) != event:
            raise ValueError(f"ReshapeTransform: the shape must end in {[*event]}, got {[*shape]}")
        return shape[:batch_rank]

    def _forward(self, x: Tensor) -> Tensor:
        return ops.reshape(x, self._forward_shape(x.shape))

    def _inverse(self, y: Tensor) -> Tensor:
        return ops.reshape(y, self._inverse_shape(y.shape))

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        return ops.zeros(self._batch_of(x.shape, self.in_event_shape), x.dtype)

    def _forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return (*self._batch_of(shape, self.in_event_shape), *self.out_event_shape)

    def _inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return (*self._batch_of(shape, self.out_event_shape), *self.in_event_shape)


class IndependentTransform(ChainTransform):
    """`base`, whose log-determinant is summed over `reinterpreted_batch_rank` more axes."""

    def __init__(self, base: Transform, reinterpreted_batch_rank: int) -> None:
        if not isinstance(base, Transform):
            raise TypeError(f"IndependentTransform: base must be a Transform, got {base!r}")
        if (rank := reinterpreted_batch_rank) <= 0:
            raise ValueError(f"IndependentTransform: the rank must be positive, got {rank}")
        super().__init__([base])
        self._domain = variable.Independent(base._domain, rank)
        self._codomain = variable.Independent(base._codomain, rank)


class StackTransform(Transform):
    """One of `transforms` for each slice along `axis`."""

    def __init__(self, transforms: Sequence[Transform], axis: int = 0) -> None:
        check_transforms(self, transforms)
        if not transforms:
            raise TypeError("StackTransform: expected at least one transform")
        if not isinstance(axis, int):
            raise TypeError(f"StackTransform: axis must be an int, got {axis!r}")
        self.transforms, self.axis = transforms, axis
        self._domain = variable.Stack([t._domain for t in transforms], axis)
        self._codomain = variable.Stack([t._codomain for t in transforms], axis)

    def _is_injective(self) -> bool:
        return all(t._is_injective() for t in self.transforms)

    def _axis_in(self, shape: Sequence[int]) -> int:
        count, rank = len(self.transforms), len(shape)
        if not -rank <= self.axis < rank or shape[self.axis] != count:
            raise ValueError(
                f"StackTransform: axis {self.axis} must have the size {count}, got {[*shape]}"
            )
        return self.axis % rank

    def _slices(self, x: Tensor) -> Iterable[tuple[Transform, Tensor]]:
        return zip(self.transforms, ops.unstack(x, self._axis_in(x.shape)), strict=True)

    def _forward(self, x: Tensor) -> Tensor:
        return ops.stack([t.forward(part) for t, part in self._slices(x)], self.axis)

    def _inverse(self, y: Tensor) -> Tensor:
        return ops.stack([t.inverse(part) for t, part in self._slices(y)], self.axis)

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        axis, rank = self._axis_in(x.shape), self._domain.event_rank
        if axis >= x.ndim - rank:
            raise ValueError(f"StackTransform: axis {self.axis} must come before an event's axes")
        return ops.stack([t._log_det_of_events(part, rank) for t, part in self._slices(x)], axis)

    def _slice_shape(self, shape: Sequence[int]) -> Sequence[int]:
        axis = self._axis_in(shape)
        return [*shape[:axis], *shape[axis + 1 :]]

    def _stacked_shape(self, part: Sequence[int]) -> Sequence[int]:
        axis = self.axis % (len(part) + 1)
        return [*part[:axis], len(self.transforms), *part[axis:]]

    def _forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._stacked_shape(self.transforms[0].forward_shape(self._slice_shape(shape)))

    def _inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._stacked_shape(self.transforms[0].inverse_shape(self._slice_shape(shape)))
