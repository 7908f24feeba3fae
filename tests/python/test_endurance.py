import contextlib
import ctypes
import gc
import itertools
import sys
import unittest

import sampan as paddle
from sampan import nn
from sampan._bridge.transport import transport
from sampan._generated import ops

TIMES = 100_000
#: Freed blocks wait to be used again, so a heap's size wavers. One word a round would be 400 KB.
SLACK = {"heap": 100_000, "objects": 1000}


class Usage(ctypes.Structure):
    _fields_ = (("words", ctypes.c_size_t * 10),)


def heap_bytes():
    """All that the core's malloc has given out."""
    if sys.platform == "emscripten":
        from _sampan_wasm import heap_bytes

        return heap_bytes()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = Usage
    words = mallinfo().words
    return words[4] + words[7]


def measure():
    gc.collect()
    held = transport.tensors(), ops.bytes_in_use()
    return {"held": held, "heap": heap_bytes(), "objects": sys.getallocatedblocks()}


def raise_in_hook():
    x = paddle.to_tensor([1.0], stop_gradient=False)
    x.register_hook(lambda _: {}["from the hook"])
    x.square().backward()


@unittest.skipIf(sys.platform == "darwin", "the size of the heap is asked of glibc")
class Endurance(unittest.TestCase):
    def assert_leaves_nothing(self, round_):
        for i in range(2000):
            round_(i)
        before = measure()
        for i in range(TIMES):
            round_(i)
        after = measure()
        self.assertEqual(after["held"], before["held"])
        for name, slack in SLACK.items():
            self.assertLess(after[name] - before[name], slack, name)

    def test_caught_errors(self):
        mistakes = [
            (lambda: paddle.ones([2, 3]) @ paddle.ones([2, 3]), ValueError),
            (lambda: paddle.to_tensor([1]) // 0, ZeroDivisionError),
            (lambda: paddle.zeros([2**50]), MemoryError),
            (lambda: paddle.to_tensor([[1], [2, 3]]), ValueError),
            (lambda: paddle.ones([2])[5], IndexError),
            (lambda: paddle.add(lambda: 1, object()), TypeError),
            (raise_in_hook, KeyError),
        ]

        def err(i):
            mistake, kind = mistakes[i % len(mistakes)]
            self.assertRaises(kind, mistake)

        self.assert_leaves_nothing(err)

    def test_training_steps(self):
        net = nn.Sequential(nn.Linear(3, 8), nn.ReLU(), nn.Linear(8, 1))
        adam = paddle.optimizer.Adam(parameters=net.parameters())

        def loss():
            x = paddle.randn([4, 3])
            return nn.functional.mse_loss(net(x), x.sum(1, keepdim=True))

        def step(_):
            loss().backward()
            adam.step()
            adam.clear_grad()

        paddle.seed(1)
        self.assert_leaves_nothing(step)
        self.assertLess(loss().item(), 0.01)


class Interrupts(unittest.TestCase):
    def test_a_call_works_again_wherever_one_was_interrupted(self):
        def interrupt_at(wanted):
            lines = itertools.count()

            def trace(_frame, event, _argument):
                if event == "line" and next(lines) == wanted:
                    raise KeyboardInterrupt
                return trace

            return trace

        paddle.to_tensor([1.0])
        for line in range(60):
            with contextlib.suppress(KeyboardInterrupt):
                sys.settrace(interrupt_at(line))
                paddle.to_tensor([1.0])
            sys.settrace(None)
            self.assertRegex(paddle.to_tensor([2.0]).name, r"^generated_tensor_\d+$")
