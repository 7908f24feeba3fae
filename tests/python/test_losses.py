"""What the records cannot hold: refusals, callbacks, and gradients where Paddle has NaN."""

import math
import unittest

import sampan as paddle
from sampan import distribution, nn
from sampan.nn import functional as F

T = paddle.to_tensor
inf = math.inf


def gradient(f, values):
    x = T(values, stop_gradient=False)
    f(x).sum().backward()
    return x.grad.tolist()


class Activations(unittest.TestCase):
    def test_gradients_reach_their_limits(self):
        ramps = (F.relu, F.gelu, F.silu, F.mish, F.hardswish, F.softplus, F.elu, F.celu)
        for f in (*ramps, nn.GELU(True)):
            with self.subTest(f):
                self.assertEqual(gradient(f, [inf, -inf, 1e30, -1e30]), [1, 0, 1, 0])
        for f in (F.relu6, F.hardtanh, F.hardsigmoid):
            with self.subTest(f):
                self.assertEqual(gradient(f, [inf, -inf]), [0, 0])

    def test_a_shut_gate_keeps_the_sign(self):
        for f in (F.gelu, F.silu, F.mish, F.hardswish, nn.Dropout2D(1 - 1e-9)):
            self.assertEqual(str(f(T([[[[-1000.0]]]])).item()), "-0.0")

    def test_an_open_bound_passes_the_gradient(self):
        self.assertEqual(gradient(lambda x: F.hardtanh(x, 0, inf), [-1.0, 2.0]), [0, 1])

    def test_silu_writes_in_place(self):
        x = T([0.0, 100.0, -inf])
        nn.Silu(inplace=True)(x)
        self.assertEqual(x.tolist(), [0, 100, 0])

    def test_narrow_floats_keep_their_dtype(self):
        x = T([[300.0, -300.0]], "float16")
        for f in (F.gelu, F.selu, F.mish, F.softplus, F.leaky_relu, F.hardswish, F.normalize):
            self.assertEqual(f(x).dtype, paddle.float16)
        self.assertEqual(F.normalize(x).tolist(), T([[0.5**0.5, -(0.5**0.5)]], "float16").tolist())
        self.assertEqual(F.cross_entropy(x, T([1])).item(), 600)


class Losses(unittest.TestCase):
    def test_refusals_name_the_cause(self):
        x, labels = paddle.ones([2, 3]), T([0, 1])
        for error, cause, call in [
            (IndexError, "from 0 to 2 .* got 3", lambda: F.cross_entropy(x, T([0, 3]))),
            (IndexError, "got -1", lambda: F.cross_entropy(x, T([-1, 0]))),
            (ValueError, r"\[2\] or \[2, 1\], got \[3\]", lambda: F.cross_entropy(x, T([0, 1, 1]))),
            (ValueError, "need soft_label", lambda: F.cross_entropy(x, x)),
            (ValueError, "each of 3 classes", lambda: F.cross_entropy(x, labels, x[:, 0])),
            (ValueError, "reduction", lambda: F.cross_entropy(x, labels, reduction="avg")),
            (ValueError, "reduction", lambda: nn.L1Loss("batchmean")),
            (ValueError, "got 3", lambda: F.nll_loss(x, T([0, 3]))),
            (ValueError, "probabilities.* got 2", lambda: F.binary_cross_entropy(2 * x, x)),
            (ValueError, "shapes must agree", lambda: F.smooth_l1_loss(x[:, 0], x[:, :1])),
            (ValueError, "astype", lambda: F.binary_cross_entropy(x[:, 0], labels)),
            (ValueError, "not be negative", lambda: F.gaussian_nll_loss(x, x, -x)),
            (RuntimeError, "float dtype", lambda: F.gelu(labels)),
            (AssertionError, "2 slopes", lambda: F.prelu(x, x[:, 0])),
            (ValueError, "4 axes", lambda: F.dropout2d(x)),
        ]:
            with self.subTest(cause), self.assertRaisesRegex(error, cause):
                call()

    def test_a_certain_mistake_has_a_finite_gradient(self):
        def wrong(p):
            return F.binary_cross_entropy(p, T([1.0, 0.0, 0.0]), reduction="sum")

        for got, want in zip(gradient(wrong, [0.0, 1.0, 0.0]), [-1e12, 1e12, 0], strict=True):
            self.assertAlmostEqual(got / 1e12, want / 1e12, 6)

    def test_masked_classes_get_no_gradient(self):
        hard = gradient(lambda x: F.cross_entropy(x, T([0])), [[0, 0, -inf]])
        one_hot = T([[1.0, 0, 0]])
        soft = gradient(lambda x: F.cross_entropy(x, one_hot, soft_label=True), [[0, 0, -inf]])
        self.assertEqual(hard, [[-0.5, 0.5, 0]])
        self.assertEqual(soft, hard)

    def test_the_triplet_layer_uses_its_distance(self):
        loss = nn.TripletMarginWithDistanceLoss(lambda a, b: (a - b).abs().sum(-1))
        positive, negative = T([[3.0, 4.0]]), T([[-1.0, 1.0]])
        self.assertEqual(loss(T([[0.0, 0.0]]), positive, negative).item(), 7 - 2 + 1)
        self.assertEqual(gradient(lambda x: loss(x, positive, negative), [[0.0, 0.0]]), [[-2, 0]])

    def test_ctc_ignores_what_pads_an_item(self):
        scores = [[[0.0, 0.0]], [[math.nan, inf]]]

        def loss(x):
            return F.ctc_loss(x, T([[1, -1]]), T([1]), T([1]))

        self.assertAlmostEqual(loss(T(scores)).item(), math.log(2), 6)
        self.assertEqual(gradient(loss, scores), [[[0.5, -0.5]], [[0, 0]]])

    def test_ctc_of_a_label_with_no_chance(self):
        inputs = T([[[0.0, -inf]]]), T([[1]]), T([1]), T([1])
        self.assertEqual(F.ctc_loss(*inputs).item(), inf)
        self.assertEqual(F.ctc_loss(*inputs, zero_infinity=True).item(), 0)

    def test_a_balanced_tree_gives_probabilities_that_add_up(self):
        layer = nn.HSigmoidLoss(3, 4)
        losses = layer(paddle.ones([4, 3]), paddle.arange(4))
        self.assertAlmostEqual((-losses).exp().sum().item(), 1, 5)

    def test_the_adaptive_softmax_trains_its_tails(self):
        layer = nn.AdaptiveLogSoftmaxWithLoss(8, 6, [2, 4], div_value=2.0)
        layer(paddle.ones([2, 8]), T([2, 5]))[1].backward()
        self.assertEqual([p.grad is not None for p in layer.parameters()], [True] * 5)

    def test_class_centres_are_distinct_and_hold_the_labels(self):
        places, classes = F.class_center_sample(T([7, 2, 7]), 10, 6)
        self.assertEqual(classes[places].tolist(), [7, 2, 7])
        self.assertEqual(len(set(classes.tolist()) & set(range(10))), 6)


class Distributions(unittest.TestCase):
    def test_a_class_with_no_chance(self):
        coin = distribution.Multinomial(1, T([0.5, 0.0, 0.5]))
        self.assertAlmostEqual(coin.entropy().item(), math.log(2), 6)
        self.assertEqual(coin.prob(T([[1, 0, 0], [0, 1, 0]])).tolist(), [0.5, 0])
        self.assertEqual(coin.sample([50])[:, 1].sum().item(), 0)

    def test_uniform_divergence(self):
        narrow, wide = distribution.Uniform(0, 1), distribution.Uniform(-1, 3)
        self.assertAlmostEqual(narrow.kl_divergence(wide).item(), math.log(4), 6)
        self.assertEqual(wide.kl_divergence(narrow).item(), inf)

    def test_a_seed_repeats_and_leaves_the_generator(self):
        normal = distribution.Normal(0, 1)
        paddle.seed(1)
        first, after = normal.sample([2], seed=9), paddle.rand([1])
        paddle.seed(1)
        self.assertEqual(paddle.rand([1]).item(), after.item())
        self.assertEqual(normal.sample([2], seed=9).tolist(), first.tolist())

    def test_paddle_2_shapes(self):
        paddle.set_dialect(2)
        self.addCleanup(paddle.set_dialect, 3)
        die = distribution.Multinomial(10, paddle.ones([6]) / 6)
        self.assertEqual(die.sample().shape, [6])
        self.assertEqual(die.sample((5,)).sum(1).tolist(), [10] * 5)
        self.assertEqual(distribution.Normal(0.0, 1.0).sample([3]).shape, [3])
        self.assertEqual(nn.CrossEntropyLoss()(paddle.ones([2, 3]), T([[0], [1]])).shape, [1])
