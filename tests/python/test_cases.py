"""Small inputs that other libraries have got wrong, across every dtype that they apply to."""

import math
import unittest

import numpy as np

import sampan as paddle

nan, inf = math.nan, math.inf
INTEGERS = ("int8", "int16", "int32", "int64")
FLOATS = ("float16", "bfloat16", "float32", "float64")


def each(dtypes):
    """Runs a test once for each dtype, with a function that makes tensors of it."""

    def decorate(test):
        def run(self):
            for dtype in dtypes:
                with self.subTest(dtype):
                    test(self, lambda data, dtype=dtype: paddle.to_tensor(data, dtype))

        return run

    return decorate


class Cases(unittest.TestCase):
    def check(self, x, expected):
        np.testing.assert_array_equal(
            x.astype("float64").numpy(), np.array(expected, float), strict=True
        )

    @each(INTEGERS + FLOATS)
    def test_floor_division_rounds_down(self, of):
        self.check(paddle.floor_divide(of([1, 2, -3]), of([-2, 1, 2])), [-1, 2, -2])
        self.check(of([1, -3]) % of([-2, 2]), [-1, 1])

    @each((*INTEGERS, "uint8"))
    def test_integer_division_by_zero_can_be_caught(self, of):
        for divide in (lambda x: x // 0, lambda x: x % 0, lambda x: 1 // (x - x)):
            self.assertRaises(ZeroDivisionError, divide, of([1, 2]))

    @each(FLOATS)
    def test_nan_wins_on_either_side_and_at_any_length(self, of):
        for op in (paddle.maximum, paddle.minimum):
            self.check(op(of([nan, 1] * 9), of([1, nan] * 9)), [nan] * 18)
        for position in range(18):
            x = of([1] * position + [nan] + [2] * (17 - position))
            self.check(paddle.stack([x.max(), x.min()]), [nan, nan])
            self.assertEqual(x.argmax().item(), position)

    @each(FLOATS)
    def test_nan_and_infinity_pass_through(self, of):
        self.check(paddle.nn.functional.relu(of([nan, inf, -inf])), [nan, inf, 0])
        self.check(paddle.nn.functional.log_softmax(of([-1, -inf])), [0, -inf])

    @each(FLOATS)
    def test_a_zero_keeps_its_sign(self, of):
        for name in ("ceil", "floor", "trunc", "round", "tanh", "erf", "sqrt", "sin", "expm1"):
            self.assertEqual(
                str(getattr(paddle, name)(of([-0.0, 0.0])).tolist()), "[-0.0, 0.0]", name
            )
        for name in ("ceil", "trunc", "round"):
            self.assertEqual(str(getattr(paddle, name)(of([-0.25])).tolist()), "[-0.0]", name)

    @each(FLOATS)
    def test_nan_sorts_highest(self, of):
        self.check(paddle.topk(of([-1, nan, 2]), 1).indices, [1])
        self.check(paddle.sort(of([inf, nan, -1])), [-1, inf, nan])

    @each(FLOATS)
    def test_the_gradient_of_a_product_with_zeros(self, of):
        x = of([[0, 2], [3, 0]]).requires_grad_()
        paddle.prod(x, axis=0).backward()
        self.check(x.grad, [[3, 0], [0, 2]])

    @each(FLOATS)
    def test_the_gradients_of_repeated_indices_add_up(self, of):
        y = of([1, 2]).requires_grad_()
        y[[0, 0]].sum().backward()
        self.check(y.grad, [2, 0])

    @each(INTEGERS + FLOATS)
    def test_a_write_from_overlapping_memory(self, of):
        a = of([[0, 1], [2, 3]])
        self.check(a.add_(a.T), [[0, 3], [3, 6]])
        b = of([0, 1, 2, 3])
        b[1:] = b[:-1]
        self.check(b, [0, 0, 1, 2])

    def test_every_slice_is_pythons(self):
        x, bounds = paddle.arange(5), (None, *range(-7, 8, 2), 0, 4)
        for key in (slice(a, b, c) for a in bounds for b in bounds for c in (1, 3, -1, -2)):
            self.assertEqual(x[key].tolist(), list(range(5))[key], key)

    @each(INTEGERS)
    def test_an_integer_tensor_times_a_fraction_is_a_float_one(self, of):
        half = of([1, 2]) * 0.5
        self.assertEqual((half.dtype, half.tolist()), (paddle.float32, [0.5, 1]))
