import unittest

import sampan as paddle


def grid(rows=3, columns=4):
    return paddle.arange(rows * columns, dtype="float32").reshape([rows, columns])


def variable(x):
    return paddle.to_tensor(x, stop_gradient=False)


def ints(data):
    return paddle.to_tensor(data, "int64")


class Views(unittest.TestCase):
    def follows_writes(self, op):
        x = paddle.ones([4, 4])
        result = op(x)
        x.zero_()
        return not result.any()

    def test_these_share_memory_as_in_paddle(self):
        for i, op in enumerate(
            [
                paddle.ravel,
                paddle.diagonal,
                paddle.atleast_3d,
                lambda x: x.unflatten(1, [2, 2]),
                lambda x: x.view(8, 2),
                lambda x: x.view("int32"),
                lambda x: x.as_strided([2], [1]),
                lambda x: x.unfold(0, 2, 1),
                lambda x: x.strided_slice([0], [0], [4], [2]),
                lambda x: x.split_with_sizes([1, 3])[0],
                lambda x: x.tensor_split([1])[0],
                lambda x: x.unbind()[0],
            ]
        ):
            with self.subTest(i):
                self.assertTrue(self.follows_writes(op))

    def test_these_copy_as_in_paddle(self):
        for i, op in enumerate(
            [
                paddle.diag,
                paddle.crop,
                paddle.rot90,
                paddle.assign,
                lambda x: x.expand_as(x),
                lambda x: x.tile([1, 1]),
                lambda x: x.repeat_interleave(1),
                lambda x: x.flip([]),
                lambda x: x.roll(0),
                lambda x: x.split(1)[0],
                lambda x: x.tensor_split(2)[0],
                lambda x: x.unstack()[0],
            ]
        ):
            with self.subTest(i):
                self.assertFalse(self.follows_writes(op))

    def test_a_write_to_one_part_reaches_the_gradient_of_the_whole(self):
        x = variable([1.0, 2.0, 3.0])
        y = x * 1
        first, second, _ = y.unbind()
        first.multiply_(paddle.to_tensor(5.0))
        (y.sum() + second).backward()
        self.assertEqual(x.grad.tolist(), [5, 2, 1])

    def test_as_strided_counts_bytes_from_the_start_of_the_storage(self):
        self.assertEqual(grid()[1].as_strided([2, 2], [1, -2], 8).tolist(), [[2, 0], [3, 1]])

    def test_as_strided_sums_the_gradients_of_shared_elements(self):
        x = variable([1.0, 2.0, 3.0, 4.0])
        x[1:2].as_strided([2, 2], [1, 1]).sum().backward()
        self.assertEqual(x.grad.tolist(), [1, 2, 1, 0])

    def test_as_strided_stays_within_the_storage(self):
        for args in ([13], [1]), ([2], [-1]), ([2], [2**63 - 1]), ([1], [1], 48), ([1], [1], 1):
            with self.subTest(args), self.assertRaises(ValueError):
                grid().as_strided(*args)


class Sequences(unittest.TestCase):
    def test_arange_rounds_as_paddle_does(self):
        self.assertEqual(paddle.arange(0, 1, 0.1).tolist()[-1], 0.9000000953674316)

    def test_a_long_arange_does_not_drift(self):
        self.assertAlmostEqual(paddle.arange(0, 200, 0.001)[-1].item(), 199.999, delta=0.02)


class Spellings(unittest.TestCase):
    def test_pytorch_forms(self):
        x, index = grid(2, 2), ints([[1, 0]])
        self.assertEqual(x.gather(0, index).tolist(), [[2, 1]])
        self.assertEqual(x.scatter(0, index, value=9).tolist(), [[0, 9], [9, 3]])
        self.assertEqual(x.index_add(1, ints([0]), x[:, 1:], alpha=2).tolist(), [[2, 1], [8, 3]])
        self.assertEqual(x.transpose(0, 1).tolist(), [[0, 2], [1, 3]])
        self.assertEqual(x.transpose(dim0=0, dim1=1).tolist(), [[0, 2], [1, 3]])
        self.assertEqual(x.permute(0, 1).tolist(), x.tolist())

    def test_where(self):
        x = grid(2, 2)
        self.assertEqual([axis.tolist() for axis in paddle.where(x > 1)], [[1, 1], [0, 1]])
        self.assertIs(paddle.where_(x > 1, x, -x), x)
        self.assertEqual(x.tolist(), [[0, -1], [2, 3]])

    def test_variadic_forms(self):
        self.assertEqual([x.shape for x in paddle.atleast_2d(1, [1, 2])], [[1, 1], [1, 2]])
        self.assertEqual(paddle.broadcast_shapes([2, 1], [3], [4, 1, 1]), [4, 2, 3])
        self.assertEqual(paddle.meshgrid(ints([1, 2]), ints([3]))[1].tolist(), [[3], [3]])

    def test_assign(self):
        self.assertEqual(paddle.assign(0.1).tolist(), [0.1])
        output = paddle.zeros([1])
        self.assertIs(paddle.assign([1, 2], output), output)
        self.assertEqual(output.tolist(), [1, 2])

    def test_paddle_2(self):
        self.addCleanup(paddle.set_dialect, 3)
        paddle.set_dialect(2)
        self.assertEqual([part.shape for part in grid().chunk((2, 1))], [[2, 4], [1, 4]])
        self.assertEqual(paddle.where(ints([0, 1]) > 0)[0].tolist(), [[1]])


class BadInput(unittest.TestCase):
    def test_each_raises_the_error_of_paddle_and_changes_nothing(self):
        x, far = grid(), ints([5])
        for i, (error, call) in enumerate(
            [
                (IndexError, lambda: x.gather(far)),
                (IndexError, lambda: x.take_along_axis(far[None], 0)),
                (IndexError, lambda: x.scatter_(ints([0, 5]), x[1:])),
                (ValueError, lambda: x.index_select(far)),
                (ValueError, lambda: x.gather_nd(far[None])),
                (ValueError, lambda: x.take(ints([12]))),
                (ValueError, lambda: x.split(2)),
                (ValueError, lambda: x.split([2, 2])),
                (ValueError, lambda: x.tile([-1])),
                (ValueError, lambda: x.T.view([12])),
                (ValueError, lambda: x.unfold(0, 4, 1)),
                (ValueError, lambda: x.diagonal(0, 0, 0)),
                (ValueError, lambda: x[0].tril_()),
                (ValueError, lambda: paddle.nn.functional.one_hot(far, 5)),
                (ValueError, lambda: paddle.linspace(0, 1, -1)),
                (TypeError, lambda: x.chunk([2, 1])),
                (TypeError, lambda: paddle.eye(-1)),
                (RuntimeError, lambda: x.select_scatter(x[0], 1, 0)),
            ]
        ):
            with self.subTest(i), self.assertRaises(error):
                call()
        self.assertEqual(x.tolist(), grid().tolist())
