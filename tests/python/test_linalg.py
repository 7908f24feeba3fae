import math
import unittest

import sampan as paddle
from sampan import linalg, to_tensor

SINGULAR = [[1.0, 2.0], [2.0, 4.0]]


def noise(*shape, dtype="float64"):
    x = paddle.randn(shape, "float64")
    return paddle.complex(x, paddle.randn(shape, "float64")) if dtype == "complex128" else x


def adjoint(x):
    return x.mT.conj()


def awkward(m, n):
    """Matrices on which an iteration could stall, overflow or divide by zero."""
    x, identity = noise(m, n), paddle.eye(m, n, "float64")
    yield from (x, x * 0, x * 1e300, x * 1e-300, x.round(), x.triu().round(), x[:, :1] * x[:1])
    yield from (x * (noise(m, n) > 0.5).astype("float64"), identity, identity.roll(1, 0))
    yield x * 10 ** (2 * noise(m, n))


class Factors(unittest.TestCase):
    def setUp(self):
        paddle.seed(0)

    def assert_small(self, error, x):
        self.assertLessEqual(error.abs().max().item(), 1e-10 * x.abs().max().item())

    def assert_orthonormal(self, q):
        identity = paddle.eye(q.shape[1], dtype="float64")
        self.assert_small(adjoint(q) @ q - identity, identity)

    def test_they_multiply_back(self):
        for m, n in ((1, 1), (2, 2), (5, 4), (3, 9), (30, 30)):
            for x in (*awkward(m, n), noise(m, n, dtype="complex128")):
                u, s, vh = linalg.svd(x)
                q, r = linalg.qr(x)
                p, lower, upper = linalg.lu_unpack(*linalg.lu(x))
                for product in (u * s @ vh, q @ r, p @ lower @ upper):
                    self.assert_small(product - x, x)
                for basis in (u, adjoint(vh), q):
                    self.assert_orthonormal(basis)
                self.assertEqual(s.tolist(), sorted(s.abs().tolist(), reverse=True))

    def test_eigenvectors_are_only_stretched(self):
        for n in (1, 2, 3, 6, 30):
            for x in awkward(n, n):
                values, vectors = linalg.eig(x)
                self.assert_small(x.astype("complex128") @ vectors - vectors * values, x)
                self.assert_small(vectors.norm(axis=0) - 1, vectors)
                for half in "LU":
                    values, vectors = linalg.eigh(x + x.T, half)
                    self.assert_small((x + x.T) @ vectors - vectors * values, x)
                    self.assert_orthonormal(vectors)

    def test_hermitian_and_complex_gradients_match_differences(self):
        # These are left out of the records: they hold only for a Hermitian change, or only for a
        # function that ignores the phase of each vector.
        def eigh(x):
            values, vectors = linalg.eigh(x + adjoint(x))
            return vectors * values.exp()[:, None] @ adjoint(vectors)

        def svd(x):
            u, s, vh = linalg.svd(x[..., :2])
            return u * s.exp()[:, None] @ vh

        def eig(x):
            values, vectors = linalg.eig(x.real())
            return vectors.abs() * values[:, None]

        for dtype in ("float64", "complex128"):
            for f in (eigh, svd, eig, lambda x: linalg.cholesky(x @ adjoint(x), True)):
                x, way, weights = (noise(2, 3, 3, dtype=dtype) for _ in range(3))

                def loss(x, f=f, weights=weights):
                    y = f(x).astype("complex128")
                    return (y * weights[..., : y.shape[-1]]).real().sum()

                x.stop_gradient = False
                loss(x).backward()
                slope = (loss(x + 1e-6 * way) - loss(x - 1e-6 * way)).item() / 2e-6
                got = (x.grad.conj() * way).real().sum().item()
                self.assertAlmostEqual(got, slope, delta=1e-6 * abs(slope))

    def test_repeated_values_have_gradients(self):
        for values in (linalg.svdvals, linalg.eigvalsh):
            x = paddle.eye(2)
            x.stop_gradient = False
            values(x).sum().backward()
            self.assertEqual(x.grad.tolist(), [[1, 0], [0, 1]])

    def test_a_gradient_through_an_arbitrary_vector_is_refused(self):
        q, _ = linalg.qr(to_tensor([[1.0], [2.0]], stop_gradient=False), "complete")
        with self.assertRaisesRegex(NotImplementedError, "first 1 vectors"):
            q.sum().backward()


class Results(unittest.TestCase):
    def test_their_number_follows_the_arguments(self):
        x = to_tensor(SINGULAR)
        self.assertIsInstance(x.qr("r"), paddle.Tensor)
        self.assertEqual([len(x.qr()), len(x.lu()), len(linalg.lu(x, get_infos=True))], [2, 2, 3])

    def test_empty_matrices(self):
        self.assertEqual(linalg.inv(paddle.zeros([2, 0, 0])).shape, [2, 0, 0])
        self.assertEqual(linalg.pinv(paddle.zeros([3, 0])).shape, [0, 3])
        self.assertEqual(linalg.qr(paddle.zeros([2, 0]), "complete")[0].tolist(), [[1, 0], [0, 1]])
        self.assertEqual(linalg.slogdet(paddle.zeros([0, 0])).tolist(), [1, 0])

    def test_what_is_not_finite_spreads(self):
        for bad in (math.nan, math.inf):
            x = to_tensor([[bad, 1, 2], [1, 3, 4], [2, 4, 5]])
            self.assertTrue(linalg.eigvalsh(x).isnan().all())
            self.assertFalse(linalg.matrix_exp(x).isfinite().any())
            self.assertFalse(linalg.det(x).isfinite())

    def test_paddle_2_takes_a_matrix_as_one_vector(self):
        x = to_tensor([[3.0, 0.0], [0.0, 4.0]])
        self.assertEqual(x.norm(2, [0, 1]).item(), 4)
        self.addCleanup(paddle.set_dialect, 3)
        paddle.set_dialect(2)
        self.assertEqual(x.norm(2, [0, 1]).tolist(), [5])


class Refusals(unittest.TestCase):
    def test_each_names_its_cause(self):
        x, wide, nan = to_tensor(SINGULAR), paddle.ones([2, 3]), paddle.full([2, 2], math.nan)
        for error, words, call in [
            (ValueError, "cholesky: .* not positive definite", x.cholesky),
            (AssertionError, "square", wide.cholesky),
            (ValueError, "inv: .* singular", lambda: linalg.inv(x)),
            (ValueError, "solve: .* singular", lambda: x.solve(x)),
            (ValueError, "singular", lambda: x.matrix_power(-1)),
            (ValueError, "must be square", wide.inverse),
            (ValueError, "as many rows", lambda: x.solve(wide.T)),
            (ValueError, "dtypes must agree", lambda: x.solve(x.astype("float64"))),
            (ValueError, "two axes", x[0].qr),
            (ValueError, "NaN", lambda: linalg.svd(nan)),
            (ValueError, "finite", nan.eig),
            (NotImplementedError, "complex", x.astype("complex64").eig),
            (ValueError, "lu_unpack", lambda: x.lu_unpack(to_tensor([9, 9]))),
            (ValueError, "p must be", lambda: x.norm(3, [0, 1])),
            (ValueError, "whole", lambda: x.cov(fweights=to_tensor([0.5, 1]))),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, words):
                call()
