"""What programs do with sizes, views and writes, as ONNX Runtime runs their exports."""

import math
import unittest

from exporting import assert_agrees

import sampan as paddle
from sampan.nn import functional
from sampan.static import InputSpec

ROWS = [InputSpec([None, None])]


class OpenSizes(unittest.TestCase):
    def test_arithmetic_on_sizes(self):
        for i, function in enumerate(
            [
                lambda x: x.reshape([x.shape[0] * x.shape[1], 1]),
                lambda x: paddle.zeros([len(x) + 1, 2 * x.shape[1] - 1]),
                lambda x: x + paddle.arange(x.shape[1]).astype("float32"),
                lambda x: x[:, : x.shape[1] // 2 + 1],
                lambda x: x[:, -((x.shape[1] + 2) // 3) :],
                lambda x: x[:, x.shape[1] - 1],
                lambda x: x.sum() / x.size,
                lambda x: x / math.sqrt(x.shape[1]),
                lambda x: x * (x.shape[0] / x.shape[1]),
                lambda x: x * min(x.shape[1], 100),
                lambda x: functional.pad(x, [0, 0, 0, -x.shape[1] % 8]),
                lambda x: paddle.ones([(x.shape[1] + 7) // 8 * 8]),
                lambda x: paddle.ones([x.shape[1]] * 2).triu(1) + paddle.eye(x.shape[1]),
                lambda x: paddle.to_tensor([x.shape[0], 3, x.shape[1]]),
                lambda x: paddle.linspace(0, 1, x.shape[1]).tile([x.shape[0], 1]),
                lambda x: x[:, ::16] / x[:, ::16].shape[1],
                lambda x: x.reshape([paddle.shape(x)[1], -1]) / paddle.shape(x)[0],
                lambda x: x[paddle.arange(len(x)), x.argmax(1)],
                lambda x: paddle.arange(400)[: paddle.shape(x)[1] + 1] * int(x.numel()),
                lambda x: paddle.ones([1, 2]).expand([x.shape[0], -1]),
                lambda x: paddle.concat([x, x], 1).split([x.shape[1] - 1, 1, -1], 1)[1:],
            ]
        ):
            with self.subTest(i):
                assert_agrees(function, ROWS, [1, 1], [9, 50], [40, 333])

    def test_sizes_that_differ_only_for_long_inputs(self):
        def function(x):
            steps, start = x.shape[1], x[:, :512]
            return start.sum(1) / start.shape[1], start.sum(1) / steps

        assert_agrees(function, ROWS, [1, 3], [2, 700])

    def test_resizing_to_the_size_of_another_tensor(self):
        def function(x):
            small = functional.max_pool2d(x, 2)
            half = small.repeat_interleave(2, 3)
            gap = x.shape[3] - half.shape[3]
            return [
                functional.pad(half, [gap // 2, gap - gap // 2, 0, 0]),
                functional.avg_pool2d(x, x.shape[2:]),
                functional.interpolate(small, x.shape[2:], mode="bilinear"),
                functional.interpolate(small, x.shape[2:]),
                functional.adaptive_avg_pool2d(x, 3),
                functional.conv2d(x, paddle.ones([1, 2, 3, 3]), stride=2, padding="SAME"),
            ]

        assert_agrees(function, [InputSpec([None, 2, None, None])], [1, 7, 10], [3, 40, 23])

    def test_adaptive_max_pooling_with_even_windows(self):
        def function(x):
            return [
                functional.adaptive_max_pool3d(x, [1, 2, 3]),
                functional.adaptive_max_pool2d(x[:, 0], 2),
                functional.adaptive_max_pool1d(x.flatten(2), 1),
            ]

        assert_agrees(function, [InputSpec([None, 2, 2, 4, 6])], [1], [7])


class Writes(unittest.TestCase):
    def test_a_write_shows_in_the_base_and_in_other_views(self):
        def function(x):
            y = x * 2
            before, column, flat = y + 0, y[:, 0], y.reshape([-1])
            y.T[1:][0].add_(x[:, 0])
            y[0] += 1
            y[y > 1] = -1
            return before, y, column, flat

        assert_agrees(function, ROWS, [1, 2], [9, 50])

    def test_a_constant_is_filled_from_the_inputs(self):
        def function(x):
            out = paddle.zeros([3, 2])
            out[0] = 7
            first = out * x.sum()
            out[1:, 1].add_(x.mean())
            return first, out * 2

        assert_agrees(function, ROWS, [1, 2], [9, 50])

    def test_in_place_ops_that_change_the_shape_or_the_dtype(self):
        def function(x):
            y = x.exp()
            y.unsqueeze_(0).scale_(2)
            functional.silu(y, inplace=True)
            return y.flatten_().cast_("int32"), x.detach()

        assert_agrees(function, ROWS, [1, 2], [9, 50])
