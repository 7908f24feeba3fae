"""Tensors and NumPy arrays with the same elements. What NumPy does to a copy is the reference."""

import gc
import io
import pickle
import sys
import unittest
import weakref
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import sampan as paddle
from sampan import torch

DTYPES = "bool uint8 int8 int16 int32 int64 int float16 float32 float64 complex64 complex128"
VIEWS = {
    "whole": lambda a: a,
    "transposed": lambda a: a.T,
    "with gaps": lambda a: a[1::2, ::3],
    "backwards": lambda a: a[::-1, 4:0:-2],
    "0-D": lambda a: a[2, 3, ...],
    "with a new axis": lambda a: a[:, None, 2],
}
SHARERS = (paddle.from_numpy, paddle.from_dlpack, torch.from_numpy, torch.as_tensor)


class FromNumpy(unittest.TestCase):
    def test_writes_show_on_both_sides_for_every_dtype_and_layout(self):
        for dtype in DTYPES.split():
            for name, view in VIEWS.items():
                with self.subTest(dtype=dtype, view=name):
                    array = np.arange(24).reshape(4, 6).astype(dtype)
                    expected, x = array.copy(), paddle.from_numpy(view(array))
                    self.assertEqual(x.dtype, paddle.to_tensor(array).dtype)
                    self.assertEqual(x.tolist(), view(expected).tolist())
                    x.zero_()
                    view(expected)[...] = 0
                    self.assertEqual(array.tolist(), expected.tolist())
                    array[...] = 1
                    self.assertEqual(x.numpy().tolist(), view(array).tolist())

    def test_size_does_not_matter(self):
        for share in SHARERS:
            array = np.zeros(2**20 + 1, "float32")
            x = share(array)
            array[-1], x[0] = 5, 7
            self.assertEqual((x[-1].item(), array[0], x.sum().item()), (5, 7, 12))

    def test_every_kind_of_write_reaches_the_array(self):
        ones, mask = paddle.ones([2, 2]), paddle.to_tensor([[True, False], [False, True]])

        def step(x, optimizer):
            x.stop_gradient = False
            x.sum().backward()
            optimizer(0.5, parameters=[x]).step()

        for write in (
            lambda x: x.add_(ones),
            lambda x: x.__setitem__(mask, 9),
            lambda x: x.__setitem__([1], 9),
            lambda x: x.T[0].fill_(9),
            lambda x: x.reshape_([4]).scale_(2),
            lambda x: x.masked_fill_(mask, 9),
            lambda x: x.fill_diagonal_(9),
            lambda x: x.uniform_(7, 8, seed=1),
            lambda x: x.set_value(ones),
            lambda x: x.copy_(ones),
            lambda x: paddle.assign(ones, x),
            lambda x: paddle.exp(ones, out=x),
            lambda x: step(x, paddle.optimizer.SGD),
            lambda x: step(x, paddle.optimizer.Adam),
            lambda x: step(x, paddle.optimizer.Lamb),
        ):
            array = np.array([[1, 2], [3, 4]], "float32")
            write(plain := paddle.to_tensor(array))
            self.assertNotEqual(plain.flatten().tolist(), [1, 2, 3, 4])
            write(paddle.from_numpy(array))
            self.assertEqual(array.ravel().tolist(), plain.flatten().tolist())

    def test_two_tensors_over_one_array_may_overlap(self):
        array = np.arange(4000.0)
        paddle.from_numpy(array[2::2])[:] = paddle.from_numpy(array[:-2:2])
        expected = np.arange(4000.0)
        expected[2::2] -= 2
        self.assertEqual(array.tolist(), expected.tolist())

    def test_a_read_only_array_is_followed_and_never_written(self):
        for share in SHARERS:
            array = np.zeros(3)
            x = share(np.broadcast_to(array, (1, 3)))
            array[0] = 5
            with self.assertRaisesRegex((ValueError, RuntimeError), "read-only"):
                x[0, 1] = 7
            self.assertEqual((x.tolist(), array.tolist()), ([[5, 0, 0]], [5, 0, 0]))
        self.assertFalse(x.numpy().flags.writeable)

    def test_an_optimizer_does_not_write_to_read_only_memory(self):
        x = paddle.from_numpy(np.frombuffer(contents := bytes(bytearray(8)), "float32"))
        x.stop_gradient = False
        x.sum().backward()
        with self.assertRaisesRegex(ValueError, "read-only"):
            paddle.optimizer.SGD(1.0, parameters=[x]).step()
        self.assertEqual(list(contents), [0] * 8)

    def test_what_cannot_be_shared_is_refused_and_can_be_copied(self):
        for array, reason in (
            (np.ones(2, ">f4"), "byte order"),
            (np.zeros(9, "uint8")[1:].view("float32"), "not aligned"),
            (np.ones(2, "complex64, float32")["f0"], "not aligned"),
            (np.array([0, 255], "uint8").view(bool), "byte 255"),
        ):
            with self.assertRaisesRegex(ValueError, reason):
                paddle.from_numpy(array)
            with self.assertRaisesRegex(BufferError, reason):
                paddle.from_dlpack(array)
            self.assertEqual(paddle.to_tensor(array).tolist(), array.tolist())
            self.assertEqual(paddle.from_dlpack(array, copy=True).tolist(), array.tolist())

    def test_an_empty_array(self):
        self.assertEqual(paddle.from_numpy(np.zeros((2, 0, 3))).shape, [2, 0, 3])
        self.assertEqual(torch.zeros(2, 0).numpy().shape, (2, 0))

    def test_the_array_lives_as_long_as_any_view(self):
        array = np.arange(4.0)
        alive, tail = weakref.ref(array), paddle.from_numpy(array)[2:]
        del array
        self.assertEqual((tail.tolist(), alive() is None), ([2, 3], False))
        del tail
        self.assertIsNone(alive())

    def test_a_gradient_flows_to_a_strided_array(self):
        x = paddle.from_numpy(np.arange(6.0)[::-2])
        x.stop_gradient = False
        (x * x).sum().backward()
        self.assertEqual(x.grad.tolist(), [10, 6, 2])

    @unittest.skipUnless(sys.platform == "emscripten", "the default integer has 64 bits")
    def test_a_value_too_wide_for_the_default_integer_is_refused(self):
        x = paddle.from_numpy(array := np.array([1, 2]))
        with self.assertRaisesRegex(ValueError, "does not fit"):
            x[0] = 2**40
        self.assertEqual((x.tolist(), array.tolist()), ([1, 2], [1, 2]))


class TorchNumpy(unittest.TestCase):
    def test_a_write_to_a_temporary_array_shows(self):
        for size in (3, 2**20 + 1):
            z = torch.zeros(size)
            z.numpy()[0] = 5
            np.asarray(z[1:])[0] = 6
            self.assertEqual(z[:3].tolist(), [5, 6, 0])

    def test_the_arrays_of_views_share_with_each_other_and_outlive_the_tensor(self):
        for x in (torch.arange(6), torch.from_numpy(np.arange(6))):
            whole, column = x.numpy(), x.view(2, 3)[:, 1].numpy()
            column[1] = 9
            x += 1
            self.assertEqual(column.tolist(), [2, 10])
        del x
        gc.collect()
        torch.full((6,), -1).numpy()
        self.assertEqual(whole.tolist(), [1, 2, 3, 4, 10, 6])

    def test_a_new_tensor_never_gets_the_array_of_a_freed_one(self):
        arrays = [torch.full((4,), i).numpy() for i in range(5)]
        self.assertEqual([array[0] for array in arrays], [0, 1, 2, 3, 4])

    def test_a_gradient_that_adds_up_shows_in_its_array(self):
        w = torch.ones(2, requires_grad=True)
        w.sum().backward()
        seen = w.grad.numpy()
        w.sum().backward()
        self.assertEqual(seen.tolist(), [2, 2])

    def test_constructors_share_unless_they_cast_or_copy(self):
        array = np.zeros(1, "float32")
        makers = (torch.Tensor, torch.FloatTensor, torch.DoubleTensor, torch.tensor)
        made = [make(array) for make in makers] + [torch.as_tensor(array, torch.int64)]
        copy = np.array(made[0])
        array[0] = 5
        self.assertEqual([x.item() for x in (*made, copy)], [5, 5, 0, 0, 0, 0])


class Int32(unittest.TestCase):
    """In Pyodide, NumPy spells int32 and its default integer alike."""

    def test_a_dtype_survives_each_round_trip(self):
        def through(save, load):
            def trip(array):
                save(stream := io.BytesIO(), array)
                return load(io.BytesIO(stream.getvalue()))

            return trip

        def through_paddle(array):
            with TemporaryDirectory() as folder:
                paddle.save({"a": array}, path := str(Path(folder, "a.pdparams")))
                self.assertEqual(paddle.load(path)["a"].dtype, paddle.to_tensor(array).dtype)
                return paddle.load(path, return_numpy=True)["a"]

        for trip in (
            through(np.save, np.load),
            through(np.savez, lambda stream: np.load(stream)["arr_0"]),
            lambda array: pickle.loads(pickle.dumps(array)),
            lambda array: paddle.to_tensor(array).numpy(),
            lambda array: torch.from_numpy(array).numpy(),
            lambda array: torch.tensor(array).numpy(),
            through_paddle,
        ):
            for dtype, expected in (("int32", paddle.int32), (int, paddle.int64)):
                x = paddle.to_tensor(trip(np.array([[1, -2]], dtype)))
                self.assertEqual((x.dtype, x.tolist()), (expected, [[1, -2]]))

    def test_paddle_reads_the_int32_of_a_plain_pickle(self):
        stream = io.BytesIO(pickle.dumps({"a": np.ones(2, "int32")}))
        self.assertEqual(paddle.load(stream)["a"].dtype, paddle.int32)

    def test_a_big_endian_int32(self):
        self.assertEqual(paddle.to_tensor(np.ones(2, ">i4")).dtype, paddle.int32)
