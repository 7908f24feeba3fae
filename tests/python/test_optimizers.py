"""What programs/optimizers.py cannot show, since Paddle differs or has nothing to compare."""

import io
import unittest

import sampan as paddle
from sampan import nn, optimizer
from sampan.utils import unique_name

RULES = ["SGD", "Momentum", "Adagrad", "Adadelta", "RMSProp", "Adam", "AdamW"]
RULES += ["Adamax", "Lamb", "NAdam", "RAdam", "Rprop", "ASGD"]


def descend(trainer, w):
    w.square().sum().backward()
    trainer.step()
    trainer.clear_grad()


def through_a_file(state):
    file = io.BytesIO()
    paddle.save(state, file)
    file.seek(0)
    return paddle.load(file)


def variable(name="w"):
    w = paddle.to_tensor([3.0, -1.0], stop_gradient=False)
    w.name = name
    return w


class Optimizers(unittest.TestCase):
    def test_a_resumed_run_equals_one_that_never_stopped(self):
        for rule in RULES:
            with self.subTest(rule), unique_name.guard():
                steady, resumed, state = variable(), variable(), None
                trainer = getattr(optimizer, rule)(0.1, parameters=[steady])
                for _ in range(7):
                    descend(trainer, steady)
                    fresh = getattr(optimizer, rule)(0.1, parameters=[resumed])
                    if state:
                        fresh.set_state_dict(state)
                    descend(fresh, resumed)
                    state = through_a_file(fresh.state_dict())
                self.assertEqual(resumed.tolist(), steady.tolist())

    def test_the_state_of_another_network_is_refused(self):
        w, other = variable(), variable("other")
        first, second = optimizer.Adam(parameters=[w]), optimizer.Adam(parameters=[other])
        descend(first, w)
        second.set_state_dict(first.state_dict())
        with self.assertRaisesRegex(AssertionError, "has no 'other_moment1_0'"):
            descend(second, other)
        self.assertEqual(other.tolist(), [3, -1])

    def test_rescale_grad_scales_the_gradient_and_not_the_penalty(self):
        w = variable()
        descend(optimizer.Momentum(0.25, parameters=[w], rescale_grad=0.25, weight_decay=1.0), w)
        self.assertEqual(w.tolist(), [3 - 0.25 * (1.5 + 3), -1 + 0.25 * (0.5 + 1)])

    def test_a_layer_cast_after_its_optimizer_was_made_trains(self):
        layer = nn.Linear(1, 1, nn.initializer.Constant(1), False)
        trainer = optimizer.Adam(0.5, parameters=layer.parameters())
        descend(trainer, layer.to(dtype="float64").weight)
        self.assertAlmostEqual(layer.weight.item(), 0.5)

    def test_bad_settings_are_named(self):
        for make, error, words in [
            (lambda: optimizer.Adam(), AttributeError, "parameters="),
            (lambda: optimizer.Adam(beta1=1.0, parameters=[variable()]), ValueError, "beta1"),
            (lambda: optimizer.SGD("0.1", [variable()]), TypeError, "learning_rate"),
            (lambda: optimizer.SGD(0.1, variable()), TypeError, "list"),
            (lambda: optimizer.SGD(0.1, [variable()], grad_clip=1.0), TypeError, "grad_clip"),
            (lambda: optimizer.lr.StepDecay(0.1, 2, gamma=2), ValueError, "gamma"),
        ]:
            with self.subTest(words):
                self.assertRaisesRegex(error, words, make)
