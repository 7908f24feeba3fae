"""What all distributions share, and how one hands its maths to `sampan.distribution`."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from numbers import Real
from typing import Any, ClassVar

from sampan._functions.grad_mode import GradMode
from sampan._modules.namespace import PublicType
from sampan.torch._lifting import FUNCTIONS, METHODS, lift
from sampan.torch._tensor import Tensor
from sampan.torch._types import Size
from sampan.torch.distributions.constraints import Constraint

Sizes = Iterable[int]


class Distribution(metaclass=PublicType):
    """A batch of `batch_shape` distributions, each over values of `event_shape`."""

    has_rsample = False
    #: The set in which each parameter must lie, and that of the values.
    arg_constraints: ClassVar[dict[str, Constraint]] = {}
    support: Any = None
    _validate_args = True

    def __init__(
        self, batch_shape: Sizes = (), event_shape: Sizes = (), validate_args: bool | None = None
    ) -> None:
        self._batch_shape, self._event_shape = Size(batch_shape), Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        for name, constraint in self.arg_constraints.items() if self._validate_args else ():
            if name in vars(self):
                self._require(name, vars(self)[name], constraint)

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        if value not in (True, False):
            raise ValueError(f"set_default_validate_args: give a bool, got {value!r}")
        Distribution._validate_args = value

    def _require(self, name: str, value: Any, constraint: Constraint) -> None:
        if not constraint.check(value).all():
            raise ValueError(f"{type(self).__name__}: {name} must be in {constraint}, got\n{value}")

    def _validate_sample(self, value: Any) -> None:
        name, shape = type(self).__name__, self._extended_shape()
        if not isinstance(value, Tensor):
            raise ValueError(f"{name}: the value must be a tensor, got {type(value).__name__}")
        pairs = zip(value.shape[::-1], shape[::-1], strict=False)
        event = value.shape[max(value.ndim - len(self.event_shape), 0) :]
        if event != self.event_shape or any(1 != n != m != 1 for n, m in pairs):
            raise ValueError(f"{name}: a value of {value.shape} does not fit {shape}")
        if (support := self.support) is not None:
            self._require("the value", value, support)

    def _extended_shape(self, sample_shape: Sizes = ()) -> Size:
        return Size((*sample_shape, *self._batch_shape, *self._event_shape))

    def _lacks(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} has no {what}")

    def _compute(self, name: str, *args: Any) -> Any:
        """The member of this name, called with `args` if it is a method."""
        raise self._lacks(name)

    @property
    def batch_shape(self) -> Size:
        return self._batch_shape

    @property
    def event_shape(self) -> Size:
        return self._event_shape

    @property
    def mean(self) -> Any:
        return self._compute("mean")

    @property
    def mode(self) -> Any:
        return self._compute("mode")

    @property
    def variance(self) -> Any:
        return self._compute("variance")

    @property
    def stddev(self) -> Any:
        return self.variance.sqrt()

    def sample(self, sample_shape: Sizes = ()) -> Any:
        """Draws, in the shape `sample_shape + batch_shape + event_shape`."""
        with GradMode(False):
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Sizes = ()) -> Any:
        """Draws through which a gradient reaches the parameters."""
        if not self.has_rsample:
            raise self._lacks("rsample")
        return self._compute("rsample", tuple(sample_shape))

    def log_prob(self, value: Any) -> Any:
        if self._validate_args:
            self._validate_sample(value)
        return self._compute("log_prob", value)

    def cdf(self, value: Any) -> Any:
        if self._validate_args:
            self._validate_sample(value)
        return self._compute("cdf", value)

    def icdf(self, value: Any) -> Any:
        return self._compute("icdf", value)

    def entropy(self) -> Any:
        return self._compute("entropy")

    def perplexity(self) -> Any:
        return self.entropy().exp()

    def __repr__(self) -> str:
        held = {name: vars(self)[name] for name in self.arg_constraints if name in vars(self)}
        shown = (f"{name}: {x if x.numel() == 1 else x.shape}" for name, x in held.items())
        return f"{type(self).__name__}({', '.join(shown)})"


def broadcast_all(*values: Any) -> tuple[Any, ...]:
    """Tensors of one shape. Numbers take the dtype and the device of the first tensor."""
    for value in values:
        if not isinstance(value, (Tensor, Real)):
            raise ValueError(
                f"a parameter must be a number or a tensor, got {type(value).__name__}"
            )
    first: Any = next((x for x in values if isinstance(x, Tensor)), None)
    if first is None or not first.is_floating_point():
        first = FUNCTIONS["zeros"]((), device=None if first is None else first.device)
    tensors = [x if isinstance(x, Tensor) else first.new_tensor(float(x)) for x in values]
    is_alike = len({x.shape for x in tensors}) == 1
    return tuple(tensors) if is_alike else FUNCTIONS["broadcast_tensors"](*tensors)


class Computed(Distribution):
    """One whose parameters go to a class of `sampan.distribution`.

    That is made anew for each result, so that it follows parameters which an optimizer changes.
    """

    #: It takes the parameters in the order of `arg_constraints`.
    _maths: ClassVar[Callable[..., Any]]

    def _adopt(self, validate_args: bool | None, **parameters: Any) -> None:
        """For distributions of single numbers."""
        tensors = broadcast_all(*parameters.values())
        vars(self).update(zip(parameters, tensors, strict=True))
        Distribution.__init__(self, tensors[0].shape, (), validate_args)

    def _parameters(self) -> list[Any]:
        return [getattr(self, name) for name in self.arg_constraints]

    def _widened(self, *values: Any) -> list[Any]:
        """The parameters in the dtype of the result, since Paddle casts all else to theirs."""
        parameters = self._parameters()
        floats = [
            x for x in (*parameters, *values) if isinstance(x, Tensor) and x.dtype.is_floating_point
        ]
        deciding = [x for x in floats if x.ndim] or floats
        if len({x.dtype for x in floats}) < 2:
            return parameters
        dtype = max((x.dtype for x in deciding), key=lambda dtype: dtype.itemsize)
        return [METHODS["to"](x, dtype) if isinstance(x, Tensor) else x for x in parameters]

    def _compute(self, name: str, *args: Any) -> Any:
        def body(parameters: list[Any], *inner: Any) -> Any:
            member = getattr(self._maths(*parameters), name)
            return member(*inner) if callable(member) else member

        if not hasattr(self._maths, name):
            raise self._lacks(name)
        return lift(body)(self._widened(*args), *args)

    def sample(self, sample_shape: Sizes = ()) -> Any:
        with GradMode(False):
            return self._compute("rsample" if self.has_rsample else "sample", tuple(sample_shape))

    def expand(self, batch_shape: Sizes) -> Any:
        """The same distribution, with its parameters broadcast to `batch_shape`."""
        other = copy.copy(self)
        other._batch_shape = Size(batch_shape)
        for name in self.arg_constraints.keys() & vars(self).keys():
            x = vars(self)[name]
            own = x.shape[x.ndim - self.arg_constraints[name].event_dim :]
            setattr(other, name, x.expand(other.batch_shape + own))
        return other
