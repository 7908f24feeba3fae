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
