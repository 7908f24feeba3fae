"""Invertible functions of each element of a random variable."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from sampan import distribution
from sampan._functions.limits import finfo
from sampan._modules.namespace import PublicType
from sampan.torch._lifting import FUNCTIONS, lift
from sampan.torch._tensor import Tensor
from sampan.torch.distributions import constraints

__all__ = [
    *("AffineTransform", "ComposeTransform", "ExpTransform", "PowerTransform"),
    *("SigmoidTransform", "TanhTransform", "Transform"),
]


class Transform(metaclass=PublicType):
    """A subclass defines `_call`, `_inverse` and `log_abs_det_jacobian`.

    With `cache_size=1` it remembers its latest pair, whose inverse then has no rounding error.
    """

    bijective = False
    domain: Any = constraints.real
    codomain: Any = constraints.real

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError(f"{type(self).__name__}: cache_size must be 0 or 1, got {cache_size}")
        self._cache_size = cache_size
        self._latest: tuple[Any, Any] = None, None

    def __call__(self, x: Any) -> Any:
        return self._latest[1] if x is self._latest[0] else self._kept(x, self._call(x))[1]

    def _inv_call(self, y: Any) -> Any:
        return self._latest[0] if y is self._latest[1] else self._kept(self._inverse(y), y)[0]

    def _kept(self, x: Any, y: Any) -> tuple[Any, Any]:
        if self._cache_size:
            self._latest = x, y
        return x, y

    @property
    def inv(self) -> Transform:
        return _Inverse(self)

    def _call(self, x: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define _call")

    def _inverse(self, y: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define _inverse")

    def log_abs_det_jacobian(self, x: Any, y: Any) -> Any:
        """log |dy/dx| for each element, where `y` is the transform of `x`."""
        raise NotImplementedError(f"{type(self).__name__} must define log_abs_det_jacobian")

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return shape

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class _Inverse(Transform):
    def __init__(self, forward: Transform) -> None:
        super().__init__()
        self._forward, self.bijective = forward, forward.bijective
        self.domain, self.codomain = forward.codomain, forward.domain

    def _call(self, x: Any) -> Any:
        return self._forward._inv_call(x)

    def _inverse(self, y: Any) -> Any:
        return self._forward(y)

    def log_abs_det_jacobian(self, x: Any, y: Any) -> Any:
        return -self._forward.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        return self._forward.forward_shape(shape)


class _Computed(Transform):
    """One whose maths is that of a transform of `sampan.distribution`."""

    bijective = True
    _maths: ClassVar[Callable[..., Any]]
    #: The names of the attributes that it takes.
    _parameters: tuple[str, ...] = ()

    def _compute(self, method: str, x: Any) -> Any:
        x = x if x.is_floating_point() else x * 1.0
        given = [getattr(self, name) for name in self._parameters]
        tensors = [p if isinstance(p, Tensor) else x.new_tensor(p) for p in given]
        return lift(lambda own, x: getattr(self._maths(*own), method)(x))(tensors, x)

    def _call(self, x: Any) -> Any:
        return self._compute("forward", x)

    def _inverse(self, y: Any) -> Any:
        return self._compute("inverse", y)

    def log_abs_det_jacobian(self, x: Any, y: Any) -> Any:
        return self._compute("forward_log_det_jacobian", x).expand(self.forward_shape(x.shape))

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        shapes = [getattr(getattr(self, name), "shape", ()) for name in self._parameters]
        return FUNCTIONS["broadcast_shapes"](shape, *shapes)  # type: ignore[no-any-return]


class AffineTransform(_Computed):
    """y = loc + scale * x."""

    _maths, _parameters = distribution.AffineTransform, ("loc", "scale")

    def __init__(self, loc: Any, scale: Any, *, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.loc, self.scale = loc, scale


class PowerTransform(_Computed):
    """y = x ** exponent, for positive x."""

    _maths, _parameters = distribution.PowerTransform, ("exponent",)
    domain = codomain = constraints.positive

    def __init__(self, exponent: Any, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.exponent = exponent


class ExpTransform(_Computed):
    """y = exp(x)."""

    _maths, codomain = distribution.ExpTransform, constraints.positive


class TanhTransform(_Computed):
    """y = tanh(x)."""

    _maths, codomain = distribution.TanhTransform, constraints.interval(-1.0, 1.0)


class SigmoidTransform(_Computed):
    """y = 1 / (1 + exp(-x)), which is kept a rounding away from 0 and 1."""

    _maths, codomain = distribution.SigmoidTransform, constraints.unit_interval

    def _call(self, x: Any) -> Any:
        return _within_unit(super()._call(x))

    def _inverse(self, y: Any) -> Any:
        return super()._inverse(_within_unit(y))


def _within_unit(y: Any) -> Any:
    limits = finfo(y.dtype)
    return y.clamp(limits.tiny, 1 - limits.eps)


class ComposeTransform(Transform):
    """Each of `parts` in turn."""

    def __init__(self, parts: Sequence[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        for part in parts:
            if not isinstance(part, Transform):
                raise ValueError(f"expected a Transform or a list of them, got {part!r}")
            if part.domain.event_dim or part.codomain.event_dim:
                raise NotImplementedError(f"{part}: a transform must work on single elements")
        self.parts, self.bijective = [*parts], all(part.bijective for part in parts)
        if parts:
            self.domain, self.codomain = parts[0].domain, parts[-1].codomain

    def _call(self, x: Any) -> Any:
        for part in self.parts:
            x = part(x)
        return x

    def _inverse(self, y: Any) -> Any:
        for part in reversed(self.parts):
            y = part.inv(y)
        return y

    def log_abs_det_jacobian(self, x: Any, y: Any) -> Any:
        total = FUNCTIONS["zeros_like"](x)
        for part in self.parts:
            before, x = x, part(x)
            total = total + part.log_abs_det_jacobian(before, x)
        return total

    def forward_shape(self, shape: Sequence[int]) -> Sequence[int]:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return shape
