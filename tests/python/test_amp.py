"""Mixed precision. The dtypes are those of Paddle's lists, and the values come from arithmetic."""

import io
import tempfile
import threading
import unittest
from contextlib import redirect_stdout

import numpy as np

import sampan as paddle
from sampan import amp, nn
from sampan.nn import functional as F

F16, BF16, F32 = paddle.float16, paddle.bfloat16, paddle.float32


def dtypes(**options):
    """Of a white op, two black ones, one on no list, and one on no list with mixed inputs."""
    x = paddle.ones([2, 2])
    with amp.auto_cast(**options):
        y = x @ x
        rows = F.embedding(paddle.to_tensor([0]), y)
        return [each.dtype for each in (y, y.sum(), rows, F.relu(y), y + x)]


def line(weight=1.0):
    layer = nn.Linear(1, 1, nn.initializer.Constant(weight), False)
    return layer, paddle.optimizer.SGD(0.25, parameters=layer.parameters())


class Casts(unittest.TestCase):
    def test_each_level_follows_its_lists(self):
        self.assertEqual(dtypes(), [F16, F32, F32, F16, F32])
        self.assertEqual(dtypes(dtype="bfloat16"), [BF16, F32, F32, BF16, F32])
        self.assertEqual(dtypes(level="OD"), [F16, F32, F32, F32, F32])
        self.assertEqual(dtypes(level="O2"), [F16, F16, F32, F16, F32])
        self.assertEqual(dtypes(level="O2", use_promote=False), [F16, F16, F32, F16, F16])
        self.assertEqual(dtypes(level="O0"), [F32] * 5)
        self.assertEqual(dtypes(enable=False), [F32] * 5)

    def test_custom_lists_name_paddles_kernels(self):
        white = ["elementwise_add", "reduce_sum", "lookup_table_v2", "fused_attention"]
        self.assertEqual(dtypes(custom_white_list=white), [F16] * 5)
        self.assertEqual(dtypes(custom_black_list={"matmul_v2"}), [F32] * 5)

    def test_bad_arguments(self):
        for message, options in [
            ("level", {"level": "O3"}),
            ("dtype", {"dtype": "float32"}),
            ("no op named matmull", {"custom_white_list": ["matmull"]}),
            ("both", {"custom_white_list": ["add"], "custom_black_list": ["elementwise_add"]}),
        ]:
            self.assertRaisesRegex(ValueError, message, dtypes, **options)
        self.assertRaises(TypeError, dtypes, custom_white_list="add")

    def test_factors_are_rounded_and_sums_are_not(self):
        # bfloat16 has 8 bits: 1 + 2⁻⁹ becomes 1, and a sum of ones in it would stop at 256.
        x = paddle.full([1, 1024], 1 + 2**-9)
        x.stop_gradient = False
        with amp.auto_cast(dtype="bfloat16"):
            y = x @ paddle.full([1024, 1], 3 + 2**-9)
        y.backward()
        self.assertEqual((y.item(), x.grad.dtype, x.grad[0, 0].item()), (3072, F32, 3))

    def test_what_is_not_cast(self):
        wide, whole, x = (
            paddle.ones([1, 1], "float64"),
            paddle.ones([1, 1], "int64"),
            paddle.ones([2]),
        )
        with amp.auto_cast(level="O2", use_promote=False):
            found = [wide @ wide, whole @ whole, x.add_(x), x.clone(), paddle.zeros_like(x), x[0]]
            self.assertEqual([y.dtype for y in found], [paddle.float64, paddle.int64, *[F32] * 4])

    def test_a_block_ends_nests_and_holds_in_its_own_thread(self):
        x, seen = paddle.ones([1, 1]), []

        def look():
            seen.append(((x @ x).dtype, paddle.is_autocast_enabled()))

        with self.assertRaises(KeyError), amp.auto_cast():
            with amp.auto_cast(False):
                look()
            amp.auto_cast(dtype="bfloat16")(look)()
            look()
            raise KeyError
        look()
        self.assertEqual(seen, [(F32, False), (BF16, True), (F16, True), (F32, False)])
        try:
            with amp.auto_cast():
                (thread := threading.Thread(target=look)).start()
                thread.join()
        except RuntimeError:
            return  # Pyodide starts no threads.
        self.assertEqual(seen[4], (F32, False))

    def test_common_layers_train_at_each_level(self):
        paddle.seed(1)
        images, steps = paddle.randn([2, 3, 8, 8]), paddle.randn([2, 5, 8])
        cases = [
            (lambda: nn.Sequential(nn.Conv2D(3, 4, 3), nn.BatchNorm2D(4), nn.MaxPool2D(2)), images),
            (lambda: nn.Sequential(nn.Conv2D(3, 4, 1), nn.GroupNorm(2, 4), nn.PReLU()), images),
            (lambda: nn.Sequential(nn.Conv2DTranspose(3, 2, 2), nn.InstanceNorm2D(2)), images),
            (lambda: nn.TransformerEncoderLayer(8, 2, 16, 0.0), steps),
            (lambda: nn.Sequential(nn.Linear(8, 8), nn.LSTM(8, 4)), steps),
            (lambda: nn.Sequential(nn.Embedding(9, 4), nn.LayerNorm(4)), paddle.arange(6)),
        ]
        for make, x in cases:
            for level, dtype in [("O1", F16), ("O1", BF16), ("O2", F16), ("O2", BF16)]:
                with self.subTest(net := make(), level=level, dtype=dtype):
                    want = y[0] if isinstance(y := net(x), tuple) else y
                    amp.decorate(net, level=level, dtype=dtype)
                    with amp.auto_cast(level=level, dtype=dtype):
                        got = y[0] if isinstance(y := net(x), tuple) else y
                    got.square().sum().backward()
                    error = (got.astype(F32) - want).abs().max() / want.abs().max()
                    self.assertLess(error.item(), 8 * paddle.finfo(dtype).eps)
                    for p in net.parameters():
                        self.assertTrue(p.stop_gradient or p.grad.dtype is p.dtype)


class Decorate(unittest.TestCase):
    def test_o2_casts_all_but_norms_and_what_is_excluded(self):
        def cast(**options):
            net = nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1D(2), nn.LayerNorm(2), nn.PReLU())
            self.assertIs(amp.decorate(net, **options), net)
            return [layer.parameters()[0].dtype for layer in net]

        self.assertEqual(cast(), [F32] * 4)
        self.assertEqual(cast(level="O2"), [F16, F32, F32, F16])
        self.assertEqual(cast(level="O2", dtype="bfloat16"), [BF16, F32, BF16, BF16])
        self.assertEqual(cast(level="O2", excluded_layers=[nn.PReLU]), [F16, F32, F32, F32])
        self.assertRaises(NotImplementedError, cast, level="O2", master_weight=False)

    def test_steps_too_small_for_float16_add_up(self):
        layer, optimizer = amp.decorate(*line(), "O2", save_dtype="float32")
        for _ in range(8):
            with amp.auto_cast(level="O2"):
                layer(paddle.to_tensor([2.0**-12])).backward()
            optimizer.step()
            optimizer.clear_grad()
        saved = layer.state_dict()["weight"]
        self.assertEqual((layer.weight.dtype, saved.dtype, saved.item()), (F16, F32, 1 - 2**-11))


class Scaling(unittest.TestCase):
    def test_an_overflow_skips_its_step_and_lowers_the_scale_and_training_converges(self):
        paddle.seed(0)
        x = paddle.uniform([64, 2])
        y = x @ paddle.to_tensor([[2.0], [-1.0]]) + 0.5
        net = nn.Sequential(nn.Linear(2, 16), nn.ReLU(), nn.Linear(16, 1))
        optimizer = paddle.optimizer.Adam(0.02, parameters=net.parameters())
        scaler, moved, scales = amp.GradScaler(init_loss_scaling=1024), [], []
        with redirect_stdout(io.StringIO()) as printed:
            for step in range(150):
                before = net[0].weight.numpy()
                with amp.auto_cast():
                    loss = F.mse_loss(net(x * (1e5 if step == 10 else 1)), y)
                scaler.scale(loss).backward()
                scaler.step(optimizer)
                scaler.update()
                optimizer.clear_grad()
                moved.append(bool((net[0].weight.numpy() != before).any()))
                scales.append(scaler.state_dict()["scale"][0])
        self.assertEqual(moved, [step != 10 for step in range(150)])
        self.assertEqual(scales, [1024] * 10 + [512] * 140)
        self.assertRegex(printed.getvalue(), r"^Found inf or nan.* 1024.0\*0.5\n$")
        self.assertLess(loss.item(), y.var().item() / 1000)

    def test_scaling_saves_a_gradient_that_would_underflow(self):
        for scale, gradient in [(1, 0), (2**16, 2**-26)]:
            (layer, optimizer), scaler = line(), amp.GradScaler(init_loss_scaling=scale)
            with amp.auto_cast():
                loss = layer(paddle.ones([1])).sum() * 2**-26
            scaler.scale(loss).backward()
            scaler.unscale_(optimizer)
            self.assertEqual(layer.weight.grad.item(), gradient)
            self.assertRaisesRegex(RuntimeError, "unscaled", scaler.unscale_, optimizer)
            scaler.step(optimizer)
            self.assertEqual(layer.weight.grad.item(), gradient)
            self.assertRaisesRegex(RuntimeError, "update", scaler.step, optimizer)

    def test_the_scale_follows_runs_of_steps_through_a_saved_state(self):
        (layer, optimizer), scales = line(), []
        state = amp.GradScaler(True, 8, 4, 0.25, 3, 2).state_dict()
        for value in [1, 1, 1, np.inf, 1, np.inf, np.nan, 1]:
            (scaler := amp.GradScaler()).load_state_dict(state)
            (loss := scaler.scale(layer(paddle.to_tensor([value], F32)))).backward()
            with redirect_stdout(io.StringIO()):
                scaler.minimize(optimizer, loss)
            optimizer.clear_grad()
            scales.append((state := scaler.state_dict())["scale"][0])
        self.assertEqual((scales, layer.weight.item()), ([8, 8, 32, 32, 32, 32, 8, 8], 1 - 5 / 4))

    def test_a_scaler_that_is_off_or_fixed(self):
        for options, loss in [({"enable": False}, 1), ({"use_dynamic_loss_scaling": False}, 65536)]:
            (layer, optimizer), scaler = line(), amp.GradScaler(**options)
            scaler.load_state_dict({})
            for weight in (1, 0.75):
                (scaled := scaler.scale(layer(paddle.ones([1])))).backward()
                scaler.step(optimizer)
                optimizer.clear_grad()
                self.assertEqual(scaled.item(), loss * weight)
        self.assertRaises(AssertionError, amp.GradScaler, incr_ratio=0.5)

    def test_a_model_casts_scales_and_resumes(self):
        def model():
            layer, optimizer = line()
            configs = {"level": "O2", "init_loss_scaling": 65536}
            (made := paddle.Model(layer)).prepare(optimizer, lambda y: y.sum(), amp_configs=configs)
            return made

        first, second, x = model(), model(), np.ones([1, 1], "float32")
        with redirect_stdout(io.StringIO()), tempfile.TemporaryDirectory() as folder:
            first.train_batch(x)  # Its gradient of 65536 is too large for float16.
            first.save(f"{folder}/run")
            second.load(f"{folder}/run")
        second.train_batch(x)
        (y,) = second.predict_batch(x)
        self.assertEqual((first.network.weight.item(), y.item(), y.dtype), (1, 0.75, np.float16))
