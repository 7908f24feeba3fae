"""The continuous Bernoulli distribution."""

import math
from collections.abc import Callable, Sequence

from sampan._functions.limits import finfo
from sampan._generated import ops
from sampan._tensor import Tensor, to_tensor
from sampan.distribution._base import Distribution, Numbers, Sizes

__all__ = ["ContinuousBernoulli"]

Formula = Callable[[Tensor], Tensor]


class ContinuousBernoulli(Distribution):
    """Over [0, 1], with a density proportional to probs ** x * (1 - probs) ** (1 - x).

    The closed forms are 0 / 0 where `probs` is 1/2, so between `lims` the moments and the
    normalizer are Taylor series. They cancel badly well beyond that, so all are taken in float64.
    """

    def __init__(self, probs: Numbers, lims: Sequence[float] = (0.499, 0.501)) -> None:
        if len(lims) != 2 or not lims[0] < 0.5 < lims[1]:
            raise ValueError(f"ContinuousBernoulli: lims must be a pair around 0.5, got {lims}")
        # Paddle makes a vector of a number here.
        (given,) = self._adopt([probs] if isinstance(probs, (int, float)) else probs)
        margin = finfo(self.dtype).eps
        self.probs, self.lims = ops.clip(given, margin, 1 - margin), to_tensor(lims, self.dtype)

    def _wide(self, value: Numbers) -> Tensor:
        return ops.astype(self._cast(value), "float64")

    @property
    def _logits(self) -> Tensor:
        return ops.logit(self._wide(self.probs))

    def _piecewise(self, is_near: Tensor, series: Formula, closed: Formula) -> Tensor:
        """A function of the logits. The closed form never sees 0, lest its gradient be NaN."""
        t = self._logits
        return ops.where(is_near, series(t), closed(ops.where(is_near, 1, t)))

    @property
    def _is_within_lims(self) -> Tensor:
        return (self.lims[0] < self.probs) & (self.probs <= self.lims[1])

    @property
    def _wide_mean(self) -> Tensor:
        return self._piecewise(
            self._is_within_lims,
            lambda t: 1 / 2 + t / 12 - t**3 / 720 + t**5 / 30240,
            lambda t: -1 / ops.expm1(-t) - 1 / t,
        )

    def _log_density(self, x: Tensor) -> Tensor:
        log_normalizer = self._piecewise(
            self._is_within_lims,
            lambda t: t / 2 + t**2 / 24 - t**4 / 2880 + t**6 / 181440,
            lambda t: ops.log(ops.expm1(t) / t),
        )
        return self._logits * x - log_normalizer

    @property
    def mean(self) -> Tensor:
        return self._cast(self._wide_mean)

    @property
    def variance(self) -> Tensor:
        variance = self._piecewise(
            self._is_within_lims,
            lambda t: 1 / 12 - t**2 / 240 + t**4 / 6048,
            lambda t: t**-2 - (2 * ops.sinh(t / 2)) ** -2,
        )
        return self._cast(variance)

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return self.icdf(ops.uniform(self._extend_shape(shape), self.dtype, 0, 1))

    def log_prob(self, value: Numbers) -> Tensor:
        x = self._wide(value)
        is_outside = (x < 0) | (x > 1)
        inside = self._log_density(ops.where(is_outside, 0, x))
        return self._cast(ops.where(is_outside, -math.inf, inside))

    def cdf(self, value: Numbers) -> Tensor:
        x = ops.clip(self._wide(value), 0, 1)
        below = self._piecewise(
            abs(self._logits) < 1e-7,
            lambda t: x - t * x * (1 - x) / 2,
            lambda t: ops.expm1(t * x) / ops.expm1(t),
        )
        return self._cast(below)

    def icdf(self, value: Numbers) -> Tensor:
        u = self._wide(value)
        quantile = self._piecewise(
            abs(self._logits) < 1e-7,
            lambda t: u + t * u * (1 - u) / 2,
            lambda t: ops.log1p(u * ops.expm1(t)) / t,
        )
        # Rounding may carry the last quantile past 1.
        return self._cast(ops.where((u < 0) | (u > 1), math.nan, ops.clip(quantile, max=1)))

    def entropy(self) -> Tensor:
        # The log-density is linear, so its mean is its value at the mean.
        return self._cast(-self._log_density(self._wide_mean))
