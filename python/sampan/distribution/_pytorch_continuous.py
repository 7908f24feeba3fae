"""The continuous distributions where PyTorch's differ from Paddle's, for `torch.distributions`.

They take their random numbers in PyTorch's order, and have its further methods.
"""

import math

from sampan import distribution as base
from sampan._functions.limits import finfo
from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import Numbers, Sizes
from sampan.distribution._multivariate import solve_lower


def _need_constant(owner: object, name: str, parameter: Tensor) -> None:
    if ops.is_grad_enabled() and not parameter.stop_gradient:
        raise NotImplementedError(
            f"{type(owner).__name__}: rsample gives no gradient to {name}; detach it, or use sample"
        )


class Normal(base.Normal):
    def icdf(self, value: Numbers) -> Tensor:
        return self.loc + self.scale * math.sqrt(2) * ops.erfinv(2 * self._cast(value) - 1)


class LogNormal(base.LogNormal):
    @property
    def mode(self) -> Tensor:
        return ops.exp(self.loc - self.scale**2)

    def cdf(self, value: Numbers) -> Tensor:
        return self._base.cdf(ops.log(self._cast(value)))

    def icdf(self, value: Numbers) -> Tensor:
        return ops.exp(Normal(self.loc, self.scale).icdf(value))


class HalfNormal(base.Distribution):
    def __init__(self, scale: Tensor) -> None:
        (self.scale,) = self._adopt(scale)
        self._whole = Normal(0, self.scale)

    @property
    def mean(self) -> Tensor:
        return self.scale * math.sqrt(2 / math.pi)

    @property
    def variance(self) -> Tensor:
        return self.scale**2 * (1 - 2 / math.pi)

    def rsample(self, shape: Sizes = ()) -> Tensor:
        return abs(self._whole.rsample(shape))

    def log_prob(self, value: Tensor) -> Tensor:
        return ops.where(value >= 0, self._whole.log_prob(value) + math.log(2), -math.inf)

    def cdf(self, value: Tensor) -> Tensor:
        return 2 * self._whole.cdf(value) - 1

    def icdf(self, value: Tensor) -> Tensor:
        return self._whole.icdf((value + 1) / 2)

    def entropy(self) -> Tensor:
        return self._whole.entropy() - math.log(2)


class Laplace(base.Laplace):
    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        return self._quantile(ops.uniform(shape, self.dtype, finfo(self.dtype).eps - 1, 1))


class Cauchy(base.Cauchy):
    @property
    def mean(self) -> Tensor:
        return ops.full_like(self.loc, math.nan)

    @property
    def variance(self) -> Tensor:
        return ops.full_like(self.loc, math.inf)

    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        return self._cast(ops.tan(math.pi * (ops.rand(shape, "float64") - 0.5)))

    def icdf(self, value: Numbers) -> Tensor:
        return self.loc + self.scale * ops.tan(math.pi * (self._cast(value) - 0.5))


class Gumbel(base.Gumbel):
    def _draw(self, shape: tuple[int, ...]) -> Tensor:
        limits = finfo(self.dtype)
        return -ops.log(-ops.log(ops.rand(shape, self.dtype) * (1 - limits.eps) + limits.tiny))

    def icdf(self, value: Numbers) -> Tensor:
        return self.loc - self.scale * ops.log(-ops.log(self._cast(value)))


class Uniform(base.Uniform):
    """It includes `low`."""

    def log_prob(self, value: Numbers) -> Tensor:
        x = self._cast(value)
        return ops.where((self.low <= x) & (x < self.high), 0 - self.entropy(), -math.inf)

    def cdf(self, value: Numbers) -> Tensor:
        return ops.clip((self._cast(value) - self.low) / (self.high - self.low), 0, 1)

    def icdf(self, value: Numbers) -> Tensor:
        return self._cast(value) * (self.high - self.low) + self.low


class Exponential(base.Exponential):
    def rsample(self, shape: Sizes = ()) -> Tensor:
        return ops.exponential_(ops.zeros(self._extend_shape(shape), self.dtype)) / self.rate


class Gamma(base.Gamma):
    @property
    def mode(self) -> Tensor:
        return ops.clip((self.concentration - 1) / self.rate, 0)

    def rsample(self, shape: Sizes = ()) -> Tensor:
        _need_constant(self, "concentration", self.concentration)
        return ops.clip(super().rsample(shape), finfo(self.dtype).tiny)

    def cdf(self, value: Numbers) -> Tensor:
        return ops.gammainc(self.concentration, self.rate * self._cast(value))


class Chi2(Gamma):
    def __init__(self, df: Tensor) -> None:
        super().__init__(df / 2, 0.5)


class Dirichlet(base.Dirichlet):
    def rsample(self, shape: Sizes = ()) -> Tensor:
        _need_constant(self, "concentration", self.concentration)
        # In float64, since every gamma draw of a small concentration may be 0 in float32.
        wide = base.Dirichlet(ops.astype(self.concentration, "float64"))
        limits = finfo(self.dtype)
        return ops.clip(self._cast(wide.sample(shape)), limits.tiny, 1 - limits.eps / 2)


class Beta(base.Beta):
    def rsample(self, shape: Sizes = ()) -> Tensor:
        _need_constant(self, "concentration1 and concentration0", self._pair.concentration)
        return Dirichlet(self._pair.concentration).rsample(shape)[..., 0]


class StudentT(base.StudentT):
    def rsample(self, shape: Sizes = ()) -> Tensor:
        _need_constant(self, "df", self.df)
        return self.sample(shape)


class MultivariateNormal(base.MultivariateNormal):
    @property
    def covariance(self) -> Tensor:
        return ops.matmul(self._factor, ops.matrix_transpose(self._factor))

    @property
    def precision(self) -> Tensor:
        inverse = solve_lower(self._factor, ops.eye(self.event_shape[0], dtype=self.dtype))
        return ops.matmul(ops.matrix_transpose(inverse), inverse)

    def rsample(self, shape: Sizes = ()) -> Tensor:
        noise = ops.randn(self._extend_shape(shape), self.dtype)
        return self.loc + self._apply_factor(ops.matmul, noise)
