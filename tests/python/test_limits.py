import sys
import unittest

import sampan as paddle


class Limits(unittest.TestCase):
    def test_what_is_beyond_a_limit_is_refused(self):
        circle = []
        circle.append(circle)
        for action, kind, message in [
            (lambda: paddle.ones([1] * 33), ValueError, "at most 32 axes"),
            (lambda: paddle.to_tensor(circle), ValueError, "nested too deeply"),
            (lambda: paddle.ones(range(2**31 - 1)), ValueError, "items in all"),
            (lambda: paddle.ones([2**32, 2**32]), ValueError, "too many elements"),
            (lambda: paddle.ones([2**64]), ValueError, "does not fit in int64"),
        ]:
            self.assertRaisesRegex(kind, message, action)

    @unittest.skipUnless(sys.platform == "emscripten", "a native heap has no end to reach")
    def test_a_full_heap_is_an_error_and_its_upper_half_works(self):
        held = []
        with self.assertRaises(MemoryError):
            while True:
                held.append(paddle.empty([2**26]))
        high = max(held, key=paddle.Tensor.data_ptr)
        self.assertGreater(high.data_ptr(), 2**31)
        high[-2:] = paddle.to_tensor([1.0, 2.0])
        self.assertEqual(high[-2:].numpy().tolist(), [1, 2])
        del held, high
        self.assertEqual(paddle.ones([2**26])[-1].item(), 1)
