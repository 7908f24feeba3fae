"""`Transform`, and what calling one can make: a chain, or a transformed distribution."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from typing import Any, cast

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution import variable
from sampan.distribution._base import Distribution, Numbers, Sizes
from sampan.distribution.variable import Variable


class Type(enum.Enum):
    """The kind of mapping that a transform is."""

    BIJECTION = "bijection"
    INJECTION = "injection"
    SURJECTION = "surjection"
    OTHER = "other"

    @classmethod
    def is_injective(cls, _type: Type) -> bool:
        return _type in (cls.BIJECTION, cls.INJECTION)


def sum_last(x: Tensor, count: int) -> Tensor:
    return ops.sum(x, [*range(-count, 0)]) if count else x


def check_transforms(owner: object, transforms: Sequence[Transform]) -> None:
    if not (isinstance(transforms, Sequence) and all(isinstance(t, Transform) for t in transforms)):
        raise TypeError(f"{type(owner).__name__}: expected a list of Transform, got {transforms!r}")


class Transform:
    """A function of a random variable, with its inverse and the log-determinant of its Jacobian.

    A subclass defines `_forward`, `_inverse`, and one or both of `_forward_log_det_jacobian` and
    `_inverse_log_det_jacobian`.
    """

    _type = Type.INJECTION
    _domain: Variable = variable.real
    _codomain: Variable = variable.real

    def __call__(self, input: Tensor | Distribution | Transform) -> Any:
        """Applies it to a tensor or a distribution. As in Paddle, a transform comes after it."""
        if isinstance(input, Distribution):
            return TransformedDistribution(input, [self])
        if isinstance(input, Transform):
            return ChainTransform([self, input])
        return self.forward(input)

    def forward(self, x: Tensor) -> Tensor:
        return self._forward(self._checked(x, self._domain))

    def inverse(self, y: Tensor) -> Any:
        return self._inverse(self._checked(y, self._codomain))

    def forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        """log |det dy/dx| at `x`, in a shape that broadcasts to one number for each event."""
        self._checked(x, self._domain)
        self._check_injective()
        if hasattr(self, "_forward_log_det_jacobian"):
            return cast(Tensor, self._forward_log_det_jacobian(x))
        if hasattr(self, "_inverse_log_det_jacobian"):
            return -cast(Tensor, self._inverse_log_det_jacobian(self.forward(x)))
        raise self._lacks("_forward_log_det_jacobian or _inverse_log_det_jacobian")

    def inverse_log_det_jacobian(self, y: Tensor) -> Any:
        """log |det dx/dy| at `y`."""
        if hasattr(self, "_inverse_log_det_jacobian"):
            return self._inverse_log_det_jacobian(self._checked(y, self._codomain))
        self._check_injective()
        return -self.forward_log_det_jacobian(self.inverse(y))

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        """The shape of `forward`'s result."""
        return self._forward_shape(self._checked_shape(shape, self._domain))

    def inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        """The shape of `inverse`'s result."""
        return self._inverse_shape(self._checked_shape(shape, self._codomain))

    def _forward(self, x: Tensor) -> Tensor:
        raise self._lacks("_forward")

    def _inverse(self, y: Tensor) -> Any:
        raise self._lacks("_inverse")

    def _forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return shape

    def _inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return shape

    def _is_injective(self) -> bool:
        return Type.is_injective(self._type)

    def _log_det_of_events(self, x: Tensor, event_rank: int) -> Tensor:
        """The log-determinant for each event that takes up the last `event_rank` axes of `x`."""
        own_rank = self._domain.event_rank
        log_det = self.forward_log_det_jacobian(x)
        # A constant one comes without the axes of x, but counts once for each element.
        shape = ops.broadcast_shape(log_det.shape, x.shape[: x.ndim - own_rank])
        return sum_last(ops.expand(log_det, shape), event_rank - own_rank)

    def _lacks(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} has no {what}")

    def _check_injective(self) -> None:
        if not self._is_injective():
            raise self._lacks("Jacobian determinant, since it is not injective")

    def _checked(self, x: Tensor, side: Variable) -> Tensor:
        if not isinstance(x, Tensor):
            raise TypeError(f"{type(self).__name__}: expected a Tensor, got {type(x).__name__}")
        self._checked_shape(x.shape, side)
        return x

    def _checked_shape(self, shape: Sequence[int], side: Variable) -> Sequence[int]:
        name = type(self).__name__
        if not isinstance(shape, Sequence):
            raise TypeError(f"{name}: shape must be a list of sizes, got {shape!r}")
        if len(shape) < side.event_rank:
            raise ValueError(f"{name}: the rank must be at least {side.event_rank}, got {[*shape]}")
        return shape


class ChainTransform(Transform):
    """Each of `transforms` in turn. With none, it is the identity."""

    def __init__(self, transforms: Sequence[Transform]) -> None:
        check_transforms(self, transforms)
        self.transforms = transforms
        if not transforms:
            return
        # An event must be large enough for every step, after the steps before have reshaped it.
        rank = added = 0
        for t in transforms:
            rank = max(rank, t._domain.event_rank - added)
            added += t._codomain.event_rank - t._domain.event_rank
        first, last = transforms[0]._domain, transforms[-1]._codomain
        self._domain = variable.Independent(first, rank - first.event_rank)
        self._codomain = variable.Independent(last, rank + added - last.event_rank)

    def _is_injective(self) -> bool:
        return all(t._is_injective() for t in self.transforms)

    def _forward(self, x: Tensor) -> Tensor:
        for t in self.transforms:
            x = t.forward(x)
        return x

    def _inverse(self, y: Tensor) -> Any:
        for t in reversed(self.transforms):
            y = t.inverse(y)
        return y

    def _forward_log_det_jacobian(self, x: Tensor) -> Tensor:
        total, rank = ops.zeros([], x.dtype), self._domain.event_rank
        for t in self.transforms:
            total = total + t._log_det_of_events(x, rank)
            x = t.forward(x)
            rank += t._codomain.event_rank - t._domain.event_rank
        return total

    def _forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        for t in self.transforms:
            shape = t.forward_shape(shape)
        return shape

    def _inverse_shape(self, shape: Sequence[int]) -> Sequence[int]:
        for t in reversed(self.transforms):
            shape = t.inverse_shape(shape)
        return shape


class TransformedDistribution(Distribution):
    """That of a draw from `base` after each of `transforms` in turn."""

    def __init__(self, base: Distribution, transforms: Sequence[Transform]) -> None:
        if not isinstance(base, Distribution):
            raise TypeError(f"TransformedDistribution: base must be a Distribution, got {base!r}")
        check_transforms(self, transforms)
        self._base, self._chain, self.dtype = base, ChainTransform(transforms), base.dtype
        shape = self._chain.forward_shape(base._extend_shape(()))
        untouched = max(len(base.event_shape) - self._chain._domain.event_rank, 0)
        batch_rank = len(shape) - self._chain._codomain.event_rank - untouched
        super().__init__(shape[:batch_rank], shape[batch_rank:])

    def _draw_base(self, draw: Callable[[Sizes], Tensor], shape: Sizes) -> Tensor:
        """Draws of the base, with one for each place to which the transforms broadcast it."""
        own = self._base._extend_shape(())
        needed = tuple(self._chain.inverse_shape(self._extend_shape(())))
        if needed == own:
            return draw(shape)
        own = (1,) * (len(needed) - len(own)) + own
        grown = [axis for axis in range(-len(own), 0) if own[axis] != needed[axis]]
        samples = self._sample_shape(shape)
        leading = [*(needed[axis] for axis in grown), *samples]
        draws = ops.reshape(draw(leading), [*leading, *own])
        for source, axis in enumerate(grown):
            draws = ops.swapaxes(draws, source, axis)
        return ops.reshape(draws, [*samples, *needed])

    def sample(self, shape: Sizes = ()) -> Tensor:
        return self._chain.forward(self._draw_base(self._base.sample, shape))

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return self._chain.forward(self._draw_base(self._base.rsample, shape))

    def log_prob(self, value: Numbers) -> Tensor:
        self._chain._check_injective()
        y = value if isinstance(value, Tensor) else self._cast(value)
        y = ops.expand(y, ops.broadcast_shape(y.shape, self._extend_shape(())))
        log_dets, rank = [], len(self.event_shape)
        for t in reversed(self._chain.transforms):
            y = t.inverse(y)
            rank += t._domain.event_rank - t._codomain.event_rank
            log_dets.append(t._log_det_of_events(y, rank))
        return sum_last(self._base.log_prob(y), rank - len(self._base.event_shape)) - sum(log_dets)
