"""The distributions of real numbers and of vectors of them."""

from typing import Any, ClassVar

from sampan.distribution import _pytorch_continuous as maths
from sampan.torch._lifting import FUNCTIONS, lift
from sampan.torch.distributions import constraints
from sampan.torch.distributions._base import Computed
from sampan.torch.distributions.constraints import Constraint, nonnegative, positive, real

__all__ = [
    *("Beta", "Cauchy", "Chi2", "Dirichlet", "Exponential", "Gamma", "Gumbel", "HalfNormal"),
    *("Laplace", "LogNormal", "MultivariateNormal", "Normal", "StudentT", "Uniform"),
]

Table = dict[str, Constraint]


class _Continuous(Computed):
    has_rsample = True
    support: Any = real


class _Scaled(_Continuous):
    arg_constraints: ClassVar[Table] = {"loc": real, "scale": positive}
    loc: Any
    scale: Any

    def __init__(self, loc: Any, scale: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, loc=loc, scale=scale)


class _Peaked(_Scaled):
    mode = property(lambda self: self.loc)


class Normal(_Peaked):
    """The bell curve with the mean `loc` and the standard deviation `scale`."""

    _maths = maths.Normal
    mean = property(lambda self: self.loc)
    stddev = property(lambda self: self.scale)


class Laplace(_Peaked):
    """Two exponential tails that meet at `loc`."""

    _maths = maths.Laplace


class Cauchy(_Peaked):
    """A peak at `loc`, with tails so heavy that the mean is NaN."""

    _maths = maths.Cauchy


class Gumbel(_Peaked):
    """The distribution of the largest of many draws."""

    _maths = maths.Gumbel


class LogNormal(_Scaled):
    """That of the exponential of a draw from `Normal(loc, scale)`."""

    _maths, support = maths.LogNormal, positive


class HalfNormal(_Continuous):
    """That of the magnitude of a draw from `Normal(0, scale)`."""

    _maths, support = maths.HalfNormal, nonnegative
    arg_constraints: ClassVar[Table] = {"scale": positive}

    def __init__(self, scale: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, scale=scale)


class Uniform(_Continuous):
    """Even over the numbers from `low` up to `high`."""

    _maths = maths.Uniform
    arg_constraints: ClassVar[Table] = {"low": real, "high": real}
    support = property(lambda self: constraints.interval(self.low, self.high))
    low: Any
    high: Any

    def __init__(self, low: Any, high: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, low=low, high=high)
        if self._validate_args and not (self.low < self.high).all():
            raise ValueError(f"Uniform: low must be less than high, got {low} and {high}")


class Exponential(_Continuous):
    """The wait for one event that comes at `rate`."""

    _maths, support = maths.Exponential, nonnegative
    arg_constraints: ClassVar[Table] = {"rate": positive}

    def __init__(self, rate: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, rate=rate)


class Gamma(_Continuous):
    """The wait for `concentration` events that come at `rate`."""

    _maths, support = maths.Gamma, nonnegative
    arg_constraints: ClassVar[Table] = {"concentration": positive, "rate": positive}

    def __init__(self, concentration: Any, rate: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, concentration=concentration, rate=rate)


class Chi2(_Continuous):
    """That of the sum of the squares of `df` standard normal draws."""

    _maths, support = maths.Chi2, nonnegative
    arg_constraints: ClassVar[Table] = {"df": positive}

    def __init__(self, df: Any, validate_args: bool | None = None) -> None:
        self._adopt(validate_args, df=df)


class Beta(_Continuous):
    """Over one probability, which `concentration1` draws to 1 and `concentration0` to 0."""

    _maths, support = maths.Beta, constraints.unit_interval
    arg_constraints: ClassVar[Table] = {"concentration1": positive, "concentration0": positive}

    def __init__(
        self, concentration1: Any, concentration0: Any, validate_args: bool | None = None
    ) -> None:
        self._adopt(validate_args, concentration1=concentration1, concentration0=concentration0)


class StudentT(_Continuous):
    """That of loc + scale * t, where t has `df` degrees of freedom."""

    _maths, mode = maths.StudentT, property(lambda self: self.loc)
    arg_constraints: ClassVar[Table] = {"df": positive, "loc": real, "scale": positive}

    def __init__(
        self, df: Any, loc: Any = 0.0, scale: Any = 1.0, validate_args: bool | None = None
    ) -> None:
        self._adopt(validate_args, df=df, loc=loc, scale=scale)


class Dirichlet(_Continuous):
    """Over vectors of probabilities, which lie along the last axis as `concentration` does."""

    _maths, support = maths.Dirichlet, constraints.simplex
    arg_constraints: ClassVar[Table] = {"concentration": constraints.independent(positive, 1)}

    def __init__(self, concentration: Any, validate_args: bool | None = None) -> None:
        if not getattr(concentration, "ndim", 0):
            raise ValueError("Dirichlet: concentration must be a tensor with an axis of classes")
        self.concentration, shape = concentration, concentration.shape
        super().__init__(shape[:-1], shape[-1:], validate_args)


class MultivariateNormal(_Continuous):
    """Normal vectors around `loc`, whose covariance is given in exactly one of three forms."""

    _maths, support = maths.MultivariateNormal, constraints.real_vector
    mean = mode = property(lambda self: self.loc)
    arg_constraints: ClassVar[Table] = {
        "loc": constraints.real_vector,
        "covariance_matrix": constraints.symmetric,
        "precision_matrix": constraints.symmetric,
        "scale_tril": constraints.lower_cholesky,
    }
    _forms: ClassVar[dict[str, str]] = {
        "covariance_matrix": "covariance",
        "precision_matrix": "precision",
        "scale_tril": "_factor",
    }

    def __init__(
        self,
        loc: Any,
        covariance_matrix: Any = None,
        precision_matrix: Any = None,
        scale_tril: Any = None,
        validate_args: bool | None = None,
    ) -> None:
        forms = zip(self._forms, (covariance_matrix, precision_matrix, scale_tril), strict=True)
        given = {name: x for name, x in forms if x is not None}
        if len(given) != 1:
            raise ValueError(f"MultivariateNormal: give exactly one of {', '.join(self._forms)}")
        ((name, matrix),) = given.items()
        if loc.ndim < 1 or matrix.shape[-2:] != loc.shape[-1:] * 2:
            raise ValueError(
                f"MultivariateNormal: loc must hold vectors, and {name} square matrices of their "
                f"size, got {loc.shape} and {matrix.shape}"
            )
        batch = FUNCTIONS["broadcast_shapes"](loc.shape[:-1], matrix.shape[:-2])
        self.loc = loc.expand(*batch, -1)
        setattr(self, name, matrix.expand(*batch, -1, -1))
        super().__init__(batch, loc.shape[-1:], validate_args)
        try:
            lift(lambda parameters: self._maths(*parameters))(self._parameters())
        except RuntimeError as error:
            raise ValueError(f"MultivariateNormal: {name} must be positive definite") from error

    def _parameters(self) -> list[Any]:
        return [vars(self).get(name) for name in self.arg_constraints]

    def __getattr__(self, name: str) -> Any:
        """The forms that were not given."""
        if name not in self._forms:
            raise AttributeError(f"MultivariateNormal has no {name}")
        return lift(lambda given: getattr(self._maths(*given), self._forms[name]))(
            self._parameters()
        )
