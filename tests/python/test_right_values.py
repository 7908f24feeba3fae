"""Inputs on which a plain formula gives a wrong number with no error.

The expected values are from arithmetic, or where noted from Paddle or PyTorch.
"""

import math
import unittest

import sampan as paddle
import sampan.nn.functional as F
from sampan import nn

T = paddle.to_tensor
inf, nan = math.inf, math.nan


def leaf(data, dtype="float32"):
    return T(data, dtype, stop_gradient=False)


def gradient(f, *data, dtype="float32"):
    inputs = [leaf(x, dtype) for x in data]
    f(*inputs).sum().backward()
    return inputs[0].grad


class Case(unittest.TestCase):
    def holds(self, got, want, dtype=None, within=1e-6):
        if dtype:
            self.assertEqual(got.dtype, getattr(paddle, dtype))
        numbers, want = got.flatten().tolist(), want if isinstance(want, list) else [want]
        self.assertEqual(len(numbers), len(want))
        for a, b in zip(numbers, want, strict=True):
            self.assertTrue(math.isclose(a, b, rel_tol=within), f"{numbers} for {want}")


class IndexOrder(Case):
    def test_integers_apply_first_in_both_dialects(self):
        self.addCleanup(paddle.set_dialect, 3)
        for dialect in (3, 2):
            paddle.set_dialect(dialect)
            x = paddle.arange(4).reshape([1, 2, 2])
            self.assertEqual(x[0, :, [0, 1]].tolist(), [[0, 1], [2, 3]])
            self.assertEqual(x[0, :, T([True, True])].tolist(), [[0, 1], [2, 3]])
            x[0, :, [1, 0]] = T([[4, 5], [6, 7]])
            self.assertEqual(x.tolist(), [[[5, 4], [7, 6]]])

    def test_a_negative_step_beside_an_array(self):
        x = paddle.arange(6).reshape([1, 3, 2])
        self.assertEqual(x[0, ::-1, [1, 0]].tolist(), [[5, 4], [3, 2], [1, 0]])
        x[0, ::-1, [False, True]] = T([[7], [8], [9]])
        self.assertEqual(x.tolist(), [[[0, 9], [2, 8], [4, 7]]])


class Numbers(Case):
    def test_a_number_keeps_its_range_beside_float16(self):
        half = T([0, 0.5], "float16")
        for large in (65536, 65536.0, T(65536.0), T(65536)):
            self.holds(half * large, [0, 32768], "float16")
            self.holds(large * half, [0, 32768], "float16")
            self.holds(T([1024], "float16") / large, 0.015625, "float16")
        self.holds(half.clone().multiply_(65536), [0, 32768], "float16")
        self.holds(T([-65504], "float16") + 70000, 4496, "float16")
        self.holds(70000 - T([65504], "float16"), 4496)
        self.holds(131072 / T([4], "float16"), 32768)
        self.holds(T([1024], "float16") * 2**-30, 2**-20)
        self.holds(T([5], "float16") % 70000, 5)
        self.holds(paddle.scale(half, 65536, 32), [32, 32800], "float16")
        self.holds(paddle.add(half, half, alpha=65535), [0, 32768], "float16")
        self.holds(T([-1], "bfloat16") ** 257, -1)
        self.holds(gradient(lambda x: x * 65536 / 131072, [0.5], dtype="float16"), 0.5, "float16")
        self.holds(paddle.linspace(-1e5, 1e5, 5, "float16")[1:4], [-49984, 0, 49984])

    def test_a_number_keeps_its_range_beside_float32(self):
        self.holds(T([0, 1e-10]) * 1e40, [0, 1e30], "float32")
        self.holds(T([0, 1e-30]) / 1e-50, [0, 1e20], "float32")

    def test_a_number_keeps_its_range_beside_narrow_integers(self):
        x = T([200], "uint8")
        self.holds(x // 300, 0, "uint8")
        self.holds(x % 300, 200)
        self.holds(x & ~15, 192)
        self.holds(paddle.bitwise_right_shift(x, 256), 0)
        self.holds(paddle.maximum(x, -1), 200, "uint8")
        self.holds(paddle.minimum(x, 300), 200, "uint8")
        self.holds(T([7], "int32") % 2**32, 7, "int32")
        self.holds(paddle.scale(T([10, 3]), 2.5, 0.5), [25, 8], "int64")
        self.holds(paddle.logspace(0, 2, 3, 2.5, "int32"), [1, 2, 6])

    def test_a_number_that_would_wrap_is_refused(self):
        x = T([200], "uint8")
        for call in (
            lambda: paddle.maximum(x, 300),
            lambda: paddle.clip(x, min=300),
            lambda: paddle.where(x > 0, -1, x),
            lambda: paddle.full([1], 2**40, "int32"),
            lambda: T([1]).masked_fill(x > 0, inf),
            lambda: x.fill_(256),
            lambda: x.__setitem__(0, 300),
        ):
            self.assertRaisesRegex(ValueError, "does not fit", call)
        self.holds(x, 200)
        self.holds(paddle.full([1], -1, "uint8"), 255)

    def test_comparisons(self):
        self.assertTrue(T([0.1], "float16") == 0.1)
        self.assertTrue(T([0], "float16") < 1e-10)
        self.assertTrue(T([inf], "float16") > 70000)
        self.assertTrue(T([0.0]) != 1e-50)
        self.assertTrue(T([2**24 + 1]) > 2.0**24)
        self.assertTrue(T([200], "uint8") < T(300))
        self.holds(paddle.searchsorted(T([1.0]), T([1 + 1e-12], "float64")), 1)
        self.holds(F.sequence_mask(T([1.5]), 3), [1, 1, 0])  # Paddle


class Histograms(Case):
    def test_the_largest_element_is_counted(self):
        for low, high in ((-0.3, 0.1), (0.1, 0.7), (-1.1, 0.3), (-3.0, 1e-17)):
            points = paddle.to_tensor([[low], [high]], "float64")
            self.assertEqual(paddle.histogramdd(points, 3)[0].tolist(), [1, 0, 1])


class Overflow(Case):
    def test_float16_attention_with_a_mask_gives_the_float32_result(self):
        paddle.seed(1)
        layer, x = nn.MultiHeadAttention(4, 2), paddle.rand([1, 3, 4]).astype("float16")
        visible = T([[True, False, True], [True, True, False], [False] * 3])
        for mask in (visible, visible.astype("int64"), (visible.astype("float32") - 1) * 1e9):
            got = layer.half()(x, attn_mask=mask).astype("float32")
            want = layer.float()(x.astype("float32"), attn_mask=mask)
            self.assertTrue(paddle.allclose(got, want, atol=3e-3))

    def test_limits_at_infinity(self):
        self.holds(F.softsign(T([inf, -inf, 1])), [1, -1, 0.5])
        self.holds(gradient(F.softsign, [inf, 1e6]), [0, (1 + 1e6) ** -2])

    def test_float32_squares_and_sums(self):
        for size in (1e20, 1e-25):
            x = T([[3 * size, 4 * size], [3, 4]])
            self.holds(x.norm(axis=1), [5 * size, 5])
            self.holds(x.std(axis=1), [size / 2**0.5, 1 / 2**0.5], within=1e-5)
            self.holds(gradient(paddle.norm, [3 * size, 4 * size]), [0.6, 0.8])
            self.holds(gradient(paddle.atan2, [size], [size]), 0.5 / size)
        large = T([[3e20, 4e20]])
        self.holds(F.normalize(large), [0.6, 0.8])
        self.holds(F.cosine_similarity(large, large.flip(1)), 0.96)
        self.holds(F.layer_norm(large, 2), [-1, 1])
        self.holds(F.rms_norm(large, [2]), [0.6 * 2**0.5, 0.8 * 2**0.5])
        self.holds(F.lp_pool1d(T([[[10.0, 10]]]), 50, 2), 10 * 2**0.02)
        self.holds(T([3e200, 4e200], "float64").norm(), 5e200)
        self.holds(T([100.0, 1]).norm(40), 100)
        self.holds(T([3e38] * 30).mean(), 3e38)
        self.holds(T([3e38, 3e38, nan]).nanmean(), 3e38)
        self.holds(T([2e19, -2e19, *[0] * 7]).var(), 1e38)
        self.holds(T([[1e30] * 2, [1e30] * 2, [1e-30] * 2]).prod(0), [1e30] * 2)
        self.holds(gradient(paddle.prod, [1e-30, 1e-30]), [1e-30] * 2)
        self.holds(gradient(paddle.asinh, [1e20]), 1e-20)
        self.holds(paddle.kaiser_window(3, False, 1000.0), [0, 1, 0])


class Sums(Case):
    def test_running_sums(self):
        self.holds(paddle.full([1_000_000], 0.1).cumsum()[-1], 100000)
        self.holds(paddle.zeros([100_000]).logcumsumexp()[-1], math.log(1e5))
        self.holds(paddle.full([10], 0.1).cumsum()[-1], 1.0000001192092896, within=0)  # Paddle

    def test_narrow_integers_give_int64(self):
        x = T([200, 200], "uint8")
        self.holds(x.sum(), 400, "int64")
        self.holds(x.nansum(), 400, "int64")
        self.holds(x.diag().trace(), 400, "int64")
        self.holds(paddle.einsum("i->", x), 400, "int64")
        self.holds(x.prod(), 40000, "int64")
        self.holds(x.cumprod(0), [200, 40000], "int64")
        for product in (paddle.dot, paddle.vecdot, paddle.matmul, paddle.inner):
            self.holds(product(x, x), 80000, "int64")
        self.holds(F.l1_loss(x - x, x, "sum"), 400)
        self.holds(paddle.lerp(x, x - x, 0.25), [150, 150])
        self.holds(x[:1].scatter_reduce(0, T([0, 0]), x, "mean"), 200, "uint8")

    def test_int32_keeps_its_dtype_and_must_fit(self):
        self.holds(T([3, 4], "int32").prod(), 12, "int32")
        x = T([100_000] * 2, "int32")
        for call in (x.prod, lambda: x.cumprod(0), lambda: x @ x, lambda: x.dot(x)):
            self.assertRaisesRegex(ValueError, "does not fit int32", call)

    def test_16_bit_gradients_add_up_in_float32(self):
        ids = paddle.zeros([1000], "int64")
        for uses in (
            lambda table: F.embedding(ids, table),
            lambda table: table[ids],
            lambda table: table.tile([1000, 1]),
            lambda table: paddle.stack([table * 1 for _ in range(1000)]),
        ):
            self.holds(gradient(uses, [[1]], dtype="bfloat16"), 1000, "bfloat16")
        self.holds(paddle.add_n([T([1], "bfloat16")] * 1000), 1000, "bfloat16")

    def test_16_bit_gradients_add_up_over_passes(self):
        x = leaf([1], "bfloat16")
        for forget in (x.clear_grad, lambda: x.grad.detach().zero_(), lambda: x.clear_grad(False)):
            for _ in range(1000):
                (x * 1).backward()
            self.holds(x.grad, 1000, "bfloat16")
            forget()

    def test_hooks_and_custom_gradients_see_16_bits(self):
        seen = []

        class Same(paddle.autograd.PyLayer):
            @staticmethod
            def forward(ctx, x):
                return x * 1

            @staticmethod
            def backward(ctx, g):
                seen.append(g.dtype)
                return g

        x = leaf([1], "float16")
        x.register_hook(lambda g: seen.append(g.dtype))
        seen.append(paddle.grad(Same.apply(x) * 2, x)[0].dtype)
        self.assertEqual(seen, [paddle.float16] * 3)


class Cancellation(Case):
    def test_a_constant_has_no_spread(self):
        for dtype in ("float32", "float64"):
            x = paddle.full([2, 2, 768], 12345.678, dtype)
            moments = paddle.zeros([2], dtype), paddle.ones([2], dtype)
            for y in (
                F.layer_norm(x, 768),
                F.group_norm(x, 1, data_format="NCL"),
                F.instance_norm(x, data_format="NCL"),
                F.batch_norm(x, *moments, training=True, data_format="NCL"),
                x.var(),
                x.std(axis=-1),
            ):
                self.holds(y.abs().max(), 0)

    def test_a_small_spread_around_a_large_mean(self):
        def weighted_norm(x):
            return F.layer_norm(x, 300, epsilon=0) * T([1.0, 0, 0] * 100)

        data, spread = [2**20 + k / 8 for k in (0, 1, 3)] * 100, 14**0.5 / 24
        unit = [k / 14**0.5 for k in (-4, -1, 5)]
        self.holds(F.layer_norm(T(data), 300, epsilon=0)[:3], unit, within=1e-5)
        self.holds(T(data).std(unbiased=False), spread, within=1e-5)
        slopes = [
            (g - 1 / 3 - u * unit[0] / 3) / spread for g, u in zip((1, 0, 0), unit, strict=True)
        ]
        self.holds(gradient(weighted_norm, data)[:3], slopes, within=1e-5)
        self.holds(T([2**40, 2**40 + 2]).var(), 2)
        self.assertEqual(T([1.0, 4.0, 5.0]).var().item(), T(13 / 3).item())


class ZeroOverZero(Case):
    def test_gradients_are_zero_as_in_pytorch(self):
        self.holds(gradient(paddle.std, [5, 5, 5]), [0, 0, 0])
        self.holds(gradient(paddle.std, [0.1] * 3, dtype="float64"), [0, 0, 0])
        self.holds(gradient(paddle.atan2, [0], [0]), 0)
        self.holds(gradient(lambda x: F.lp_pool1d(x, 2, 2), [[[0, 0]]]), [0, 0])

    def test_a_gradient_near_such_a_point(self):
        self.holds(gradient(paddle.sinc, [1e-5]), -(math.pi**2) * 1e-5 / 3)
        angle = 0.03 * math.pi
        self.holds(T(0.03, "float64").sinc(), math.sin(angle) / angle, within=1e-15)

    def test_gradients_at_saturation(self):
        self.holds(gradient(paddle.logaddexp, [-inf], [-inf]), 0.5)
        self.holds(gradient(paddle.logsumexp, [-inf, -inf]), [0, 0])
        self.holds(gradient(lambda x: F.sigmoid_focal_loss(x, T([1.0]), gamma=0.5), [200]), 0)


class Masks(Case):
    def attend(self, mask, values, keys=(1, 1), **options):
        q, k, v = (leaf([[[[x]] for x in data]]) for data in ([1, 1], keys, values))
        out = F.scaled_dot_product_attention(q, k, v, mask, **options)
        out.sum().backward()
        return out, q.grad, k.grad, v.grad

    def test_a_query_that_sees_no_key_gives_zeros(self):
        visible = T([[False, False], [True, False]])
        for mask in (visible, paddle.where(visible, 0.0, -inf)):
            out, dq, dk, dv = self.attend(mask, [3, 5])
            self.holds(paddle.concat([out, dq, dk, dv]), [0, 3, 0, 0, 0, 0, 1, 0])
        self.holds(self.attend(T([False, True]), [3, 5], is_causal=True)[0], [0, 5])

    def test_a_hidden_key_may_hold_nan(self):
        out, dq, dk, dv = self.attend(T([True, False]), [3, nan], [1, nan])
        self.holds(paddle.concat([out, dq, dk, dv]), [3, 3, 0, 0, 0, 0, 2, 0])

    def test_an_ignored_item_may_hold_nan(self):
        for padding in (nan, -inf):
            scores = [[0, 0], [padding] * 2]
            labels = T([0, -100])
            self.holds(
                gradient(lambda x, y=labels: F.cross_entropy(x, y), scores), [-0.5, 0.5, 0, 0]
            )
            self.holds(gradient(lambda x: F.softmax(x)[0, 0], scores), [0.25, -0.25, 0, 0])
        loss = F.binary_cross_entropy_with_logits
        self.holds(gradient(lambda x: loss(x, T([1.0, -100]), None, "sum"), [0, nan]), [-0.5, 0])
        self.holds(loss(T([0, -inf]), T([1.0, 1]), T([1.0, 0]), "sum"), math.log(2))
        self.holds(F.cross_entropy(T([[0, -inf]]), T([1]), T([1.0, 0]), reduction="sum"), 0)

    def test_steps_beyond_a_length_may_hold_nan(self):
        nets = [kind(1, 2, direction="bidirect") for kind in (nn.SimpleRNN, nn.GRU, nn.LSTM)]
        for net in (*nets, nn.BiRNN(nn.GRUCell(1, 2), nn.LSTMCell(1, 2))):
            found = []
            for padding in (0, nan):
                outputs, _ = net(T([[[1.0], [padding]]]), sequence_length=T([1]))
                found.append(
                    paddle.concat([g.flatten() for g in paddle.grad(outputs, net.parameters())])
                )
            self.holds(found[1], found[0].tolist())

    def test_what_is_dropped_or_outside_may_be_infinite(self):
        paddle.seed(1)
        self.assertEqual(
            set(F.dropout2d(paddle.full([1, 20, 1, 1], inf)).flatten().tolist()), {0, inf}
        )
        image = T([[[[inf, 1.0]]]])
        self.holds(gradient(lambda grid: F.grid_sample(image, grid), [[[[9, 9]]]]), [0, 0])

    def test_a_mask_of_the_wrong_dtype_is_refused(self):
        with self.assertRaisesRegex(TypeError, "attn_mask must be bool or of a float dtype"):
            self.attend(T([1, 0]), [3, 5])
        with self.assertRaisesRegex(ValueError, "only 0 and 1"):
            nn.MultiHeadAttention(2, 1)(paddle.ones([1, 2, 2]), attn_mask=T([0, -10000]))
        with self.assertRaisesRegex(ValueError, "uint8"):
            T([1.0, 2])[T([1, 0], "uint8")]
        with self.assertRaisesRegex(ValueError, "need soft_label"):
            F.cross_entropy(paddle.zeros([1, 2]), T([0.7]))


class Windows(Case):
    def test_no_window_starts_past_the_input(self):
        x = T([[[1.0, 2, 3, 4]]])
        self.holds(F.avg_pool1d(x, 1, 2, ceil_mode=True), [1, 3])
        self.holds(F.max_pool1d(x, 1, 2, ceil_mode=True), [1, 3])
        self.holds(F.lp_pool1d(x, 2, 1, 2, ceil_mode=True), [1, 3])
        self.holds(F.max_pool2d(x.unsqueeze(0), 1, 2, ceil_mode=True), [1, 3])
        self.holds(F.max_pool1d(x[..., :3], 2, 2, 1, ceil_mode=True), [1, 3])
        self.holds(F.max_pool1d(x, 3, 2, ceil_mode=True), [3, 4])

    def test_padding_alone_has_no_maximum_or_mean(self):
        x = T([[[1.0, 2, 3, 4]]])
        for pool in (F.max_pool1d, F.avg_pool1d):
            self.assertRaisesRegex(ValueError, "padding alone", pool, x, 2, 2, 2)
        self.holds(F.avg_pool1d(x, 2, 2, 2, exclusive=False), [0, 1.5, 3.5, 0])  # Paddle


class WritesToSlices(Case):
    def test_a_slice_may_be_needed_after_its_write(self):
        def squared_column(x):
            y = x * 1
            y[:, 0] = y[:, 0] ** 2
            return y

        def running_product(x):
            y = x * 1
            for t in range(1, len(y)):
                y[t] *= y[t - 1]
            return y

        self.holds(gradient(squared_column, [[1, 2], [3, 4]]), [2, 1, 6, 1])
        self.holds(gradient(squared_column, [[3]]), 6)
        self.holds(gradient(running_product, [2, 3, 4]), [1 + 3 + 12, 2 + 8, 6])
