"""The distributions that shift and stretch a standard one."""

import math

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import TINY, Distribution, Numbers, Sizes

__all__ = ["Cauchy", "Gumbel", "Laplace", "LogNormal", "Normal", "Uniform"]

_EULER = 0.5772156649015329


class _Shifted(Distribution):
    """That of loc + scale * z. A subclass describes the standard variable z."""

    _standard_mean = 0.0
    _standard_variance: float
    _standard_entropy: float

    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        raise NotImplementedError

    def _log_density(self, z: Tensor) -> Tensor:
        raise NotImplementedError

    def _below(self, z: Tensor) -> Tensor:
        raise NotImplementedError

    def __init__(self, loc: Numbers, scale: Numbers, name: str | None = None) -> None:
        self.loc, self.scale = self._adopt(loc, scale)
        self.name = name or type(self).__name__

    def _standardised(self, value: Numbers) -> Tensor:
        return (self._cast(value) - self.loc) / self.scale

    @property
    def mean(self) -> Tensor:
        return self.loc + self._standard_mean * self.scale if self._standard_mean else self.loc

    @property
    def variance(self) -> Tensor:
        return self._standard_variance * self.scale**2

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return self.loc + self.scale * self._draw(self._extend_shape(shape))

    def log_prob(self, value: Numbers) -> Tensor:
        return self._log_density(self._standardised(value)) - ops.log(self.scale)

    def cdf(self, value: Numbers) -> Tensor:
        return self._below(self._standardised(value))

    def entropy(self) -> Tensor:
        return self._standard_entropy + ops.log(self.scale)


class Normal(_Shifted):
    """The bell curve with the mean `loc` and the standard deviation `scale`."""

    _standard_variance = 1.0
    _standard_entropy = (1 + math.log(math.tau)) / 2

    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        return ops.randn(shape, self.dtype)

    def _log_density(self, z: Tensor) -> Tensor:
        return -0.5 * (z * z + math.log(math.tau))

    def _below(self, z: Tensor) -> Tensor:
        return 0.5 + 0.5 * ops.erf(z / math.sqrt(2))

    def sample(self, shape: Sizes = (), seed: int = 0) -> Tensor:
        """Draws that keep their gradient, as in Paddle. A `seed` leaves the generator as it was."""
        if seed == 0:
            return self.rsample(shape)
        state = ops.get_rng_state()
        try:
            ops.seed(seed)
            return self.rsample(shape)
        finally:
            ops.set_rng_state(state)

    probs = Distribution.prob


class Laplace(_Shifted):
    """Two exponential tails that meet at `loc`."""

    _standard_variance = 2.0
    _standard_entropy = 1 + math.log(2)

    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        bound = 1 - 2.0**-24
        return self._quantile(ops.uniform(shape, self.dtype, -bound, bound))

    @staticmethod
    def _quantile(centred: Tensor) -> Tensor:
        return -ops.sign(centred) * ops.log1p(-abs(centred))

    def _log_density(self, z: Tensor) -> Tensor:
        return -abs(z) - math.log(2)

    def _below(self, z: Tensor) -> Tensor:
        return 0.5 - 0.5 * ops.sign(z) * ops.expm1(-abs(z))

    def icdf(self, value: Numbers) -> Tensor:
        return self.loc + self.scale * self._quantile(2 * self._cast(value) - 1)


class Cauchy(_Shifted):
    """A peak at `loc`, with tails so heavy that there is neither mean nor variance."""

    _standard_entropy = math.log(4 * math.pi)

    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        return ops.tan(math.pi * (ops.rand(shape, self.dtype) - 0.5))

    def _log_density(self, z: Tensor) -> Tensor:
        return -ops.log1p(z * z) - math.log(math.pi)

    def _below(self, z: Tensor) -> Tensor:
        return 0.5 + ops.atan(z) / math.pi

    @property
    def mean(self) -> Tensor:
        raise ValueError("Cauchy has no mean")

    @property
    def variance(self) -> Tensor:
        raise ValueError("Cauchy has no variance")


class Gumbel(_Shifted):
    """The distribution of the largest of many draws."""

    _standard_mean = _EULER
    _standard_variance = math.pi**2 / 6
    _standard_entropy = 1 + _EULER

    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        return -ops.log(-ops.log(ops.rand(shape, self.dtype) * (1 - 2.0**-23) + TINY))

    def _log_density(self, z: Tensor) -> Tensor:
        return -z - ops.exp(-z)

    def _below(self, z: Tensor) -> Tensor:
        return ops.exp(-ops.exp(-z))


class LogNormal(Distribution):
    """That of the exponential of a draw from `Normal(loc, scale)`."""

    def __init__(self, loc: Numbers, scale: Numbers) -> None:
        self.loc, self.scale = self._adopt(loc, scale)
        self._base = Normal(loc, scale)

    @property
    def mean(self) -> Tensor:
        return ops.exp(self.loc + self.scale**2 / 2)

    @property
    def variance(self) -> Tensor:
        return ops.expm1(self.scale**2) * self.mean**2

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return ops.exp(self._base.rsample(shape))

    def log_prob(self, value: Numbers) -> Tensor:
        exponent = ops.log(self._cast(value))
        return self._base.log_prob(exponent) - exponent

    def entropy(self) -> Tensor:
        return self._base.entropy() + self.loc

    probs = Distribution.prob


class Uniform(Distribution):
    """Even over the numbers strictly between `low` and `high`."""

    def __init__(self, low: Numbers, high: Numbers, name: str | None = None) -> None:
        self.low, self.high = self._adopt(low, high)
        self.name = name or "Uniform"

    @property
    def mean(self) -> Tensor:
        return (self.low + self.high) / 2

    @property
    def variance(self) -> Tensor:
        return (self.high - self.low) ** 2 / 12

    def sample(self, shape: Sizes = (), seed: int = 0) -> Tensor:
        """Draws that keep their gradient, as in Paddle. A `seed` leaves the generator as it was."""
        units = ops.uniform(self._extend_shape(shape), self.dtype, 0, 1, seed)
        return units * (self.high - self.low) + self.low

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return self.sample(shape)

    def log_prob(self, value: Numbers) -> Tensor:
        x = self._cast(value)
        return ops.where((self.low < x) & (x < self.high), -self.entropy(), -math.inf)

    def entropy(self) -> Tensor:
        return ops.log(self.high - self.low)

    probs = Distribution.prob
