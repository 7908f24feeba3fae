# tolerance: 5e-5
import paddle
from paddle import distribution as D
from paddle.distribution import constraint, transform, variable
from paddle.distribution.kl import kl_divergence

T = paddle.to_tensor


def show(what, x):
    print(what, list(x.shape), x.dtype, *(f"{v + 0.0:.6e}" for v in x.flatten().tolist()))


def leaf(values, dtype="float32"):
    return T(values, dtype, stop_gradient=False)


def describe(p, value, *parts, leaves=()):
    print(type(p).__name__, p.batch_shape, p.event_shape)
    paddle.seed(3)
    for part in parts:
        found = getattr(p, part)
        arguments = {"sample": [[2]], "rsample": [[]], "entropy": []}.get(part, [value])
        found = found(*arguments) if callable(found) else found
        show(part, found)
        if leaves and part in ("log_prob", "log_pmf", "rsample"):
            for gradient in paddle.grad(found.sum(), leaves, retain_graph=True):
                show("gradient", gradient)


class Double(transform.Transform):
    _type = transform.Type.BIJECTION

    def _forward(self, x):
        return 2 * x

    def _inverse(self, y):
        return y / 2

    def _inverse_log_det_jacobian(self, y):
        return paddle.full(y.shape[:-1], 0.5).log() * y.shape[-1]

    @property
    def _domain(self):
        return variable.Independent(variable.real, 1)

    _codomain = _domain


a, b = T([0.5, 2.0]), T([1.5, -0.75])
x = leaf([[0.25, 1.5], [0.75, 0.5]])
for t in (
    D.AffineTransform(a, b),
    D.ExpTransform(),
    D.PowerTransform(b),
    D.SigmoidTransform(),
    D.TanhTransform(),
    D.StickBreakingTransform(),
    D.ReshapeTransform([2, 2], [4]),
    D.IndependentTransform(D.SigmoidTransform(), 2),
    D.StackTransform([D.ExpTransform(), D.TanhTransform()], 1),
    D.ChainTransform([D.ExpTransform(), D.StickBreakingTransform()]),
    D.TanhTransform()(D.ExpTransform()),
    Double(),
):
    y = t(x)
    print(type(t).__name__, list(t.forward_shape([2, 2])), list(t.inverse_shape(y.shape)))
    show("forward", y)
    show("gradient", paddle.grad((y**2).sum(), x)[0])
    show("inverse", t.inverse(y))
    show("log_det", t.forward_log_det_jacobian(x))
    show("inverse log_det", t.inverse_log_det_jacobian(y))

fold, softmax = D.AbsTransform(), D.SoftmaxTransform()
for found in (fold(b), *fold.inverse(a), *fold.inverse_log_det_jacobian(a), softmax(x)):
    show("not injective", found)
show("logarithm", softmax.inverse(a))
print(constraint.positive(b).tolist(), variable.real.constraint(b).tolist())

draws = ("sample", "rsample", "log_prob", "prob")
for steps, value in (
    ([], a),
    ([D.AffineTransform(a, b), D.SigmoidTransform()], T([0.25, 0.5])),
    ([D.StickBreakingTransform()], T([0.25, 0.125, 0.625])),
    ([D.ExpTransform(), D.ReshapeTransform([2], [1, 2])], T([[0.25, 3.0]])),
    ([Double()], x),
):
    loc = leaf([0.5, -1.0])
    describe(D.TransformedDistribution(D.Normal(loc, a), steps), value, *draws, leaves=[loc])
describe(D.ExpTransform()(D.Independent(D.Normal(b, a), 1)), x, "sample", "log_prob")

moments = ("mean", "variance", "entropy")
for dtype in ("float32", "float64"):
    p = leaf([0.125, 0.5, 0.875], dtype)
    value = T([0.25, 0.5, 0.75], dtype)
    describe(D.ContinuousBernoulli(p), value, "sample", "log_prob", "cdf", "icdf", *moments)
    describe(D.ContinuousBernoulli(p / 3), value, *draws, leaves=[p])
    show("kl", kl_divergence(D.ContinuousBernoulli(p), D.ContinuousBernoulli(value)))

    counts = T([0, 1, 3], dtype)
    describe(D.Geometric(p), counts, "sample", "pmf", "log_pmf", "cdf", *moments, leaves=[p])

    loc = leaf([[0.5, -1.0], [2.0, 0.0]], dtype)
    spread, lower = leaf([[2, 0.5], [0.5, 1]], dtype), T([[1, 0], [-0.5, 2]], dtype)
    # Paddle's gradient of a precision matrix is uninitialized memory.
    for form, leaves in (("covariance_matrix", [loc, spread]), ("precision_matrix", [loc])):
        normal = D.MultivariateNormal(loc, **{form: spread})
        describe(normal, x, *draws, *moments, form, leaves=leaves)
        other = D.MultivariateNormal(loc[0], scale_tril=lower)
        show("kl", kl_divergence(normal, other))
    describe(other, x, *draws, *moments, "scale_tril")
    print(other.covariance_matrix, other.precision_matrix)

    eta = leaf([0.5, 3.0], dtype)
    describe(D.LKJCholesky(2, eta), None, "sample")
    factor = T([[1, 0, 0], [0.6, 0.8, 0], [0, -0.8, 0.6]], dtype)
    describe(D.LKJCholesky(3, eta, "cvine"), factor, "sample", "log_prob", leaves=[eta])

describe(D.StudentT(T([0.75, 1.5, 6.0]), 1.0, T(2.0)), a[:, None], "sample", "log_prob", *moments)
describe(D.StudentT(3.0, 0.0, 1.0), a, "sample", "prob")
describe(D.ContinuousBernoulli(0.25), a / 4, "sample", "log_prob")
describe(D.Geometric(0.25), 2, "sample", "pmf", "cdf", "stddev")
describe(D.MultivariateNormal(1.0, T([[4.0]])), a[:, None], "sample", "log_prob")
describe(D.LKJCholesky(4, 2.0, "cvine"), paddle.eye(4), "sample", "log_prob")
print([isinstance(p, D.ExponentialFamily) for p in (D.Beta(a, a), D.Chi2(a), D.Normal(a, a))])

for attempt in (
    lambda: D.Transform().forward(a),
    lambda: D.ExpTransform().forward(1.0),
    lambda: D.ExpTransform().forward_shape(1),
    lambda: D.AffineTransform(0.0, 1.0),
    lambda: D.ChainTransform([abs]),
    lambda: D.IndependentTransform(fold, 0),
    lambda: D.ReshapeTransform([2], [3]),
    lambda: D.ReshapeTransform([2], [2, 1]).forward_shape([3]),
    lambda: D.StackTransform([]),
    lambda: D.StackTransform([fold]).forward(a),
    lambda: softmax.forward(a[0]),
    lambda: softmax.inverse_log_det_jacobian(a),
    lambda: fold.forward_log_det_jacobian(a),
    lambda: D.TransformedDistribution(a, []),
    lambda: D.TransformedDistribution(D.Normal(0.0, 1.0), [softmax]),
    lambda: D.TransformedDistribution(D.Normal(a, a), [fold]).entropy(),
    lambda: D.MultivariateNormal(a),
    lambda: D.MultivariateNormal(a, a),
    lambda: D.LKJCholesky(1),
    lambda: D.LKJCholesky(2.5),
    lambda: D.LKJCholesky(2, -1.0),
    lambda: D.LKJCholesky(2, 1.0, "vine"),
    lambda: D.StudentT(-1.0, 0.0, 1.0),
    lambda: D.StudentT(1.0, 0.0, -1.0),
    lambda: kl_divergence(D.Beta(a, a), D.Gamma(a, a)),
):
    try:
        attempt()
        print("accepted")
    except Exception as error:
        print(type(error).__name__)
