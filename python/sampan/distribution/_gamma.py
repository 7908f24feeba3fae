"""The gamma distribution, its special cases, and those made of its ratios."""

import math

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import TINY, Distribution, Numbers, Sizes, log_times
from sampan.distribution._family import ExponentialFamily

__all__ = ["Beta", "Chi2", "Dirichlet", "Exponential", "Gamma", "StudentT"]


def log_beta(concentration: Tensor) -> Tensor:
    """The logarithm of the beta function of the numbers along the last axis."""
    return ops.sum(ops.lgamma(concentration), -1) - ops.lgamma(ops.sum(concentration, -1))


class Gamma(ExponentialFamily):
    """The wait for `concentration` events that come at `rate`."""

    def __init__(self, concentration: Numbers, rate: Numbers) -> None:
        self.concentration, self.rate = self._adopt(concentration, rate)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.rate

    @property
    def variance(self) -> Tensor:
        return self.mean / self.rate

    def rsample(self, shape: Sizes = ()) -> Tensor:
        """Draws through which a gradient reaches `rate`. As in Paddle, none reaches the other."""
        counts = self.concentration + ops.zeros(self._extend_shape(shape), self.dtype)
        return ops.standard_gamma(counts) / self.rate

    def log_prob(self, value: Numbers) -> Tensor:
        k, x = self.concentration, self._cast(value)
        return k * ops.log(self.rate) + log_times(k - 1, x) - self.rate * x - ops.lgamma(k)

    def entropy(self) -> Tensor:
        k = self.concentration
        return k - ops.log(self.rate) + ops.lgamma(k) + (1 - k) * ops.digamma(k)


class Chi2(Gamma):
    """That of the sum of the squares of `df` standard normal draws."""

    def __init__(self, df: Numbers) -> None:
        (self.df,) = self._adopt(df)
        if not ops.all(self.df > 0):
            raise ValueError("Chi2: df must be positive")
        self.concentration, self.rate = self.df / 2, ops.full_like(self.df, 0.5)


class Exponential(Gamma):
    """The wait for one event that comes at `rate`."""

    def __init__(self, rate: Numbers) -> None:
        super().__init__(1, rate)

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return -ops.log(ops.uniform(self._extend_shape(shape), self.dtype, TINY, 1)) / self.rate

    def cdf(self, value: Numbers) -> Tensor:
        return -ops.expm1(-self.rate * self._cast(value))

    def icdf(self, value: Numbers) -> Tensor:
        return -ops.log1p(-self._cast(value)) / self.rate


class Dirichlet(ExponentialFamily):
    """Over vectors of probabilities, which lie along the last axis as `concentration` does."""

    def __init__(self, concentration: Numbers) -> None:
        (self.concentration,) = self._adopt(concentration, event_rank=1)

    @property
    def _total(self) -> Tensor:
        return ops.sum(self.concentration, -1, keepdim=True)

    @property
    def _mean_log(self) -> Tensor:
        return ops.digamma(self.concentration) - ops.digamma(self._total)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self._total

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self._total + 1)

    def sample(self, shape: Sizes = ()) -> Tensor:
        waits = ops.standard_gamma(ops.expand(self.concentration, self._extend_shape(shape)))
        return waits / ops.sum(waits, -1, keepdim=True)

    def log_prob(self, value: Numbers) -> Tensor:
        terms = log_times(self.concentration - 1, self._cast(value))
        return ops.sum(terms, -1) - log_beta(self.concentration)

    def entropy(self) -> Tensor:
        return log_beta(self.concentration) - ops.sum((self.concentration - 1) * self._mean_log, -1)


class Beta(ExponentialFamily):
    """Over one probability: the first of a `Dirichlet` pair."""

    def __init__(self, alpha: Numbers, beta: Numbers) -> None:
        self.alpha, self.beta = self._adopt(alpha, beta)
        self._pair = Dirichlet(ops.stack([self.alpha, self.beta], -1))

    @property
    def mean(self) -> Tensor:
        return self.alpha / (self.alpha + self.beta)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self.alpha + self.beta + 1)

    def sample(self, shape: Sizes = ()) -> Tensor:
        # Paddle drops a last axis of size 1.
        return ops.squeeze(self._pair.sample(shape)[..., 0], -1)

    def log_prob(self, value: Numbers) -> Tensor:
        x = self._cast(value)
        return self._pair.log_prob(ops.stack([x, 1 - x], -1))

    def entropy(self) -> Tensor:
        return self._pair.entropy()


class StudentT(Distribution):
    """That of loc + scale * t, where t has `df` degrees of freedom."""

    def __init__(self, df: Numbers, loc: Numbers, scale: Numbers, name: str | None = None) -> None:
        self.df, self.loc, self.scale = self._adopt(df, loc, scale)
        if not ops.all(self.df > 0):
            raise ValueError("StudentT: df must be positive")
        if not ops.all(self.scale >= 0):
            raise ValueError("StudentT: scale must not be negative")
        self.name = name or "StudentT"

    @property
    def _half_df(self) -> Tensor:
        """In float64, since the gamma functions of it are large and nearly cancel."""
        return ops.astype(self.df, "float64") / 2

    @property
    def _log_normalizer(self) -> Tensor:
        k = self._half_df
        standard = ops.lgamma(k) - ops.lgamma(k + 0.5) + ops.log(math.tau * k) / 2
        return self._cast(standard) + ops.log(self.scale)

    @property
    def mean(self) -> Tensor:
        return ops.where(self.df > 1, self.loc, math.nan)

    @property
    def variance(self) -> Tensor:
        finite = self.scale**2 * self.df / ops.where(self.df > 2, self.df - 2, 1)
        return ops.where(self.df > 1, ops.where(self.df > 2, finite, math.inf), math.nan)

    def sample(self, shape: Sizes = ()) -> Tensor:
        """Draws that keep their gradient to `loc` and `scale`, as in Paddle."""
        extended, k = self._extend_shape(shape), ops.detach(self.df) / 2
        # Paddle draws these in the default dtype.
        normal = self._cast(ops.randn(extended))
        waits = ops.standard_gamma(k + ops.zeros(extended, self.dtype))
        return self.loc + self.scale * normal * ops.rsqrt(waits / k)

    def log_prob(self, value: Numbers) -> Tensor:
        t = (self._cast(value) - self.loc) / self.scale
        return -(self.df + 1) / 2 * ops.log1p(t * t / self.df) - self._log_normalizer

    def entropy(self) -> Tensor:
        k = self._half_df
        tails = (k + 0.5) * (ops.digamma(k + 0.5) - ops.digamma(k))
        return self._cast(tails) + self._log_normalizer
