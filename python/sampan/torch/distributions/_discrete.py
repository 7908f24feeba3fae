"""The distributions of choices and counts."""

from functools import cached_property
from typing import Any, ClassVar

from sampan import distribution
from sampan._functions.grad_mode import GradMode
from sampan.distribution import _pytorch_discrete as maths
from sampan.torch._lifting import lift
from sampan.torch._tensor import Tensor
from sampan.torch.distributions import constraints
from sampan.torch.distributions._base import Computed
from sampan.torch.distributions.constraints import Constraint, nonnegative_integer, real

__all__ = [
    *("Bernoulli", "Binomial", "Categorical", "Geometric", "Multinomial", "OneHotCategorical"),
    "Poisson",
]

Table = dict[str, Constraint]


class _Chances(Computed):
    """One that is given `probs` or `logits`, and computes the other when it is first read."""

    _is_binary = True
    arg_constraints: ClassVar[Table] = {"probs": constraints.unit_interval, "logits": real}

    def _one_of(self, probs: Any, logits: Any) -> dict[str, Any]:
        if (probs is None) == (logits is None):
            raise ValueError(f"{type(self).__name__}: give either probs or logits")
        return {"probs": probs} if logits is None else {"logits": logits}

    @cached_property
    @GradMode(True)
    def probs(self) -> Any:
        return lift(maths.probs_of)(self.logits, self._is_binary)

    @cached_property
    @GradMode(True)
    def logits(self) -> Any:
        return lift(maths.logits_of)(self.probs, self._is_binary)


class Bernoulli(_Chances):
    """1 with the probability `probs`, and else 0."""

    _maths, support = maths.Bernoulli, constraints.boolean

    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._adopt(validate_args, **self._one_of(probs, logits))


class Geometric(_Chances):
    """The number of failures before the first success, which has the probability `probs`."""

    _maths, support = maths.Geometric, nonnegative_integer

    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        self._adopt(validate_args, **self._one_of(probs, logits))
        if self._validate_args and probs is not None:
            self._require("probs", self.probs, constraints.positive)


class Binomial(_Chances):
    """The number of successes in `total_count` trials, each with the probability `probs`."""

    _maths = maths.Binomial
    support = property(lambda self: constraints.integer_interval(0, self.total_count))
    arg_constraints: ClassVar[Table] = {
        "total_count": nonnegative_integer,
        **_Chances.arg_constraints,
    }

    def __init__(
        self,
        total_count: Any = 1,
        probs: Any = None,
        logits: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        self._adopt(validate_args, **self._one_of(probs, logits), total_count=total_count)


class Poisson(Computed):
    """The number of events, where `rate` are expected."""

    _maths, support = distribution.Poisson, nonnegative_integer
    arg_constraints: ClassVar[Table] = {"rate": constraints.nonnegative}

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, rate=rate)


class _Choice(_Chances):
    """Among the classes along the last axis, whose weights need not add up to 1."""

    _is_binary = False
    #: Whether a value has an element for each class.
    _has_class_axis = True
    arg_constraints: ClassVar[Table] = {
        "probs": constraints.simplex,
        "logits": constraints.real_vector,
    }

    def __init__(
        self, probs: Any = None, logits: Any = None, validate_args: bool | None = None
    ) -> None:
        ((name, weights),) = self._one_of(probs, logits).items()
        if not isinstance(weights, Tensor) or not weights.ndim:
            kind = type(self).__name__
            raise ValueError(f"{kind}: {name} must be a tensor with an axis of classes")
        setattr(self, name, lift(maths.normalised)(weights, probs is None))
        event_shape = weights.shape[-1:] if self._has_class_axis else ()
        super().__init__(weights.shape[:-1], event_shape, validate_args)


class Categorical(_Choice):
    """The number of one class."""

    _maths, _has_class_axis = maths.Categorical, False
    support = property(lambda self: constraints.integer_interval(0, self.probs.shape[-1] - 1))


class OneHotCategorical(_Choice):
    """A vector with 1 for one class, and 0 for the others."""

    _maths, support = maths.OneHotCategorical, constraints.one_hot


class Multinomial(_Choice):
    """How often each class comes up in `total_count` draws."""

    _maths = maths.Multinomial
    support = property(lambda self: constraints.multinomial(self.total_count))

    def __init__(
        self,
        total_count: int = 1,
        probs: Any = None,
        logits: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError(f"Multinomial: total_count must be an int, got {total_count}")
        self.total_count = total_count
        super().__init__(probs, logits, validate_args)

    def _parameters(self) -> list[Any]:
        return [self.total_count, *super()._parameters()]
