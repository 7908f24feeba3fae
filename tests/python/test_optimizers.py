"""What programs/optimizers.py cannot show, since Paddle differs or has nothing to compare."""

import copy
import itertools
import unittest

from training_case import RULES, descend, variable

import sampan as paddle
from sampan import nn, optimizer


class Optimizers(unittest.TestCase):
    def test_rescale_grad_scales_the_gradient_and_not_the_penalty(self):
        w = variable()
        descend(optimizer.Momentum(0.25, parameters=[w], rescale_grad=0.25, weight_decay=1.0), w)
        self.assertEqual(w.tolist(), [3 - 0.25 * (1.5 + 3), -1 + 0.25 * (0.5 + 1)])

    def test_a_layer_cast_after_its_optimizer_was_made_trains(self):
        layer = nn.Linear(1, 1, nn.initializer.Constant(1), False)
        trainer = optimizer.Adam(0.5, parameters=layer.parameters())
        descend(trainer, layer.to(dtype="float64").weight)
        self.assertAlmostEqual(layer.weight.item(), 0.5)

    def test_no_grad_set_spares_a_tensor_and_not_its_namesake(self):
        spared, namesake = variable(), variable()
        (loss := (spared + namesake).sum()).backward()
        optimizer.SGD(1.0, [spared, namesake]).minimize(loss, no_grad_set=[spared])
        self.assertEqual((spared.tolist(), namesake.tolist()), ([3, -1], [2, -2]))

    def test_a_copy_of_adamw_decays_the_same_parameters(self):
        w = nn.Parameter(paddle.ones([1]), name="w")
        trainer = optimizer.AdamW(
            1.0, parameters=[w], weight_decay=0.5, apply_decay_param_fun=lambda name: name == "w"
        )
        w, trainer = copy.deepcopy((w, trainer))
        (w * 0).sum().backward()
        trainer.step()
        self.assertEqual(w.item(), 0.5)

    def test_bad_settings_are_named(self):
        for make, error, words in [
            (lambda: optimizer.Adam(), AttributeError, "parameters="),
            (lambda: optimizer.Adam(beta1=1.0, parameters=[variable()]), ValueError, "beta1"),
            (lambda: optimizer.SGD("0.1", [variable()]), TypeError, "learning_rate"),
            (lambda: optimizer.SGD(0.1, variable()), TypeError, "list"),
            (lambda: optimizer.SGD(0.1, [variable()], grad_clip=1.0), TypeError, "grad_clip"),
            (lambda: optimizer.SGD(0.1, [{"params": [variable()], "lr": 1}]), ValueError, "'lr'"),
            (lambda: optimizer.lr.StepDecay(0.1, 2, gamma=2), ValueError, "gamma"),
        ]:
            with self.subTest(words):
                self.assertRaisesRegex(error, words, make)


def ones(dtype, size=2):
    return paddle.ones([size], dtype).requires_grad_()


def push(trainer, w, gradient=1.0, steps=1):
    for _ in range(steps):
        w.astype("float32").backward(paddle.full(w.shape, gradient))
        trainer.step()
        trainer.clear_grad()


def master(trainer, w):
    return trainer.state_dict()["master_weights"][w.name]


class SixteenBits(unittest.TestCase):
    def test_small_updates_add_up(self):
        for options in ({}, {"multi_precision": True}):
            w = ones("bfloat16")
            push(optimizer.Adam(1e-3, parameters=[w], **options), w, steps=100)
            self.assertEqual(w.tolist(), [230 / 256] * 2)  # The nearest to 0.9.

    def test_each_rule_takes_the_steps_of_float32(self):
        class Squared(paddle.regularizer.L2Decay):
            def __call__(self, param, grad, block=None):
                return param * 0 + grad * grad * self._coeff

        cases = [(rule, {}) for rule in RULES]
        cases += [("SGD", {"weight_decay": decay}) for decay in (1e-3, Squared(1e-3))]
        cases += [("SGD", {"weight_decay": paddle.regularizer.L1Decay(1e-3)})]
        clips = nn.ClipGradByGlobalNorm, nn.ClipGradByNorm, nn.ClipGradByValue
        cases += [("Adam", {"grad_clip": clip(1e-8)}) for clip in clips]
        for (rule, options), dtype in itertools.product(cases, ("float16", "bfloat16")):
            with self.subTest(rule=rule, dtype=dtype, **options):
                narrow, wide = ones(dtype), ones("float32")
                trainers = [
                    getattr(optimizer, rule)(1e-4, parameters=[w], **options)
                    for w in (narrow, wide)
                ]
                for trainer, w in zip(trainers, (narrow, wide), strict=True):
                    push(trainer, w, 384.0, steps=7)  # Its square overflows float16.
                self.assertLess(wide[0], 1)
                self.assertEqual(master(trainers[0], narrow).tolist(), wide.tolist())
                self.assertEqual(narrow.tolist(), wide.astype(dtype).tolist())

    def test_a_change_between_steps_is_kept(self):
        half = paddle.full([2], 0.5, "bfloat16")
        for change, first, second in [
            (lambda w: w.set_value(half), 0.5, 0.5),
            (lambda w: setattr(w, "data", half.clone()), 0.5, 0.5),
            (lambda w: w.detach().clip_(0, 0.5), 0.5, 0.5),
            (lambda w: w.detach()[0].zero_(), 0, 1 - 2**-10),
        ]:
            w = ones("bfloat16")
            push(trainer := optimizer.SGD(2**-10, [w]), w)
            change(w)
            push(trainer, w)
            self.assertEqual(master(trainer, w).tolist(), [first - 2**-10, second - 2**-10])

    def test_a_layer_may_be_cast_between_steps(self):
        layer = nn.Linear(1, 1, nn.initializer.Constant(1), False)
        trainer = optimizer.Momentum(2**-10, 0, layer.parameters())
        push(trainer, layer.weight, 256.0)
        push(trainer, layer.bfloat16().weight, steps=8)
        self.assertEqual(layer.weight.item(), 0.75 - 2**-7)
        push(trainer, layer.float().weight)
        self.assertEqual(layer.weight.item(), 0.75 - 2**-7 - 2**-10)
        self.assertNotIn("master_weights", trainer.state_dict())

    def test_the_state_has_the_keys_that_paddle_gives_it(self):
        for multi_precision, owner in ((True, "w_fp32_master_0"), (False, "w")):
            with paddle.utils.unique_name.guard():
                w = variable(dtype="float16")
                trainer = optimizer.Momentum(parameters=[w], multi_precision=multi_precision)
                descend(trainer, w)
            state = trainer.state_dict()
            self.assertEqual(list(state), [f"{owner}_velocity_0", "master_weights"])
            self.assertEqual(state["master_weights"]["w"].name, "w_fp32_master_0")
            self.assertEqual(state[f"{owner}_velocity_0"].dtype, paddle.float32)

    def test_lbfgs_adds_up_small_moves(self):
        w = ones("bfloat16", 1)
        trainer = optimizer.LBFGS(2**-10, max_iter=1, parameters=[w])

        def loss():
            trainer.clear_grad()
            (value := w.sum()).backward()
            return value

        for _ in range(64):
            trainer.step(loss)
        self.assertEqual((w.item(), master(trainer, w).item()), (1 - 2**-4, 1 - 2**-4))
