"""The rules of `kl_divergence` for each pair of classes."""

import math

from sampan._generated import ops
from sampan._tensor import Tensor
from sampan.distribution._base import log_times, no_rule, register_kl
from sampan.distribution._continuous_bernoulli import ContinuousBernoulli
from sampan.distribution._discrete import Bernoulli, Binomial, Categorical, Geometric, Poisson
from sampan.distribution._family import ExponentialFamily, tangent
from sampan.distribution._gamma import Beta, Dirichlet, Gamma, log_beta
from sampan.distribution._location import Cauchy, Laplace, LogNormal, Normal, Uniform
from sampan.distribution._multivariate import MultivariateNormal, solve_lower


def _relative(p: Tensor, q: Tensor) -> Tensor:
    return log_times(p, p) - log_times(p, q)


@register_kl(Normal, Normal)
@register_kl(LogNormal, LogNormal)
def _normal(p: Normal, q: Normal) -> Tensor:
    ratio, gap = p.scale / q.scale, (p.loc - q.loc) / q.scale
    return (ratio**2 + gap**2 - 1) / 2 - ops.log(ratio)


@register_kl(Laplace, Laplace)
def _laplace(p: Laplace, q: Laplace) -> Tensor:
    gap = abs(p.loc - q.loc)
    return (p.scale * ops.exp(-gap / p.scale) + gap) / q.scale + ops.log(q.scale / p.scale) - 1


@register_kl(Cauchy, Cauchy)
def _cauchy(p: Cauchy, q: Cauchy) -> Tensor:
    return ops.log(((p.scale + q.scale) ** 2 + (p.loc - q.loc) ** 2) / (4 * p.scale * q.scale))


@register_kl(Uniform, Uniform)
def _uniform(p: Uniform, q: Uniform) -> Tensor:
    return ops.where((q.low <= p.low) & (p.high <= q.high), q.entropy() - p.entropy(), math.inf)


@register_kl(Gamma, Gamma)
def _gamma(p: Gamma, q: Gamma) -> Tensor:
    a, b = p.concentration, q.concentration
    shapes = (a - b) * ops.digamma(a) - ops.lgamma(a) + ops.lgamma(b)
    return shapes + b * ops.log(p.rate / q.rate) + (q.rate - p.rate) * p.mean


@register_kl(Dirichlet, Dirichlet)
def _dirichlet(p: Dirichlet, q: Dirichlet) -> Tensor:
    a, b = p.concentration, q.concentration
    return log_beta(b) - log_beta(a) + ops.sum((a - b) * p._mean_log, -1)


@register_kl(Beta, Beta)
def _beta(p: Beta, q: Beta) -> Tensor:
    return _dirichlet(p._pair, q._pair)


@register_kl(Bernoulli, Bernoulli)
def _bernoulli(p: Bernoulli | Binomial, q: Bernoulli | Binomial) -> Tensor:
    return _relative(p.probs, q.probs) + _relative(1 - p.probs, 1 - q.probs)


@register_kl(Binomial, Binomial)
def _binomial(p: Binomial, q: Binomial) -> Tensor:
    if not ops.all(p.total_count == q.total_count):
        raise NotImplementedError("kl_divergence: the two must have the same total_count")
    return p.total_count * _bernoulli(p, q)


@register_kl(Poisson, Poisson)
def _poisson(p: Poisson, q: Poisson) -> Tensor:
    return _relative(p.rate, q.rate) - p.rate + q.rate


@register_kl(Categorical, Categorical)
def _categorical(p: Categorical, q: Categorical) -> Tensor:
    log_p, log_q = ops.log_softmax(p.logits), ops.log_softmax(q.logits)
    gaps = ops.where(log_p == -math.inf, 0, log_p - log_q)
    return ops.sum(ops.exp(log_p) * gaps, -1, keepdim=True)


@register_kl(Geometric, Geometric)
def _geometric(p: Geometric, q: Geometric) -> Tensor:
    return -p.entropy() - q._log_mass(p.mean)


@register_kl(ContinuousBernoulli, ContinuousBernoulli)
def _continuous_bernoulli(p: ContinuousBernoulli, q: ContinuousBernoulli) -> Tensor:
    mean = p._wide_mean
    return p._cast(p._log_density(mean) - q._log_density(mean))


@register_kl(MultivariateNormal, MultivariateNormal)
def _multivariate_normal(p: MultivariateNormal, q: MultivariateNormal) -> Tensor:
    (size,), (other,) = p.event_shape, q.event_shape
    if size != other:
        raise ValueError(f"kl_divergence: the vectors must have one size, got {size} and {other}")
    trace = ops.sum(solve_lower(q._factor, q._cast(p._factor)) ** 2, [-2, -1])
    distance = q._squared_distance(q._cast(p.loc))
    return (trace + distance - size) / 2 + q._half_log_det - p._half_log_det


@register_kl(ExponentialFamily, ExponentialFamily)
def _bregman(p: ExponentialFamily, q: ExponentialFamily) -> Tensor:
    if type(p) is not type(q):
        raise no_rule(p, q)
    start, end = p._natural_parameters, q._natural_parameters
    steps = [b - a for a, b in zip(start, end, strict=True)]
    return q._log_normalizer(*end) - tangent(p._log_normalizer, start, steps)
