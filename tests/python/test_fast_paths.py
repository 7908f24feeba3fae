"""The kernels that only some shapes and dtypes reach, held against NumPy in float64."""

import itertools
import unittest

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import sampan as paddle
from sampan.nn import functional

random = np.random.default_rng(0)


def normal(*shape):
    return random.standard_normal(shape, "float32")


def check(function, arrays, expected):
    """`expected(g, *arrays)` gives the result, and its gradients for the gradient `g` of that."""
    inputs = [paddle.to_tensor(x, stop_gradient=False) for x in arrays]
    y = function(*inputs)
    g = normal(*y.shape)
    found = [y, *paddle.grad(y, inputs, paddle.to_tensor(g))]
    wanted = expected(*(x.astype(float) for x in (g, *arrays)))
    for got, each in zip(found, wanted, strict=True):
        assert_allclose(got.numpy(), each, 0, 5e-6 * max(abs(each).max(), 1))


def convolved(g, x, weight, stride, pads, dilation):
    (top, bottom, left, right), (height, width) = pads, g.shape[2:]
    padded = np.pad(x, [(0, 0), (0, 0), (top, bottom), (left, right)])
    y, dx, dweight = np.zeros_like(g), np.zeros_like(padded), np.zeros_like(weight)
    groups = x.shape[1] // weight.shape[1]

    def grouped(images):
        return images.reshape(len(x), groups, -1, height * width)

    for i, j in np.ndindex(weight.shape[2:]):
        rows = slice(i * dilation, i * dilation + stride * (height - 1) + 1, stride)
        columns = slice(j * dilation, j * dilation + stride * (width - 1) + 1, stride)
        under, tap = (
            grouped(padded[..., rows, columns]),
            weight[..., i, j].reshape(groups, -1, weight.shape[1]),
        )
        y += (tap @ under).reshape(y.shape)
        dx[..., rows, columns] += (tap.swapaxes(1, 2) @ grouped(g)).reshape(
            *x.shape[:2], height, width
        )
        dweight[..., i, j] = (grouped(g) @ under.swapaxes(2, 3)).sum(0).reshape(weight.shape[:2])
    return y, dx[..., top : top + x.shape[2], left : left + x.shape[3]], dweight


class Convolutions(unittest.TestCase):
    def check(self, x, weight, stride, pads, dilation=1):
        groups = x.shape[1] // weight.shape[1]
        with self.subTest(x=x.shape, weight=weight.shape, stride=stride, pads=pads):
            check(
                lambda x, w: functional.conv2d(x, w, None, stride, pads, dilation, groups),
                [x, weight],
                lambda g, x, w: convolved(g, x, w, stride, pads, dilation),
            )

    def test_depthwise(self):
        for size, stride, dilation in itertools.product([(3, 3), (5, 2)], [1, 2], [1, 2]):
            for pads in ([0, 0, 0, 0], [1, 1, 1, 1], [0, 3, 4, 1]):
                self.check(normal(2, 3, 12, 9), normal(3, 1, *size), stride, pads, dilation)
        self.check(normal(1, 40, 57, 64), normal(40, 1, 3, 3), 2, [1, 1, 1, 1])

    def test_many_filters_of_three_by_three(self):
        self.check(normal(1, 33, 45, 42), normal(38, 33, 3, 3), 1, [1, 1, 1, 1])
        self.check(normal(7, 50, 17, 18), normal(47, 50, 3, 3), 1, [0, 3, 4, 1])
        self.check(normal(2, 48, 26, 27), normal(48, 48, 3, 3), 1, [0, 0, 0, 0])

    def test_an_infinite_input_gives_infinities(self):
        x = np.ones((1, 48, 40, 40), "float32")
        x[0, 0, 20, 20] = np.inf
        y = functional.conv2d(paddle.to_tensor(x), paddle.ones([48, 48, 3, 3])).numpy()
        self.assertEqual([np.isposinf(y).sum(), np.isnan(y).sum()], [48 * 9, 0])


def attended(g, q, k, v, bias, factors=1):
    group, scale = q.shape[2] // k.shape[2], q.shape[3] ** -0.5
    g, q = g.swapaxes(1, 2), q.swapaxes(1, 2)
    k, v = (x.swapaxes(1, 2).repeat(group, 1) for x in (k, v))
    weights = np.exp(q @ k.swapaxes(2, 3) * scale + bias)
    weights /= np.maximum(weights.sum(3, keepdims=True), 1e-300)
    dweights = g @ v.swapaxes(2, 3) * factors
    d = weights * (dweights - (weights * dweights).sum(3, keepdims=True)) * scale
    by_key = d.swapaxes(2, 3) @ q, (weights * factors).swapaxes(2, 3) @ g
    shared = (x.reshape(len(x), -1, group, *x.shape[2:]).sum(2) for x in by_key)
    return [x.swapaxes(1, 2) for x in ((weights * factors) @ v, d @ k, *shared)]


class Attention(unittest.TestCase):
    def test_masks_and_grouped_heads_over_several_tiles(self):
        arrays = normal(2, 210, 4, 8), normal(2, 230, 2, 8), normal(2, 230, 2, 5)
        padding = np.arange(230) >= np.reshape([0, 7], (2, 1, 1, 1))
        for mask, is_causal in itertools.product([None, padding, normal(4, 210, 230)], [0, 1]):
            bias = 0 if mask is None else np.where(mask, 0, -np.inf) if mask is padding else mask
            bias = np.where(np.tri(210, 230) >= is_causal, bias, -np.inf)
            given = None if mask is None else paddle.to_tensor(mask)
            check(
                lambda *x: functional.scaled_dot_product_attention(*x, given, 0, bool(is_causal)),  # noqa: B023
                arrays,
                lambda *x: attended(*x, bias),  # noqa: B023
            )

    def test_dropout_is_drawn_in_order_and_again_for_the_gradient(self):
        for items, steps in [(2, 20), (1, 1500)]:
            paddle.seed(3)
            factors = (paddle.rand([items, 2, steps, steps]).numpy() >= 0.25) / 0.75
            following = paddle.rand([2]).tolist()
            paddle.seed(3)
            check(
                lambda *x: functional.scaled_dot_product_attention(*x, None, 0.25, True),
                [normal(items, steps, heads, 4) for heads in (2, 1, 1)],
                lambda *x: attended(*x, np.where(np.tri(steps), 0, -np.inf), factors),  # noqa: B023
            )
            self.assertEqual(paddle.rand([2]).tolist(), following)


def normalized(g, x, weight, bias, groups):
    def mean(of):
        return np.repeat(of.reshape(len(x), groups, -1).mean(2), of[0].size // groups).reshape(
            x.shape
        )

    inverse = (mean((x - mean(x)) ** 2) + np.float32(1e-5)) ** -0.5
    unit, d = (x - mean(x)) * inverse, g * weight[:, None]
    dx = (d - mean(d) - unit * mean(d * unit)) * inverse
    return unit * weight[:, None] + bias[:, None], dx, (g * unit).sum((0, 2)), g.sum((0, 2))


class Others(unittest.TestCase):
    def test_layer_norm_and_group_norm(self):
        check(
            lambda x, w, b: functional.layer_norm(x[..., 0], 301, w, b)[..., None],
            [normal(250, 301, 1) + 5, normal(301), normal(301)],
            lambda *x: normalized(*x, 1),
        )
        check(
            lambda x, w, b: functional.group_norm(x, 3, 1e-5, w, b, "NCL"),
            [normal(41, 12, 77), normal(12), normal(12)],
            lambda *x: normalized(*x, 3),
        )

    def test_products_with_16_bit_weights(self):
        for dtype, rows, turns in itertools.product(["float16", "bfloat16"], [1, 9], [False, True]):
            x, stored = normal(rows, 1100), paddle.to_tensor(normal(1100, 1100)).astype(dtype)
            weight = stored[:131].T if turns else stored[:, :1061]
            wanted = x.astype(float) @ weight.astype("float64").numpy()
            assert_allclose(
                (paddle.to_tensor(x) @ weight).numpy(), wanted, 0, 5e-6 * abs(wanted).max()
            )

    def test_one_row_meets_large_factors_and_weights_that_are_not_finite(self):
        for dtype, factor, weight in itertools.product(
            ["float16", "bfloat16"], [1, 1e9, 1e-30], [3, 2**-20, np.inf, np.nan]
        ):
            stored = np.ones((8, 64), "float32")
            stored[5, 7] = stored[2, 40] = weight
            y = paddle.full([1, 8], factor) @ paddle.to_tensor(stored).astype(dtype)
            assert_allclose(y.numpy(), np.full((1, 8), factor) @ stored, 1e-6)

    def test_fourier_transforms_of_any_length(self):
        for n, signals in itertools.product([1, 2, 12, 49, 61, 67, 1000, 3 << 13], [1, 11]):
            x = normal(signals, n, 2).astype(float).view(complex)[..., 0]
            for name, given in [("fft", x), ("ifft", x.real), ("ihfft", x.real), ("hfft", x)]:
                wanted = getattr(np.fft, name)(given.T, n + n // 4, 0)
                found = getattr(paddle.fft, name)(paddle.to_tensor(given).T, n + n // 4, 0)
                assert_allclose(found.numpy(), wanted, 0, 1e-13 * abs(wanted).max())

    def test_factorings_that_go_by_blocks(self):
        for shape in [(150, 70), (70, 101), (90, 90)]:
            a, b = normal(*shape).astype(float), normal(shape[0], 3).astype(float)
            a[:, 40] *= shape[0] != shape[1]
            x, linalg = paddle.to_tensor(a), paddle.linalg
            if shape[0] != shape[1]:
                for found, wanted in zip(linalg.qr(x), np.linalg.qr(a), strict=True):
                    assert_allclose(found.numpy(), wanted, 0, 1e-11)
            u, s, vh = (part.numpy() for part in linalg.svd(x))
            assert_allclose(s, np.linalg.svd(a)[1], 0, 1e-11)
            assert_allclose(u * s @ vh, a, 0, 1e-11)
            solution = linalg.lstsq(x, paddle.to_tensor(b))[0]
            assert_allclose(solution.numpy(), np.linalg.lstsq(a, b, None)[0], 0, 1e-10)
            for half in "LU":
                values, vectors = (part.numpy() for part in linalg.eigh(x @ x.T, half))
                assert_allclose(vectors * values @ vectors.T, a @ a.T, 0, 1e-10)

    def test_searches_in_long_rows(self):
        for dtype in ["float32", "float64", "int64"]:
            x = np.round(normal(5, 777) * 3).astype(dtype)
            if dtype != "int64":
                x[1, [300, 600]], x[2], x[3, 500] = np.nan, -np.inf, np.inf
            for name in ["argmax", "argmin"]:
                found = getattr(paddle, name)(paddle.to_tensor(x), 1)
                assert_array_equal(found.numpy(), getattr(np, name)(x, 1))
            for side, row in itertools.product(["left", "right"], np.sort(x)):
                found = paddle.searchsorted(paddle.to_tensor(row), paddle.to_tensor(x), side=side)
                assert_array_equal(found.numpy(), np.searchsorted(row, x, side))

    def test_long_ranges_and_short_rows(self):
        assert_array_equal(paddle.arange(9, -30_000, -7).numpy(), np.arange(9, -30_000, -7))
        assert_allclose(paddle.linspace(1, 2, 9001).numpy(), np.linspace(1, 2, 9001), 2e-7)
        x, picks = normal(500, 3), random.integers(0, 500, 400)
        rows = paddle.to_tensor(x)
        assert_array_equal(rows[paddle.to_tensor(picks)].numpy(), x[picks])
        found = paddle.where(rows[:, :1] > 0, rows * rows[0], rows)
        assert_array_equal(found.numpy(), np.where(x[:, :1] > 0, x * x[0], x))

    def test_remainders_and_neighbours_of_float32_are_exact(self):
        ends = np.float32([0, -0.0, 1, -3, 0.1, 1e-42, 1e9, 3e38, np.inf, -np.inf, np.nan])
        x, y = np.meshgrid(*[np.concatenate([ends, normal(40) * 99])] * 2)
        for name in ["remainder", "floor_divide", "nextafter"]:
            with np.errstate(all="ignore"):
                wanted = getattr(np, name)(x, y)
            found = getattr(paddle, name)(paddle.to_tensor(x), paddle.to_tensor(y))
            assert_array_equal(found.numpy(), wanted, name)

    def test_special_functions_of_float32_round_those_of_float64(self):
        ends = [0, -0.0, 1, -1, 2, 1 - 2**-24, 1e-30, -2.5, 19.9, 25, 1e30, np.inf, np.nan]
        x = np.concatenate([np.repeat(ends, 16), normal(300), abs(normal(300)) * 9])
        x = paddle.to_tensor(x.astype("float32"))
        for name in ["erfinv", "lgamma", "digamma", "i0", "i1", "i0e", "i1e"]:
            wanted = getattr(paddle, name)(x.astype("float64")).astype("float32")
            assert_allclose(getattr(paddle, name)(x).numpy(), wanted.numpy(), 2e-7, err_msg=name)

    def test_long_draws_stay_those_of_paddle(self):
        paddle.seed(3)
        draws = [paddle.randn([1501]), paddle.rand([700]), paddle.randint(0, 3 << 29, [900])]
        draws += [paddle.randn([1026], "float64"), paddle.randint(5, 9, [600])]
        # The last of each, from Paddle 3.3.1.
        wanted = [0.719687283039093, 0.4232649803161621, 827809372, 0.058510705195288275, 7]
        assert_allclose([x[-1].item() for x in draws], wanted, 1e-15)

    def test_every_float16_is_widened_exactly_and_every_boundary_rounds(self):
        halves = np.arange(1 << 16, dtype="uint16").view("float16")
        wide = halves.astype("float32")
        assert_array_equal(paddle.to_tensor(halves).astype("float32").numpy(), wide)
        assert_array_equal((paddle.ones([1, 1]) @ paddle.to_tensor(halves[None])).numpy()[0], wide)
        with np.errstate(all="ignore"):
            finite = np.append(wide[:0x7C00], np.float32(65536))
            between = (finite[1:] + finite[:-1]) / 2
            edges = np.concatenate(
                [wide, *(np.nextafter(between, between * side) for side in (0, 1, 2))]
            )
            assert_array_equal(
                paddle.to_tensor(edges).astype("float16").numpy(), edges.astype("float16")
            )

    def test_functions_that_are_computed_in_wide_batches(self):
        special = np.float32([0, -0.0, 1, -1, np.inf, -np.inf, np.nan, 1e30, 1e-30, 1e-42, 90, 3e5])
        x = np.concatenate([normal(500) * 3, special.repeat(9), np.tile(special, 12)])
        y = np.concatenate([np.round(normal(608) * 4) / 2, special.repeat(12)])
        unary = "sin cos tan asin acos atan sinh cosh asinh acosh atanh expm1 log1p log2 log10"
        binary = "pow atan2 hypot logaddexp"
        for names, arrays in [(unary, [x]), (binary, [x, y])]:
            for name in names.split():
                with self.subTest(name), np.errstate(all="ignore"):
                    wanted = getattr(np, name)(*(each.astype(float) for each in arrays)).astype(
                        "float32"
                    )
                    got = getattr(paddle, name)(*map(paddle.to_tensor, arrays)).numpy()
                    assert_allclose(got, wanted, 3e-7, 2e-7 if name == "logaddexp" else 2e-45)
                    assert_array_equal(
                        np.signbit(got)[wanted == 0], np.signbit(wanted)[wanted == 0]
                    )

    def test_elimination_in_blocks(self):
        a, b = random.standard_normal((2, 101, 101)), random.standard_normal((2, 101, 7))
        assert_allclose(
            paddle.linalg.solve(*map(paddle.to_tensor, (a, b))).numpy(), np.linalg.solve(a, b), 1e-9
        )
        for part in (a[0, :70], a[0, :, :70]):
            p, lower, upper = paddle.linalg.lu_unpack(*paddle.linalg.lu(paddle.to_tensor(part)))
            assert_allclose((p @ lower @ upper).numpy(), part, 0, 1e-12)
            self.assertLessEqual(lower.abs().max().item(), 1)

    def test_copies_of_narrow_and_of_transposed_rows(self):
        x = normal(3, 700, 70)
        assert_array_equal(paddle.to_tensor(x).mT.contiguous().numpy(), x.swapaxes(1, 2))
        parts = [paddle.to_tensor(x)[..., :3], paddle.to_tensor(x)[:, ::-1, 5:7]]
        assert_array_equal(
            paddle.concat(parts, 2).numpy(), np.dstack([x[..., :3], x[:, ::-1, 5:7]])
        )
