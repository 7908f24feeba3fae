"""Python's collector sees the hooks and PyLayer contexts that the graph holds."""

import gc
import unittest
import weakref

import sampan as paddle
from sampan import torch
from sampan._generated import ops


def leaf():
    return paddle.to_tensor([1.0, 2.0], stop_gradient=False)


class Watcher(paddle.nn.Layer):
    def __init__(self):
        super().__init__()
        self.linear = paddle.nn.Linear(2, 2)
        self.linear.weight.register_hook(self.triple)

    def triple(self, grad):
        return grad * 3

    def forward(self, x):
        self.hidden = x * x
        self.hidden.register_hook(self.triple)
        self.result = self.linear(self.hidden)
        return self.hidden + 1


class Holder:
    pass


class Double(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x, holder):
        ctx.holder = holder
        return x * 2, x * 4

    @staticmethod
    def backward(ctx, first, second):
        return first * 2 + second * 4


class Cycles(unittest.TestCase):
    def setUp(self):
        gc.collect()
        self.before = ops.bytes_in_use()

    def assert_collected(self, alive):
        gc.collect()
        self.assertEqual((alive(), ops.bytes_in_use()), (None, self.before))

    def test_a_layer_with_its_own_method_as_a_hook(self):
        layer = Watcher()
        layer(leaf()).sum().backward(retain_graph=True)
        alive = weakref.ref(layer)
        del layer
        self.assert_collected(alive)

    def test_a_hook_stays_while_another_tensor_leads_to_it(self):
        x, layer = leaf(), Watcher()
        y, alive = layer(x), weakref.ref(layer)
        del layer
        for generation in (0, 1, 2, 2):
            gc.collect(generation)
        y.sum().backward(retain_graph=True)
        self.assertEqual(x.grad.tolist(), [6, 12])
        del x, y
        self.assert_collected(alive)

    def test_a_hook_that_refers_to_its_tensor_a_view_or_a_gradient(self):
        def graded(x):
            x.sum().backward()
            return x.grad

        for hooked in (lambda x: x, lambda x: x[1:], graded):

            def make(hooked=hooked):
                x = leaf()
                y = hooked(x)
                y.register_hook(lambda grad: grad * x * y)
                return weakref.ref(x)

            self.assert_collected(make())

    def test_a_torch_tensor(self):
        def make():
            x = torch.ones(2, requires_grad=True)
            x.register_hook(lambda grad: grad * x)
            return weakref.ref(x)

        self.assert_collected(make())

    def test_a_context_that_leads_to_the_outputs_of_its_pylayer(self):
        x, holder = leaf(), Holder()
        holder.first, second = Double.apply(x, holder)
        alive = weakref.ref(holder)
        del holder
        gc.collect()
        second.sum().backward(retain_graph=True)
        self.assertEqual(x.grad.tolist(), [4, 4])
        del x, second
        self.assert_collected(alive)

    def test_a_collection_during_a_backward_pass_spares_the_hooks_to_come(self):
        x = leaf()
        y = Watcher()(x) * 1
        z = y * 1
        y.register_hook(lambda grad: (gc.collect(), grad * 2)[1])
        del y
        z.sum().backward()
        self.assertEqual(x.grad.tolist(), [12, 24])

    def test_collections_at_every_allocation_disturb_no_call(self):
        self.addCleanup(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(1, 1, 10**6)
        for _ in range(30):
            Watcher()(x := leaf()).sum().backward()
            self.assertEqual(x.grad.tolist(), [6, 12])

    def test_a_loop_needs_no_full_collection(self):
        self.addCleanup(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(100, 10, 10**6)
        alive = weakref.WeakSet()
        for _ in range(1000):
            alive.add(layer := Watcher())
            layer(leaf())
        self.assertLess(len(alive), 500)

    def test_a_hook_in_no_cycle_goes_with_its_last_reference(self):
        x, holder = leaf(), Holder()
        x.register_hook(lambda grad, holder=holder: None)
        alive = weakref.ref(holder)
        del holder
        gc.collect()
        self.assertIsNotNone(alive())
        del x
        self.assertIsNone(alive())
