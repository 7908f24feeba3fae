"""Distributions and transforms against arithmetic, where Paddle is wrong or has no answer."""

import math
import unittest

import numpy as np

import sampan as paddle
from sampan import distribution as D
from sampan.distribution import constraint, variable

inf, nan = math.inf, math.nan
NODES, WEIGHTS = np.polynomial.legendre.leggauss(60)
#: A rule for integrals over [0, 1].
NODES, WEIGHTS = (NODES + 1) / 2, WEIGHTS / 2


def T(values):
    return paddle.to_tensor(values, "float64")


def normal(*shape):
    return D.Normal(paddle.zeros(shape, "float64"), T(1.0))


def normal_log_prob(x):
    return -(np.square(x) + math.log(math.tau)) / 2


def slopes(f, at, step=1e-6):
    """Central differences of `f`, with a row for each element of `at`."""
    at = np.array(at, float)
    steps = np.eye(at.size).reshape(-1, *at.shape) * step
    return np.array([(f(T(at + s)) - f(T(at - s))).numpy().ravel() / (2 * step) for s in steps])


class Case(unittest.TestCase):
    def setUp(self):
        paddle.seed(1)

    def close(self, got, want, tolerance=1e-9):
        self.assertEqual(tuple(got.shape), np.shape(want))
        np.testing.assert_allclose(np.asarray(got), want, tolerance, tolerance / 10)

    def check_gradient(self, f, at):
        def seeded(x):
            paddle.seed(2)
            return f(x).sum()

        x = paddle.to_tensor(at, "float64", stop_gradient=False)
        seeded(x).backward()
        self.close(x.grad, slopes(seeded, at).reshape(x.shape), 1e-6)


class Transforms(Case):
    def test_log_determinants_are_those_of_the_jacobians(self):
        double, stick = D.AffineTransform(T(1.0), T(-2.0)), D.StickBreakingTransform()
        whole = D.ReshapeTransform([2, 2], [4])
        x = [[0.3, 1.2], [0.7, 0.1]]
        for t in (
            D.IndependentTransform(double, 2),
            D.ChainTransform([double, whole, D.TanhTransform()]),
            D.ChainTransform([D.PowerTransform(T([3.0, -0.5])), whole, double]),
            D.IndependentTransform(D.StackTransform([double, D.SigmoidTransform()], -1), 2),
            D.IndependentTransform(D.StackTransform([stick, double(stick)], -2), 1),
        ):
            with self.subTest(t):
                y = t(T(x))
                free = [0, 1, 3, 4] if y.size == 6 else slice(None)
                want = np.linalg.slogdet(slopes(t, x)[:, free])[1]
                self.close(t.forward_log_det_jacobian(T(x)), want, 1e-7)
                self.close(t.inverse_log_det_jacobian(y), -want, 1e-7)
                self.close(t.inverse(y), x)
                self.assertEqual([*t.forward_shape([2, 2])], y.shape)
                self.assertEqual([*t.inverse_shape(y.shape)], [2, 2])
                self.check_gradient(lambda x, t=t: t(x) ** 2 + t.forward_log_det_jacobian(x), x)

    def test_large_inputs(self):
        x = paddle.to_tensor([[0.0, 0.0], [200.0, 200.0]])
        self.close(D.SoftmaxTransform()(x), np.full([2, 2], 0.5))
        self.close(D.TanhTransform().forward_log_det_jacobian(x[1, 0]), math.log(4) - 400, 1e-6)
        stick, far = D.StickBreakingTransform(), paddle.to_tensor([30.0, 1.0])
        self.close(stick.inverse(stick(far)), [30, 1], 1e-5)
        self.close(stick.forward_log_det_jacobian(-x[1]), -400 - math.log(2), 1e-6)

    def test_shapes(self):
        chain = D.ChainTransform([D.StickBreakingTransform(), D.ReshapeTransform([6], [2, 3])])
        self.assertEqual(chain.inverse_shape([7, 2, 3]), (7, 5))
        self.assertEqual(D.ReshapeTransform([], [1]).forward_shape([7]), (7, 1))
        with self.assertRaisesRegex(ValueError, r"must end in \[2, 3\]"):
            chain.inverse(paddle.ones([3, 2]))
        across = D.StackTransform([D.StickBreakingTransform()] * 2, -1)
        with self.assertRaisesRegex(ValueError, "before an event"):
            across.forward_log_det_jacobian(paddle.ones([3, 2]))

    def test_constraints(self):
        x = T([[0.0, 1.0], [0.75, 0.75], [-1.0, 2.0]])
        self.assertEqual(constraint.simplex.check(x).tolist(), [True, False, False])
        units = variable.Independent(variable.Variable(False, 0, constraint.Range(0, 1)), 1)
        self.assertEqual(units.constraint(x).tolist(), [True, True, False])
        columns = variable.Stack([variable.positive, variable.real], -1)
        self.assertEqual(columns.constraint(x)[2].tolist(), [False, True])


class Transformed(Case):
    def test_a_constant_jacobian_counts_for_each_element(self):
        y = np.array([[1.0, 2.0, 4.0], [0.0, -1.0, 3.0]])
        want = (normal_log_prob(y / 2) - math.log(2)).sum(-1)
        for scale in (T(2.0), T([2.0])):
            p = D.AffineTransform(T(0.0), scale)(D.Independent(normal(3), 1))
            self.assertEqual((p.batch_shape, p.event_shape), ((), (3,)))
            self.close(p.log_prob(y.tolist()), want)

    def test_a_stack_along_the_last_axis(self):
        p = D.StackTransform([D.ExpTransform(), D.AffineTransform(T(0.0), T(2.0))], -1)(normal(2))
        y = p.sample([3]).numpy()
        x = np.stack([np.log(y[:, 0]), y[:, 1] / 2], -1)
        self.close(p.log_prob(y), normal_log_prob(x) - np.log([[v, 2] for v in y[:, 0]]))

    def test_a_broadcast_base_is_drawn_for_each_place(self):
        base = D.Normal(T([[0.0], [100.0]]), T(1.0))
        shift = np.arange(12.0).reshape(4, 1, 3)
        p = D.AffineTransform(T(shift), T(1.0))(base)
        self.assertEqual(p.batch_shape, (4, 2, 3))
        noise = p.sample([2000]).numpy() - shift - [[0], [100]]
        np.testing.assert_allclose(noise.mean(0), 0, atol=0.1)
        np.testing.assert_allclose(np.cov(noise.reshape(2000, 24).T), np.eye(24), atol=0.12)

    def test_gradients_reach_the_transform(self):
        def squashed(scale):
            return D.AffineTransform(T(0.5), scale)(D.TanhTransform())(normal())

        self.check_gradient(lambda s: squashed(s).rsample([3]), [0.5, 2.0])
        self.check_gradient(lambda s: squashed(s).log_prob(0.25), [0.5, 2.0])

    def test_values_that_the_transforms_cannot_produce(self):
        root = D.PowerTransform(T(0.5))(D.Exponential(T(1.0)))
        self.close(root.log_prob([-2, 2]), [nan, math.log(4) - 4])
        self.close(D.TanhTransform()(normal()).log_prob([1, 2]), [nan, nan])

    def test_a_fold_has_draws_but_no_density(self):
        p = D.AbsTransform()(normal())
        self.assertGreater(p.sample([20]).min().item(), 0)
        self.assertRaisesRegex(NotImplementedError, "not injective", p.log_prob, 1.0)


class Bell(D.ExponentialFamily):
    _mean_carrier_measure = -math.log(math.tau) / 2

    def __init__(self, loc, scale):
        self.loc, self.scale = loc, scale

    @property
    def _natural_parameters(self):
        return self.loc / self.scale**2, -0.5 / self.scale**2

    def _log_normalizer(self, a, b):
        return -(a**2) / (4 * b) - paddle.log(-2 * b) / 2


class Bells(Bell):
    """The last axis is one event."""

    _mean_carrier_measure = 2 * Bell._mean_carrier_measure

    def _log_normalizer(self, a, b):
        return super()._log_normalizer(a, b).sum(-1)


class Family(Case):
    def test_entropy_and_divergence(self):
        loc, scale = np.array([[1.0, -2.0], [0.0, 3.0], [0.5, 0.5]]), np.array([0.5, 3.0])
        entropy = np.broadcast_to(np.log(scale * math.sqrt(math.tau * math.e)), loc.shape)
        kl = (scale**2 + loc**2 - 1) / 2 - np.log(scale)
        self.close(Bell(T(loc), T(scale)).entropy(), entropy)
        self.close(Bells(T(loc), T(scale)).entropy(), entropy.sum(-1))
        self.close(Bell(T(0.0), T(scale)).kl_divergence(Bell(T(loc), T(1.0))), kl)
        self.close(Bells(T(loc), T(scale)).kl_divergence(Bells(T([0.0] * 2), T(1.0))), kl.sum(-1))

    def test_gradients(self):
        self.check_gradient(lambda x: Bell(*x).entropy(), [1.0, 2.0])
        self.check_gradient(lambda x: Bell(*x[0]).kl_divergence(Bell(*x[1])), [[1, 2], [3, 0.5]])
        self.check_gradient(lambda x: Bell(T(1.0), T(2.0)).kl_divergence(Bell(*x)), [3, 0.5])
        self.assertTrue(Bell(T(1.0), T(2.0)).entropy().stop_gradient)
        scale = paddle.to_tensor(2.0, "float64", stop_gradient=False)
        with paddle.no_grad():
            entropy = Bell(T(1.0), scale).entropy()
        self.assertTrue(entropy.stop_gradient)
        self.close(entropy, math.log(4 * math.tau * math.e) / 2)


class Geometric(Case):
    def test_sums_over_the_counts(self):
        p, q, k = np.array([0.25, 0.5]), 0.75, np.arange(150.0)[:, None]
        mass, other = p * (1 - p) ** k, q * (1 - q) ** k
        self.close(
            D.Geometric(p).kl_divergence(D.Geometric(T(q))), (mass * np.log(mass / other)).sum(0)
        )
        self.close(D.Geometric(p).cdf(k + 0.5), mass.cumsum(0))
        self.check_gradient(lambda p: D.Geometric(p).variance + D.Geometric(p).entropy(), p)
        self.check_gradient(lambda p: D.kl_divergence(*map(D.Geometric, p)), p)

    def test_boundaries(self):
        sure, fair = D.Geometric(T(1.0)), D.Geometric(T(0.5))
        self.close(sure.pmf([0, 1]), [1, 0])
        self.close(sure.cdf([-1, 0, 1]), [0, 1, 1])
        self.close(sure.sample([3]), [0, 0, 0])
        self.close(sure.entropy(), 0)
        self.close(sure.kl_divergence(fair), math.log(2))
        self.close(fair.kl_divergence(sure), inf)
        self.close(fair.log_pmf([-1, 0.5, 2000, nan]), [-inf, -inf, -2001 * math.log(2), nan])
        self.close(fair.cdf([-5, inf]), [0, 1])
        self.check_gradient(lambda p: D.Geometric(p).cdf(-1) + D.Geometric(p).pmf(0), [0.5])
        for probs in (0, 1.5, nan):
            self.assertRaisesRegex(ValueError, "probs", D.Geometric, probs)


class ContinuousBernoulli(Case):
    def test_integrals_of_the_density(self):
        for dtype, tolerance in (("float32", 1e-6), ("float64", 1e-9)):
            probs = np.array([1e-4, 0.3, 0.498, 0.4995, 0.5, 0.501, 0.502, 0.99], dtype)
            p, wide = D.ContinuousBernoulli(probs), probs.astype(float)[:, None]
            raw = (wide / (1 - wide)) ** NODES
            density = raw / (raw @ WEIGHTS)[:, None]
            mean, entropy = density @ (NODES * WEIGHTS), -(density * np.log(density)) @ WEIGHTS
            self.assertEqual(p.mean.numpy().dtype, dtype)
            self.close(p.prob(NODES[:, None]), density.T, tolerance)
            self.close(p.mean, mean, tolerance)
            self.close(p.variance, density @ (NODES**2 * WEIGHTS) - mean**2, tolerance)
            self.close(p.entropy(), entropy, tolerance)
            kl = (density * np.log(density / density[1])) @ WEIGHTS
            self.close(p.kl_divergence(D.ContinuousBernoulli(probs[1:2])), kl, tolerance)
            quarter = (wide / (1 - wide)) ** (NODES / 4) @ WEIGHTS / 4 / (raw @ WEIGHTS)
            self.close(p.cdf(0.25), quarter, tolerance)
            self.close(p.icdf(quarter), [0.25] * 8, tolerance)

    def test_gradients_at_one_half(self):
        def total(probs):
            p = D.ContinuousBernoulli(probs)
            return p.rsample() + p.cdf(0.3) + p.log_prob(0.2) + p.mean + p.variance + p.entropy()

        self.check_gradient(total, [0.1, 0.4995, 0.5])

    def test_boundaries(self):
        p = D.ContinuousBernoulli(T([[0.0], [0.5], [1.0]]))
        self.close(p.log_prob([-0.1, 1.1, nan]), [[-inf, -inf, nan]] * 3)
        self.close(p.cdf([-1, 0, 1, 2]), [[0, 0, 1, 1]] * 3)
        self.close(p.icdf([0, 1, 2]), [[0, 1, nan]] * 3)
        self.assertRaisesRegex(ValueError, "lims", D.ContinuousBernoulli, 0.5, (0.1, 0.2))


class MultivariateNormal(Case):
    def test_batches_broadcast(self):
        rng = np.random.default_rng(0)
        loc, root, x = (rng.normal(size=s) for s in ([4, 1, 3], [2, 3, 3], [5, 1, 1, 3]))
        covariance = root @ root.swapaxes(1, 2) + np.eye(3)
        precision, log_det = np.linalg.inv(covariance), np.linalg.slogdet(covariance)[1]

        def distance(x):
            return np.einsum("...i,...ij,...j", x - loc, precision, x - loc)

        # Neither the signs of a factor's columns nor its upper triangle matter.
        factor = np.linalg.cholesky(covariance) * [1, -1, 1] + np.triu(root, 1)
        standard = D.MultivariateNormal(np.zeros(3), np.eye(3))
        for forms in ([covariance], [None, precision], [None, None, factor]):
            p = D.MultivariateNormal(loc, *forms)
            self.assertEqual((p.batch_shape, p.event_shape), ((4, 2), (3,)))
            self.close(p.log_prob(x), -(distance(x) + log_det + 3 * math.log(math.tau)) / 2)
            self.close(p.entropy(), [(log_det + 3 * math.log(math.tau * math.e)) / 2] * 4)
            self.close(p.variance, [np.einsum("bii->bi", covariance)] * 4)
            kl = (np.einsum("bii->b", precision) + distance(0) - 3 + log_det) / 2
            self.close(standard.kl_divergence(p), kl)
            self.assertEqual(p.sample([0]).shape, [0, 4, 2, 3])
            np.testing.assert_allclose(distance(p.sample([500]).numpy()).mean(0), 3, atol=0.4)

    def test_gradients(self):
        def total(x):
            p = D.MultivariateNormal(x[0], scale_tril=x[1:])
            q = D.MultivariateNormal(x[1], precision_matrix=x.T @ x)
            return p.rsample([2]).sum() + q.log_prob([1, 2]) + p.entropy() + p.kl_divergence(q)

        self.check_gradient(total, [[0.5, -1], [2, 0.3], [0.7, 1.5]])

    def test_refusals(self):
        pair = D.MultivariateNormal([0, 0], np.eye(2))
        self.assertRaisesRegex(ValueError, "ends in", D.MultivariateNormal, [0], np.eye(2))
        self.assertRaisesRegex(
            ValueError, "one size", pair.kl_divergence, D.MultivariateNormal(0, [[1]])
        )
        with self.assertRaisesRegex(Exception, "positive.definite"):
            D.MultivariateNormal([0, 0], [[1, 2], [2, 1]])


class LKJCholesky(Case):
    def test_each_correlation_has_the_right_variance(self):
        eta = np.array([[0.5], [4.0]])
        for method in ("onion", "cvine"):
            factors = D.LKJCholesky(4, eta, method).sample([4000]).numpy()
            self.assertEqual(factors.shape, (4000, 2, 1, 4, 4))
            self.assertFalse(np.triu(factors, 1).any())
            squares = ((factors @ factors.swapaxes(-1, -2)) ** 2).mean(0)
            want = np.where(np.eye(4), 1, 1 / (2 * eta[..., None, None] + 3))
            np.testing.assert_allclose(squares, want, 0.07)

    def test_a_small_concentration_keeps_draws_in_the_support(self):
        for method in ("onion", "cvine"):
            p = D.LKJCholesky(2, 0.01, method)
            factors = p.sample([200])
            self.close((factors**2).sum(-1), np.ones([200, 2]), 1e-6)
            self.assertTrue(p.log_prob(factors).isfinite().all())

    def test_densities(self):
        # The correlation matrices of size 3 have the volume pi ** 2 / 2.
        self.close(D.LKJCholesky(3, T(1.0)).prob(np.eye(3)), 2 / math.pi**2)
        self.close(D.LKJCholesky(2, T([1.0, 2.0])).prob([[1, 0], [1, 0]]), [0.5, 0])
        peak = math.lgamma(1e5 + 0.5) - math.lgamma(1e5) - math.lgamma(0.5)
        self.close(D.LKJCholesky(2, 1e5).log_prob(np.eye(2)), peak, 1e-6)
        self.assertRaisesRegex(ValueError, "must end in", D.LKJCholesky(3).log_prob, np.eye(2))


class StudentT(Case):
    def test_it_runs_from_cauchy_to_normal(self):
        x = np.array([-3.0, 0.0, 0.5])
        cauchy, bell = D.StudentT(T(1.0), 0, 2), D.StudentT(1e7, 0, 1)
        self.close(cauchy.prob(x), 2 / (math.pi * (4 + x**2)))
        self.close(cauchy.entropy(), math.log(8 * math.pi))
        self.close(bell.log_prob(x), normal_log_prob(x), 1e-6)
        self.close(bell.entropy(), math.log(math.tau * math.e) / 2, 1e-6)

    def test_moments_at_their_limits(self):
        p = D.StudentT(T([1.0, 2.0, 4.0]), 5, 3)
        self.close(p.mean, [nan, 5, 5])
        self.close(p.variance, [nan, inf, 18])

    def test_gradients(self):
        def total(x):
            p = D.StudentT(*x)
            return p.log_prob([0.5, -4]) + p.entropy() + p.variance

        self.check_gradient(total, [3.5, 1, 2])
        self.check_gradient(lambda x: D.StudentT(T(3.0), *x).sample([4]), [1, 2])


class Paddle2(Case):
    def test_shapes(self):
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)
        for p, event in (
            (D.ExpTransform()(D.Normal(0.0, 1.0)), []),
            (D.AffineTransform(paddle.zeros([2]), paddle.ones([1]))(D.Normal(0.0, 1.0)), [2]),
            (D.StickBreakingTransform()(normal(2)), [3]),
            (D.Geometric(0.5), []),
            (D.StudentT(3.0, 0.0, 1.0), []),
            (D.MultivariateNormal([0, 0], np.eye(2)), [2]),
            (D.LKJCholesky(3), [3, 3]),
        ):
            with self.subTest(p):
                draws = p.sample([5])
                self.assertEqual(draws.shape, [5, *event])
                self.assertEqual(p.log_prob(draws).shape, [5, *p.batch_shape])
