import math
import unittest

import numpy as np

import sampan as paddle
from sampan import to_tensor


class Results(unittest.TestCase):
    def test_an_array_of_objects_becomes_the_dtype_that_is_asked_for(self):
        row = np.array([True, 2.5], object)
        self.assertEqual(paddle.to_tensor(row, "float32").tolist(), [1, 2.5])

    def test_topk_names_its_results(self):
        top = to_tensor([1, 3, 2]).topk(2)
        self.assertEqual((top.values.tolist(), top.indices.tolist()), ([3, 2], [1, 2]))
        self.assertTrue(repr(top).startswith("TopKRetType(values="))

    def test_optional_results_come_in_a_tuple(self):
        x = to_tensor([2, 2, 1])
        self.assertIsInstance(x.unique(), paddle.Tensor)
        self.assertIsInstance(x.unique(return_counts=True), tuple)
        self.assertIsInstance(paddle.median(x, 0, mode="min"), tuple)

    def test_pytorch_keywords_make_median_take_the_lower(self):
        x = to_tensor([1.0, 2.0, 3.0, 4.0])
        self.assertEqual(paddle.median(x, axis=0).item(), 2.5)
        self.assertEqual([part.item() for part in paddle.median(x, dim=0)], [2, 1])

    def test_softmax_has_two_default_axes(self):
        x = paddle.zeros([1, 1, 2])
        self.assertEqual(paddle.softmax(x).tolist(), [[[1, 1]]])
        self.assertEqual(paddle.nn.functional.softmax(x).tolist(), [[[0.5, 0.5]]])

    def test_out_may_come_by_position(self):
        out = to_tensor([True, True])
        self.assertIs(to_tensor([True, False]).logical_not(out), out)
        self.assertEqual(out.tolist(), [False, True])


class Writes(unittest.TestCase):
    def test_increment_changes_its_argument(self):
        counter = to_tensor([1])
        paddle.increment(counter, 2)
        self.assertEqual(counter.tolist(), [3])

    def test_cumsum_in_place_flattens_and_keeps_the_dtype(self):
        x = to_tensor([[1, 2], [3, 4]], "int32")
        x.cumsum_()
        self.assertEqual((x.tolist(), x.dtype), ([1, 3, 6, 10], paddle.int32))

    def test_complex_views_share_memory(self):
        pairs = to_tensor([[1.0, 2.0]])
        z = pairs.as_complex()
        z.add_(1j)
        z.as_real()[0, 0] = 5
        self.assertEqual(pairs.tolist(), [[5, 3]])


class Gradients(unittest.TestCase):
    def test_logcumsumexp_gives_nothing_to_masked_terms(self):
        x = to_tensor([-math.inf, -math.inf, 1.0], stop_gradient=False)
        x.logcumsumexp()[-1].backward()
        self.assertEqual(x.grad.tolist(), [0, 0, 1])

    def test_gammainc_refuses_the_gradient_that_it_lacks(self):
        shape = to_tensor([2.0], stop_gradient=False)
        with self.assertRaisesRegex(NotImplementedError, "only y"):
            paddle.gammainc(shape, to_tensor([1.0])).backward()


class BadInput(unittest.TestCase):
    def test_several_elements_are_no_number_to_paddle_or_to_matplotlib(self):
        for kind in (AssertionError, TypeError):
            self.assertRaisesRegex(kind, "one element", float, paddle.ones([2]))

    def test_raises_what_paddle_raises(self):
        x = to_tensor([1.0, 2.0])
        for error, call in [
            (ValueError, lambda: x.clip(3, 2)),
            (ValueError, lambda: x.topk(3)),
            (ValueError, lambda: x.kthvalue(0)),
            (ValueError, lambda: x.quantile(1.5)),
            (ValueError, lambda: x.var(unbiased=True, correction=2)),
            (ValueError, lambda: x.divide(x, rounding_mode="up")),
            (ValueError, lambda: (x / 0).histogram()),
            (ValueError, lambda: to_tensor([-1]).bincount()),
            (ValueError, lambda: x.cumprod(1)),
            (IndexError, lambda: x.cumsum(1)),
            (RuntimeError, lambda: x.allclose(x[:1])),
            (TypeError, x.bincount),
            (AssertionError, x.histogramdd),
        ]:
            with self.subTest(call=call), self.assertRaises(error):
                call()


class Paddle2(unittest.TestCase):
    def setUp(self):
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)

    def test_halves_round_away_from_zero(self):
        self.assertEqual(to_tensor([0.5, 2.5, -0.5]).round().tolist(), [1, 3, -1])

    def test_topk_gives_a_plain_tuple_with_ties_in_order(self):
        top = to_tensor([1, 4, 4, 3, 5]).topk(2)
        self.assertIs(type(top), tuple)
        self.assertEqual(top[1].tolist(), [4, 1])

    def test_shape_is_int32(self):
        self.assertEqual(paddle.shape(paddle.zeros([2])).dtype, paddle.int32)
