"""Paddle 2.3's shapes, and the hints that lead to them."""

import gc
import linecache
import sys
import threading
import unittest

import sampan as paddle
from sampan import torch
from sampan._environment.aliases import install_aliases
from sampan._environment.tracebacks import format_error
from sampan._generated import ops


class Paddle2(unittest.TestCase):
    def setUp(self):
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)
        self.x = paddle.to_tensor([[1.0, 2.0], [3.0, 4.0]], stop_gradient=False)

    def test_scalars_have_one_axis(self):
        x = self.x
        for scalar in (paddle.to_tensor(1), x.sum(), x.mean(), x[0, 1], x[0][1], x.argmax()):
            self.assertEqual(repr(scalar.shape), "[1]")
        self.assertEqual(x.sum().numpy()[0], 10)

    def test_a_scalar_still_starts_a_backward_pass(self):
        (self.x[0, 1] * self.x.sum()).backward()
        self.assertEqual(self.x.grad.tolist(), [[2, 12], [2, 2]])

    def test_a_scalar_as_an_index_drops_its_axis(self):
        x, second = self.x.detach(), self.x[0].argmax()
        self.assertEqual((x[second].tolist(), x[:, second].tolist()), ([3, 4], [2, 4]))
        self.assertEqual((x[[1]].shape, x[second[None]].shape), ([1, 2], [1, 1, 2]))
        x[:, second] = paddle.to_tensor([7.0, 8.0])
        self.assertEqual(x.index_put((second,), x[:1]).tolist(), [[1, 7], [1, 7]])

    def test_a_gradient_can_be_zeroed_in_place(self):
        self.x.sum().backward()
        self.x.grad.zero_()
        (self.x * 3).sum().backward()
        self.assertEqual(self.x.grad.tolist(), [[3, 3], [3, 3]])

    def test_a_tensor_of_sizes_may_hold_floats(self):
        self.assertEqual(paddle.zeros(paddle.to_tensor([2.0, 3.5])).shape, [2, 3])

    def test_older_names_and_types(self):
        self.assertIs(type(paddle.topk(self.x, 1)), tuple)
        self.assertEqual(str(self.x.type), "VarType.LOD_TENSOR")
        self.assertEqual(paddle.__version__[:3], "2.3")

    def test_torch_keeps_its_scalars(self):
        self.assertEqual(repr(torch.ones(2).sum()), "tensor(2.)")
        self.assertEqual(self.x.sum().shape, [1])

    def test_torch_keeps_its_kinds_of_error(self):
        self.assertRaises(IndexError, torch.ones(2).sum, 3)
        self.assertRaises(RuntimeError, torch.ones(2).reshape, 3)
        self.assertRaises(ValueError, self.x.sum, 3)

    @unittest.skipIf(sys.platform == "emscripten", "Pyodide has no threads")
    def test_a_thread_under_torch_runs_beside_one_in_paddle_2(self):
        inside, done, seen = threading.Event(), threading.Event(), []

        def under_torch():
            def wait(_grad):
                inside.set()
                done.wait(60)

            w = torch.ones(2, requires_grad=True)
            w.register_hook(wait)
            w.sum().backward()
            seen.extend(tuple(w.sum().shape) for _ in range(2000))

        (thread := threading.Thread(target=under_torch)).start()
        self.assertTrue(inside.wait(60))
        # The other thread is now in the middle of a call of torch's.
        shapes = [self.x.sum().shape]
        done.set()
        shapes += [self.x.sum().shape for _ in range(2000)]
        thread.join()
        self.assertEqual((shapes, seen), ([[1]] * 2001, [()] * 2000))

    def test_only_a_held_tensor_keeps_its_gradient(self):
        def bytes_after_backward():
            held = paddle.ones([1000], requires_grad=True) * 2
            y = held
            for _ in range(20):
                y = y + 1
            y.sum().backward(retain_graph=True)
            self.assertEqual(held.grad.tolist(), [1] * 1000)
            return ops.bytes_in_use()

        gc.collect()
        before = ops.bytes_in_use()
        # The leaf, `held` and `y`, each with a gradient.
        self.assertLess(bytes_after_backward() - before, 7 * 4000)


class Hints(unittest.TestCase):
    def report(self, source):
        install_aliases()
        prelude = "import paddle; loss = paddle.ones([2]).sum()\n"
        lines = (prelude + source).splitlines(keepends=True)
        linecache.cache["<cell>"] = (0, None, lines, "<cell>")
        try:
            exec(compile(prelude + source, "<cell>", "exec"), {})
        except Exception as error:
            return format_error(error)
        self.fail("it raised nothing")

    def test_treating_a_scalar_as_a_vector_names_the_switch(self):
        for source in (
            "loss.numpy()[0]",
            "loss[0]",
            "loss.tolist()[0]",
            "len(loss)",
            "len(loss.numpy())",
            "[value] = loss.numpy()",
        ):
            with self.subTest(source):
                self.assertEqual(self.report(source).count("--paddle 2"), 1)

    def test_other_mistakes_do_not(self):
        for source in ("n = 3; n[0]", "paddle.ones([2]).numpy()[2]"):
            with self.subTest(source):
                self.assertNotIn("--paddle 2", self.report(source))

    def test_a_missing_name_points_to_the_list(self):
        for source in ("paddle.sparse_thing", "loss.no_such", "import paddle.no_such"):
            with self.subTest(source):
                self.assertRegex(self.report(source), "Sampan has no .*docs/compatibility.md")
