import gc
import unittest

import numpy as np

import sampan as paddle
from sampan._bridge.transport import transport
from sampan._generated import ops
from sampan.autograd import PyLayer


def variable(data):
    return paddle.to_tensor(data, "float64", stop_gradient=False)


class Cube(PyLayer):
    @staticmethod
    def forward(ctx, x, scale=1):
        ctx.save_for_backward(x, None)
        ctx.scale = scale
        return scale * x**3

    @staticmethod
    def backward(ctx, g):
        x, _ = ctx.saved_tensor()
        return g * ctx.scale * 3 * x * x


def layer(forward, backward):
    methods = {"forward": staticmethod(forward), "backward": staticmethod(backward)}
    return type("Custom", (PyLayer,), methods)


class Modes(unittest.TestCase):
    def test_blocks_nest_and_survive_errors(self):
        x = variable([1.0])
        with self.assertRaises(KeyError), paddle.no_grad():
            self.assertTrue((x * 2).stop_gradient)
            with paddle.enable_grad():
                self.assertFalse((x * 2).stop_gradient)
            raise KeyError
        self.assertTrue(paddle.is_grad_enabled())

    def test_decorators(self):
        for decorator in (paddle.no_grad, paddle.no_grad(), paddle.set_grad_enabled(False)):
            self.assertFalse(decorator(lambda: paddle.is_grad_enabled())())
        self.assertTrue(paddle.is_grad_enabled())

    def test_set_grad_enabled_acts_at_once(self):
        mode = paddle.set_grad_enabled(False)
        self.assertFalse(paddle.is_grad_enabled())
        with mode:
            pass
        self.assertTrue(paddle.is_grad_enabled())

    def test_a_hand_written_update(self):
        w = variable([1.0, 2.0])
        (w * w).sum().backward()
        with paddle.no_grad():
            w.subtract_(0.25 * w.grad)
            w.grad.zero_()
        self.assertEqual((w.tolist(), w.grad.tolist(), w.is_leaf), ([0.5, 1], [0, 0], True))


class Grad(unittest.TestCase):
    def test_higher_orders(self):
        x = variable(2.0)
        y = x**4
        for expected in (32, 48, 48):
            (y,) = paddle.grad(y, x, create_graph=True)
            self.assertEqual(y.item(), expected)
        self.assertIsNone(x.grad)

    def test_unused_inputs(self):
        x, z = variable([1.0]), variable([1.0])
        with self.assertRaisesRegex(ValueError, "allow_unused"):
            paddle.grad(x * 2, [x, z])
        self.assertIsNone(paddle.grad(x * 2, [x, z], allow_unused=True)[1])

    def test_backward_of_several(self):
        x = variable([1.0, 2.0])
        paddle.autograd.backward([x * 2, x * x], [None, paddle.to_tensor([1.0, 10.0], "float64")])
        self.assertEqual(x.grad.tolist(), [4, 42])

    def test_grad_fn(self):
        x = variable([1.0])
        self.assertEqual((x.grad_fn, (x * x).grad_fn.name()), (None, "MultiplyGradNode"))


class Hooks(unittest.TestCase):
    def test_they_see_and_replace_gradients_until_removed(self):
        x, seen = variable([1.0, 2.0]), []
        x.register_hook(lambda g: seen.append(g.tolist()))
        remover = x.register_hook(lambda g: g * 10)
        (x * x).backward()
        self.assertEqual((remover.remove(), remover.remove()), (True, False))
        (x * x).backward()
        self.assertEqual((seen, x.grad.tolist()), ([[2, 4], [2, 4]], [22, 44]))

    def test_an_exception_passes_through_unchanged(self):
        x, error = variable([1.0]), KeyError("mine")

        def hook(_):
            raise error

        y = x * 2
        y.register_hook(hook)
        with self.assertRaises(KeyError) as caught:
            y.backward()
        self.assertIs(caught.exception, error)
        self.assertIsNone(x.grad)
        self.assertTrue(paddle.is_grad_enabled())


class PyLayers(unittest.TestCase):
    def test_gradients_of_first_and_second_order(self):
        x = variable([1.0, 2.0])
        (slope,) = paddle.grad(Cube.apply(x, scale=2), x, create_graph=True)
        self.assertEqual(slope.tolist(), [6, 24])
        self.assertEqual(paddle.grad(slope, x)[0].tolist(), [12, 24])

    def test_an_unused_output_gets_zeros_or_none(self):
        for materialize, expected in ((True, [0]), (False, None)):
            seen = []

            def forward(ctx, x, materialize=materialize):
                ctx.set_materialize_grads(materialize)
                return x * 2, "label", x * 3

            def backward(ctx, first, second, seen=seen):
                seen.append(second if second is None else second.tolist())
                return first * 2

            x = variable([1.0])
            first, label, _ = layer(forward, backward).apply(x)
            first.backward()
            self.assertEqual((label, seen, x.grad.item()), ("label", [expected], 2))

    def test_an_input_returned_as_it_is_stays_a_leaf(self):
        x = variable([1.0])
        layer(lambda ctx, x: x, lambda ctx, g: -g).apply(x).backward()
        self.assertEqual((x.is_leaf, x.grad.item()), (True, -1))

    def test_outputs_can_be_constant(self):
        def forward(ctx, x):
            sign = x.sign()
            ctx.mark_non_differentiable(sign)
            return x * 1, sign

        outputs = layer(forward, lambda ctx, g, _: g).apply(variable([1.0]))
        self.assertEqual([y.stop_gradient for y in outputs], [False, True])

    def test_wrong_gradients_are_refused(self):
        for backward, message in (
            (lambda ctx, g: (g, g), "each of the 1 input tensors, got 2"),
            (lambda ctx, g: g.sum(), r"of shape \[2\]"),
        ):
            with self.assertRaisesRegex(ValueError, message):
                layer(lambda ctx, x: x * 1, backward).apply(variable([1.0, 2.0])).backward()

    def test_a_saved_tensor_must_not_change(self):
        x = variable([1.0]) * 1
        y = Cube.apply(x)
        x.add_(1)
        with self.assertRaisesRegex(RuntimeError, "Cube .* changed in place"):
            y.backward()

    def test_a_graph_that_never_runs_is_freed(self):
        def forward(ctx, x):
            ctx.held = y = x.exp()
            ctx.save_for_backward(y)
            return y

        x = variable([1.0])
        gc.collect()
        before = transport.tensors()
        layer(forward, lambda ctx, g: g).apply(x)
        gc.collect()
        self.assertEqual(transport.tensors(), before)


class Jacobians(unittest.TestCase):
    def test_a_row_is_computed_once_and_only_when_read(self):
        x, passes = variable([1.0, 2.0, 3.0]), []
        y = x * x
        y.register_hook(lambda grad: passes.append(grad.tolist()))
        matrix = paddle.autograd.jacobian(y, x)
        self.assertEqual(passes, [])
        self.assertEqual([matrix[1, 1].item(), matrix[-2:, 2].tolist()], [4, [0, 6]])
        self.assertEqual(passes, [[0, 1, 0], [0, 0, 1]])

    def test_any_index_of_a_tensor_works(self):
        x = variable([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
        whole = 2 * x.numpy()[:, :, None] * np.eye(3)
        for key in (np.s_[..., 0], np.s_[:, :0], np.s_[:, 1:9], np.s_[:, ::-1], np.s_[None, 1]):
            with self.subTest(key):
                part = paddle.autograd.jacobian(x * x, x, 0)[key]
                np.testing.assert_array_equal(part.numpy(), whole[key], strict=True)
        np.testing.assert_array_equal(np.array(paddle.autograd.jacobian(x * x, x, 0)), whole)

    def test_it_can_be_read_without_grad(self):
        x = variable([1.0, 2.0])
        y = x**3
        total = y.sum()
        with paddle.no_grad():
            self.assertEqual(paddle.autograd.jacobian(y, x).tolist(), [[3, 0], [0, 12]])
            self.assertEqual(paddle.autograd.hessian(total, x).tolist(), [[6, 0], [0, 12]])

    def test_changing_a_part_leaves_the_matrix(self):
        x = variable([1.0, 2.0])
        for y, first in ((x * x, [2, 0]), ((x * x).sum(), 2)):
            matrix = paddle.autograd.jacobian(y, x)
            matrix[0].detach().zero_()
            self.assertEqual(matrix[0].tolist(), first)

    def test_what_would_give_wrong_numbers_is_refused(self):
        x, constant = variable([1.0, 2.0]), paddle.ones([2], "float64")
        with self.assertRaisesRegex(ValueError, "stop_gradient"):
            paddle.autograd.jacobian(x * constant, constant)
        with self.assertRaisesRegex(ValueError, "batch of 1"):
            paddle.autograd.jacobian(x[:1], x, 0)
        with self.assertRaisesRegex(TypeError, "Jacobian"):
            x + paddle.autograd.jacobian(x * x, x)


class SavedTensorsHooks(unittest.TestCase):
    def test_second_derivatives_pass_through_packed_tensors(self):
        x = variable([0.5, 1.0])
        with paddle.autograd.saved_tensors_hooks(np.array, paddle.to_tensor):
            y = (x * x).exp()
        [slope] = paddle.grad(y, x, create_graph=True)
        [curve] = paddle.grad(slope, x)
        np.testing.assert_allclose(curve.numpy(), [3 * np.exp(0.25), 6 * np.e])

    def test_the_graph_lets_go_of_what_was_packed(self):
        x = variable([1.0] * 10_000)
        gc.collect()
        before = ops.bytes_in_use()
        with paddle.autograd.saved_tensors_hooks(np.array, paddle.to_tensor):
            total = x.exp().sin().sum()
        self.assertLess(ops.bytes_in_use() - before, 10_000)
        total.backward()
        self.assertAlmostEqual(x.grad[0].item(), np.cos(np.e) * np.e)

    def test_an_inner_block_ends_without_ending_the_outer(self):
        x, seen = variable([1.0]), []
        with paddle.autograd.saved_tensors_hooks(lambda _: seen.append("outer"), print):
            with paddle.autograd.saved_tensors_hooks(lambda _: seen.append("inner"), print):
                x.sin()
            x.sin()
        x.sin()
        self.assertEqual(seen, ["inner", "outer"])

    def test_unpacking_another_shape_is_refused(self):
        with paddle.autograd.saved_tensors_hooks(lambda x: x[:1], lambda x: x):
            y = variable([1.0, 2.0]).sin()
        self.assertRaisesRegex(ValueError, r"unpack_hook .* shape \[2\]", y.backward)
