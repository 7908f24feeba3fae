"""What Sampan refuses, or does differently, in `torch.optim` and `torch.utils`."""

import unittest

from sampan import torch
from sampan.torch.utils.checkpoint import checkpoint


def parameter(dtype=None):
    return torch.ones(2, dtype=dtype, requires_grad=True)


class Optimizers(unittest.TestCase):
    def test_options_that_would_have_no_effect_are_refused(self):
        for option, make in (
            ("differentiable", lambda p: torch.optim.Adam([p], differentiable=True)),
            ("differentiable", lambda p: torch.optim.SGD([{"params": p, "differentiable": True}])),
            ("maximize", lambda p: torch.optim.LBFGS([p], maximize=True)),
        ):
            with self.assertRaisesRegex(NotImplementedError, option):
                make(parameter())

    def test_a_complex_parameter_is_refused(self):
        p = parameter(torch.complex64)
        p.grad = p.detach()
        with self.assertRaisesRegex(TypeError, "of floats"):
            torch.optim.Adam([p]).step()

    def test_small_steps_of_a_16_bit_parameter_add_up(self):
        p = parameter(torch.bfloat16)
        p.grad = torch.ones_like(p)
        optimizer = torch.optim.SGD([p], lr=2**-10)
        for _ in range(16):
            optimizer.step()
        self.assertEqual(p.tolist(), [1 - 2**-6] * 2)


class Checkpoint(unittest.TestCase):
    def test_a_write_in_place_is_noticed(self):
        for function in (lambda x: x.sigmoid().mul_(2), lambda x: x.exp_().sin()):
            with self.assertRaisesRegex(RuntimeError, "changed in place"):
                checkpoint(function, parameter() * 1).sum().backward()

    def test_a_function_that_does_not_repeat_is_noticed(self):
        functions = [lambda x: x.sin().sin(), torch.sin]
        with self.assertRaisesRegex(RuntimeError, "other ops"):
            checkpoint(lambda x: functions.pop()(x), parameter()).sum().backward()

    def test_options_that_would_have_no_effect_are_refused(self):
        with self.assertRaisesRegex(NotImplementedError, "debug"):
            checkpoint(torch.sin, parameter(), debug=True)
