# tolerance: 2e-5
import paddle
from paddle import distribution as D

T = paddle.to_tensor


def show(what, x):
    print(what, list(x.shape), x.dtype, *(f"{v + 0.0:.6e}" for v in x.flatten().tolist()))


def describe(p, q, value, *parts):
    print(type(p).__name__)
    paddle.seed(3)
    show("sample", p.sample([3]))
    show("log_prob", p.log_prob(value))
    show("entropy", p.entropy())
    if q is not None:
        show("kl", D.kl_divergence(p, q))
    for part in parts:
        found = getattr(p, part)
        show(part, found([2] if part == "rsample" else value) if callable(found) else found)


a, b, x = T([0.5, 2.0]), T([1.5, 0.75]), T([0.25, 0.625])
moments = ("mean", "variance")
describe(D.Normal(0, 2), D.Normal(1, 1), x, *moments, "probs", "rsample")
describe(D.Normal(a, b), D.Normal(b, a), x, *moments, "prob", "rsample")
describe(D.Normal([1.0, 2.0], 3.0), None, x)
describe(D.LogNormal(a, b), D.LogNormal(b, a), x, *moments, "probs")
describe(D.Laplace(a, b), D.Laplace(b, a), x, *moments, "stddev", "cdf", "icdf")
describe(D.Cauchy(a, b), D.Cauchy(b, a), x, "cdf")
describe(D.Gumbel(a, b), None, x, *moments, "cdf")
describe(D.Uniform(0.5, 3), None, x, "probs")
describe(D.Uniform(-a, b), None, x, "probs")
describe(D.Exponential(a), D.Exponential(b), x, *moments, "cdf", "icdf")
describe(D.Gamma(a, b), D.Gamma(b, a), x, *moments)
describe(D.Chi2(a), None, x, *moments)
describe(D.Beta(a, b), D.Beta(b, a), x, *moments)
describe(D.Dirichlet(a), D.Dirichlet(b), T([0.25, 0.75]), *moments)
describe(D.Bernoulli(x), D.Bernoulli(0.5), T([1.0, 0.0]), *moments, "cdf", "rsample")
describe(D.Binomial(5, x), D.Binomial(5, 1 - x), T([1.0, 4.0]), *moments)
describe(D.Poisson(a), D.Poisson(b), T([0.0, 3.0]), *moments)
describe(D.Independent(D.Normal(a, b), 1), None, x, *moments)

rows = T([[1.0, 2.0, 5.0], [3.0, 0.5, 0.5]])
describe(D.Categorical(rows[0]), D.Categorical(rows[1]), T([[2, 0]]), "probs")
describe(D.Categorical(rows), D.Categorical(rows**2), T([2, 1, 1, 0]), "probs")
describe(D.Categorical(rows), None, T([[2], [0]]), "probs")
describe(D.Multinomial(4, rows), None, T([1, 0, 3]), *moments, "prob")

die = D.Multinomial(10, paddle.ones([6]) / 6)
print(die.batch_shape, die.event_shape)
show("one throw", die.sample())
show("throws", die.sample((2, 2)))
show("seeded", D.Uniform(a, a + 1).sample([2], seed=7))

loc = T([0.5, 2.0], stop_gradient=False)
(D.Normal(loc, b).rsample([4]) ** 2).sum().backward()
show("gradient", loc.grad)


class Mine(D.Normal):
    pass


@D.register_kl(Mine, Mine)
def own_rule(p, q):
    return q.entropy()


show("registered", D.kl_divergence(Mine(a, b), Mine(b, a)))
show("inherited", D.kl_divergence(Mine(a, b), D.Normal(b, a)))
for attempt in (
    lambda: D.kl_divergence(D.Normal(a, b), D.Uniform(0, 4)),
    lambda: D.Multinomial(0, a),
    lambda: D.Multinomial(1, T(0.5)),
    lambda: die.sample(3),
    lambda: D.Cauchy(a, b).mean,
    lambda: D.Independent(die, 1),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__)
