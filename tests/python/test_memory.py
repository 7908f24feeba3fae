"""Python's reference counts free tensors, with no help from the cycle collector."""

import gc
import tracemalloc
import unittest

import sampan as paddle
from sampan._generated import ops


class Memory(unittest.TestCase):
    def setUp(self):
        gc.collect()
        gc.disable()
        self.addCleanup(gc.enable)
        self.before = ops.bytes_in_use()

    def test_the_last_reference_frees_the_elements(self):
        x = paddle.ones([1000])
        view = x[10:]
        del x
        self.assertNotEqual(ops.bytes_in_use(), self.before)
        del view
        self.assertEqual(ops.bytes_in_use(), self.before)

    def test_a_long_graph_runs_backward_and_is_freed(self):
        x = y = paddle.to_tensor([1.0], "float64", stop_gradient=False)
        for _ in range(100_000):
            y = y + x
        y.backward(retain_graph=True)
        self.assertEqual(x.grad.item(), 100_001)
        del x, y
        self.assertEqual(ops.bytes_in_use(), self.before)

    def test_crossing_the_bridge_leaves_nothing_in_pythons_heap(self):
        def work(rounds):
            for _ in range(rounds):
                x = paddle.to_tensor([1.0, 2.0], stop_gradient=False)
                x.register_hook(lambda g: g * len(g))
                x.sum().backward()
                self.assertEqual((x.shape, x.grad.numpy().tolist()), ([2], [2, 2]))
            gc.collect()
            return tracemalloc.get_traced_memory()[0]

        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        warm = work(200)
        self.assertLess(work(1000) - warm, 4000)
