"""Draws after a seed, densities, moments and divergences."""

import torch
from torch import distributions as D
from torch.distributions import kl_divergence
from torch.distributions.multinomial import Multinomial


def t(*values):
    return torch.tensor(values)


def plain(x):
    return str(x.dtype)[6:], [*x.shape], x.flatten().tolist()


def fails(call):
    try:
        call()
    except Exception as error:
        print("fails with", type(error).__name__)


def each(d, names, *args):
    print(*(plain(x(*args) if callable(x := getattr(d, name)) else x) for name in names.split()))


a, b, shares = t(0.5, 2.0), t(1.5, 0.75), t([1.0, 2.0, 5.0], [4.0, 0.0, 4.0])
square = t([2.0, 0.5], [0.5, 1.0])
# Each has a partner for the divergence, and the names of its methods for a value.
SAME_DRAWS = [
    (D.Normal(a, 2), D.Normal(1, b), "cdf icdf"),
    (D.Normal(0.0, 1.0), D.Normal(a.double(), b), "cdf icdf"),
    (D.Uniform(0, a), D.Uniform(-1, b), "cdf icdf"),
    (D.Exponential(a), D.Exponential(b), "cdf icdf"),
    (D.Laplace(a, b), D.Laplace(b, a), "cdf icdf"),
    (D.Cauchy(a, b), D.Cauchy(b, a), "cdf icdf"),
    (D.Gumbel(a, b), None, "cdf icdf"),
    (D.LogNormal(a, b), D.LogNormal(b, a), "cdf icdf"),
    (D.HalfNormal(a), None, "cdf icdf"),
    (D.MultivariateNormal(a, square), D.MultivariateNormal(b, precision_matrix=square), ""),
    (D.MultivariateNormal(shares[:, :2], scale_tril=square.tril()), None, ""),
    (D.Bernoulli(t(0.3, 0.8)), D.Bernoulli(logits=b), ""),
    (D.Bernoulli(logits=t(-40.0, 0.2)), D.Bernoulli(0.5), ""),
    (D.Geometric(a / 4), D.Geometric(logits=b), ""),
    (D.Categorical(shares), D.Categorical(logits=shares), ""),
    (D.Categorical(logits=shares[1].log()), D.Categorical(shares), ""),
    (D.OneHotCategorical(shares), D.OneHotCategorical(logits=shares), ""),
    (Multinomial(10, shares[0]), None, ""),
    (Multinomial(4, logits=shares), None, ""),
    (D.Independent(D.Normal(square, 1), 1), D.Independent(D.Normal(a, b), 1), ""),
]
for d, other, methods in SAME_DRAWS:
    torch.manual_seed(1)
    x = d.sample((2,))
    print(
        type(d).__name__, d.batch_shape, d.event_shape, d.has_rsample, plain(x), plain(d.sample())
    )
    each(d, "mean variance entropy")
    each(d, "log_prob", x)
    each(d, methods, t(0.25, 0.375))
    if other is not None:
        print(plain(kl_divergence(d, other)))

OTHER_DRAWS = [
    (D.Gamma(a, b), D.Gamma(b, a), b),
    (D.Chi2(a), D.Exponential(b), b),
    (D.Beta(a, b), D.Beta(b, a), a / 4),
    (D.Dirichlet(square), D.Dirichlet(a), t(0.25, 0.75)),
    (D.StudentT(a + 6, b), None, a),
    (D.Binomial(5, a / 4), D.Binomial(5, logits=b), t(0.0, 5.0)),
    (D.Poisson(a), D.Poisson(3), t(0.0, 4.0)),
]
for d, other, x in OTHER_DRAWS:
    draws = [(torch.manual_seed(1), d.sample((4000,)))[1] for _ in range(2)]
    is_near = ((draws[0].mean(0) - d.mean).abs() < 0.1 * d.stddev).all().item()
    print(type(d).__name__, draws[0].shape, draws[0].dtype, torch.equal(*draws), is_near)
    each(d, "mean variance" if isinstance(d, D.Poisson) else "mean variance entropy")
    each(d, "log_prob", x)
    if other is not None:
        print(plain(kl_divergence(d, other)))

print(D.Normal(0, 1), D.Normal(a, 1), D.Categorical(shares), D.Bernoulli(t(0.5)))
each(D.Categorical(shares), "mode logits probs")
each(D.Bernoulli(logits=t(-1.0, 0.0, 200.0)), "mode probs")
each(D.Bernoulli(logits=t(-200.0, 200.0)), "log_prob", t(1.0, 0.0))
each(D.Categorical(logits=t(0.0, 200.0)), "log_prob", t(0, 1))
each(D.MultivariateNormal(a, square), "scale_tril precision_matrix covariance_matrix")
each(D.Uniform(0, 1), "log_prob", t(0.0, 1.0))
each(D.Uniform(0, 1, validate_args=False), "log_prob", t(-1.0))
each(D.Normal(a, 1), "log_prob", b.double())
each(D.Gamma(a, b), "cdf", b)
each(D.Beta(t(1.0), 1).expand((2, 1)), "mean")
print(D.Beta(t(1.0), 1).sample().shape, D.Categorical(shares).expand((4, 2)).sample().shape)

# A policy's gradient, and that of a draw. The distribution follows its parameter's change.
torch.manual_seed(2)
loc, scores = a.clone().requires_grad_(), shares.clone().requires_grad_()
policy, normal = D.Categorical(logits=scores), D.Normal(loc, b)
(policy.log_prob(policy.sample()) + policy.entropy()).sum().backward()
for _ in range(2):
    (normal.rsample().square().sum() - normal.log_prob(b).sum()).backward()
    loc.data -= loc.grad
print(plain(scores.grad), plain(loc.grad), normal.sample().requires_grad)

for transforms in (
    [D.TanhTransform(cache_size=1), D.AffineTransform(1, square)],
    D.ComposeTransform([D.ExpTransform(), D.PowerTransform(a)]),
    [D.SigmoidTransform(), D.SigmoidTransform().inv],
):
    d = D.TransformedDistribution(D.Normal(a, 0.25), transforms)
    print(plain(x := d.rsample()))
    print(plain(d.log_prob(x)))


class Point(D.Distribution):
    def __init__(self, at):
        self.at, self.arg_constraints = at, {"at": D.constraints.positive}
        super().__init__(at.shape)

    def rsample(self, sample_shape=()):
        return self.at.expand(self._extended_shape(sample_shape))


D.register_kl(Point, D.Normal)(lambda p, q: -q.log_prob(p.at))
print(Point(a), Point(a).sample((1,)), kl_divergence(Point(a), D.normal.Normal(0, 1)))

fails(lambda: Point(-a))
fails(lambda: D.Normal(0, -1))
fails(lambda: D.Normal(t(float("nan")), 1))
fails(lambda: D.Normal([0.0], 1))
fails(lambda: D.Normal(a, 1).log_prob(0.5))
fails(lambda: D.Normal(a, 1).log_prob(shares))
fails(lambda: D.Uniform(1, 0))
fails(lambda: D.Bernoulli())
fails(lambda: D.Bernoulli(0.5).log_prob(t(0.5)))
fails(lambda: D.Bernoulli(0.5).rsample())
fails(lambda: D.Categorical(t(-1.0, 2.0)))
fails(lambda: D.Categorical(shares).log_prob(t(3, 0)))
fails(lambda: D.MultivariateNormal(a, -square))
fails(lambda: kl_divergence(D.Categorical(shares), D.Normal(0, 1)))
