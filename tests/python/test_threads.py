"""Python's threads beside long ops."""

import gc
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import sampan as paddle

#: Enough elements for each kernel to run without the GIL.
LARGE = 2**20


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


@unittest.skipIf(sys.platform == "emscripten", "there are no threads")
class Threads(unittest.TestCase):
    def switch_every(self, seconds):
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(seconds)

    def test_another_thread_runs_ops_during_a_long_one(self):
        # Python now never takes the GIL from a thread, so only the op can hand it over.
        self.switch_every(1000)
        x, w = paddle.ones([LARGE]), paddle.ones([512, 512], requires_grad=True)
        for name, op in {
            "map": x.exp,
            "sort": x.argsort,
            "random": lambda: paddle.randn([LARGE]),
            "product": lambda: w @ w,
            "factoring": lambda: paddle.linalg.qr(w[:128, :128].detach()),
        }.items():
            start, results = threading.Event(), []

            def meanwhile(start=start, results=results):
                start.wait()
                results.append(paddle.ones([2]).add_(paddle.ones([2])).tolist())

            (thread := threading.Thread(target=meanwhile)).start()
            start.set()
            for _ in range(200):
                if not results:
                    op()
            seen = list(results)
            thread.join()
            self.assertEqual(seen, [[2, 2]], name)

    def test_another_thread_runs_during_a_pass_of_many_short_kernels(self):
        grads, done, seen = np.zeros(2, "float32"), threading.Event(), set()

        def leaf(position):
            x = paddle.ones([1], requires_grad=True)
            x.grad = paddle.zeros([1])
            x.grad.data = paddle.from_numpy(grads[position : position + 1])
            return x

        chain = leaf(0)
        # A pass must take well over the 10 ms for which an op may hold the GIL.
        for _ in range(80_000):
            chain = chain * 1
        chain = chain + leaf(1)

        def watch():
            while not done.is_set():
                # The two gradients differ only in the middle of a pass.
                seen.add(len(set(grads.tolist())))

        (thread := threading.Thread(target=watch)).start()
        for _ in range(200):
            if 2 not in seen:
                chain.backward(retain_graph=True)
        done.set()
        thread.join()
        self.assertEqual((2 in seen, grads[0]), (True, grads[1]))

    def test_gradients_from_several_threads_all_add_up(self):
        w = paddle.ones([LARGE], requires_grad=True)

        def job():
            for _ in range(10):
                (w * 2).sum().backward()

        together(job, job, job)
        self.assertEqual((w.grad.min().item(), w.grad.max().item()), (60, 60))

    def test_an_op_never_sees_half_of_another_threads_write(self):
        x = paddle.zeros([LARGE])

        def write():
            for i in range(20):
                x.add_(paddle.ones([1]))
                x.data = paddle.full([LARGE + i], float(i))

        def read():
            return {float(y.max() - y.min()) for y in (x * 1 for _ in range(20))}

        self.assertEqual(together(write, read, read)[1:], [{0}, {0}])

    def test_threads_share_out_the_random_numbers(self):
        def draw():
            return [paddle.rand([LARGE // 8])[-4:].tolist() for _ in range(6)]

        paddle.seed(1)
        alone = draw() + draw()
        paddle.seed(1)
        first, second = together(draw, draw)
        self.assertEqual(sorted(first + second), sorted(alone))

    def test_a_hook_may_wait_for_a_thread_that_uses_the_same_tensor(self):
        w = paddle.ones([LARGE], requires_grad=True)
        y = w * 2
        y.register_hook(lambda _: together(lambda: (w * 3).sum().backward()) and None)
        y.exp().log().sum().backward()
        self.assertAlmostEqual(w.grad[0].item(), 5, places=5)

    def test_each_thread_has_its_own_grad_mode_hooks_and_errors(self):
        self.switch_every(1e-5)
        quiet = paddle.no_grad()

        def job(factor):
            def refuse(_):
                raise KeyError(factor)

            for i in range(150):
                x = paddle.ones([2], requires_grad=True)
                with quiet:
                    self.assertTrue((x * 2).stop_gradient)
                    with quiet:
                        self.assertFalse(paddle.is_grad_enabled())
                x.register_hook(lambda grad, x=x: grad * factor * x)
                y = x * 1
                del x
                if i % 10 == 0:
                    gc.collect(1)
                z = y * 1
                y.register_hook(refuse) if i % 2 else y.retain_grads()
                try:
                    z.sum().backward()
                except KeyError as error:
                    self.assertEqual((i % 2, error.args), (1, (factor,)))
                else:
                    self.assertEqual((i % 2, y.grad.tolist()), (0, [1, 1]))

        together(*(lambda factor=factor: job(factor) for factor in (2, 3, 4)))
