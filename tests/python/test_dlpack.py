import sys
import unittest

import numpy as np

import sampan as paddle


@unittest.skipIf(sys.platform == "emscripten", "NumPy and the core have separate memories")
class DLPack(unittest.TestCase):
    def test_an_array_sees_a_strided_tensor_and_outlives_it(self):
        x = paddle.arange(6).reshape([2, 3])
        array = np.from_dlpack(x.T)
        x[0, 1] = 9
        del x
        self.assertEqual(array.tolist(), [[0, 3], [9, 4], [2, 5]])

    def test_a_tensor_is_made_from_an_array(self):
        for dtype in ("bool", "uint8", "int64", "float16", "float64", "complex64"):
            x = paddle.from_dlpack(np.array([[0, 1], [1, 1]], dtype)[::-1])
            self.assertEqual((x.dtype, x.tolist()), (getattr(paddle, dtype), [[1, 1], [0, 1]]))

    def test_a_capsule_makes_the_round_trip(self):
        capsule = paddle.utils.dlpack.to_dlpack(paddle.to_tensor([1.5, 2.5]))
        self.assertEqual(paddle.utils.dlpack.from_dlpack(capsule).tolist(), [1.5, 2.5])

    def test_a_capsule_is_shared_and_used_up(self):
        array = np.zeros((2, 3))
        x = paddle.from_dlpack(capsule := array[::-1, ::2].__dlpack__())
        x[0, 1], array[0, 0] = 5, 7
        self.assertEqual((x.tolist(), array.tolist()), ([[0, 5], [7, 0]], [[7, 0, 0], [0, 0, 5]]))
        with self.assertRaisesRegex(BufferError, "used up"):
            paddle.from_dlpack(capsule)

    def test_a_copy_is_made_on_request(self):
        x = paddle.zeros([2])
        copies = paddle.from_dlpack(paddle.to_dlpack(x), copy=True), np.from_dlpack(x, copy=True)
        shared = paddle.from_dlpack(paddle.to_dlpack(x), copy=False)
        x[0] = 5
        self.assertEqual([y.tolist()[0] for y in (*copies, shared)], [0, 0, 5])

    def test_read_only_memory_stays_so_in_both_directions(self):
        array = np.frombuffer(bytes(8), "float32")
        x = paddle.from_dlpack(array.__dlpack__(max_version=(1, 0)))
        with self.assertRaisesRegex(ValueError, "read-only"):
            x.zero_()
        self.assertFalse(np.from_dlpack(x).flags.writeable)
        with self.assertRaisesRegex(BufferError, "read-only"):
            paddle.to_dlpack(x)

    def test_a_view_that_runs_backwards_is_not_copied_unasked(self):
        x = paddle.arange(3)[::-1]
        with self.assertRaisesRegex(BufferError, "backwards"):
            np.from_dlpack(x)
        self.assertEqual(np.from_dlpack(x, copy=True).tolist(), [2, 1, 0])
