"""Weights of 8 and 4 bits, held against NumPy in float64."""

import itertools
import shutil
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import sampan as paddle
from sampan import nn
from sampan.nn import functional

random = np.random.default_rng(0)


def normal(*shape):
    return random.standard_normal(shape, "float32")


def stands_for(weight, scales):
    steps, scales = weight.numpy(), scales.numpy().astype(float)
    if steps.dtype == "int8":
        return (steps * scales).T
    steps = np.stack([steps & 15, steps >> 4], -1).reshape(len(steps), -1)
    return ((steps - 8.0) * scales.repeat(32, 1)).T


class Products(unittest.TestCase):
    def test_any_size_errs_by_no_more_than_rounding_x_to_15_bits(self):
        sizes = [(8, k) for k in (5, 16, 17, 64, 100, 391)] + [(4, k) for k in (32, 160, 416)]
        for (bits, inputs), rows, outputs in itertools.product(sizes, [1, 7], [1, 6, 131]):
            x = normal(rows, inputs) * np.float32(10.0) ** random.integers(-9, 9, (rows, 1), "int8")
            stored = functional.quantize_weight(paddle.to_tensor(normal(inputs, outputs)), bits)
            weight = stands_for(*stored)
            miss = functional.quantized_linear(paddle.to_tensor(x), *stored).numpy() - x @ weight
            bound = 2**-15 * 1.01 * abs(x).max(1, keepdims=True) * abs(weight).sum(0)
            self.assertTrue((abs(miss) <= bound).all(), (bits, inputs, rows, outputs))

    def test_extreme_bytes_are_multiplied_exactly(self):
        x = np.float32([[32639], [-32639], [-128], [127], [32767]]).repeat(256, 1)
        weight = np.int8([[-128], [127], [-1], [0]]).repeat(256, 1)
        y = functional.quantized_linear(*map(paddle.to_tensor, (x, weight)), paddle.ones([4, 1]))
        assert_allclose(y.numpy()[2:4], x[2:4].astype(float) @ weight.T, 0)
        assert_allclose(y.numpy(), x.astype(float) @ weight.T, 2**-14)

    def test_a_large_product_is_shared_among_threads(self):
        x = random.integers(-999, 999, (33, 512)).astype("float32")
        for bits in (8, 4):
            stored = functional.quantize_weight(paddle.to_tensor(normal(512, 701)), bits)
            wanted = x @ stands_for(*stored)
            y = functional.quantized_linear(paddle.to_tensor(x), *stored)
            assert_allclose(y.numpy(), wanted, 0, 2e-6 * abs(wanted).max())

    def test_rows_that_are_zero_tiny_or_not_finite(self):
        stored = functional.quantize_weight(paddle.ones([64, 2]))
        for value in (0, 1e-41, 3e36, np.inf, np.nan):
            x = np.float32([[value] * 64, [1] * 64])
            y = functional.quantized_linear(paddle.to_tensor(x), *stored)
            assert_allclose(y.numpy(), x.astype(float) @ np.ones((64, 2)), 1e-3)

    def test_x_has_a_gradient(self):
        x, g = paddle.to_tensor(normal(2, 3, 64), stop_gradient=False), normal(2, 3, 5)
        stored = functional.quantize_weight(paddle.to_tensor(normal(64, 5)))
        (found,) = paddle.grad(functional.quantized_linear(x, *stored), x, paddle.to_tensor(g))
        assert_allclose(found.numpy(), g @ stands_for(*stored).T, 0, 1e-5)

    def test_a_weight_is_within_a_step_and_zeros_stay(self):
        weight = normal(64, 9)
        weight[:, 3] = 0
        for bits, steps in ((8, 254), (4, 8)):
            kept = stands_for(*functional.quantize_weight(paddle.to_tensor(weight), bits))
            self.assertTrue((abs(kept - weight) <= 1.001 * abs(weight).max(0) / steps).all())

    def test_what_cannot_be_quantized_is_refused(self):
        for message, weight, bits in [
            ("bits must be 8 or 4", paddle.ones([32, 2]), 3),
            ("multiple of 32 inputs, got 13", paddle.ones([13, 2]), 4),
            ("must be finite", paddle.to_tensor([[1.0], [-np.inf]]), 8),
            ("matrix of floats", paddle.ones([3]), 8),
        ]:
            self.assertRaisesRegex(ValueError, message, functional.quantize_weight, weight, bits)


def network():
    return nn.Sequential(nn.Linear(64, 32), nn.LayerNorm(32), nn.Linear(32, 3, bias_attr=False))


class Layers(unittest.TestCase):
    def setUp(self):
        paddle.seed(0)
        self.net, self.x = network(), paddle.to_tensor(normal(5, 64))
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def rounded(self, bits):
        """The float network, with the weights for which the quantized ones stand."""
        twin = network()
        twin.set_state_dict(self.net.state_dict())
        for layer in (twin[0], twin[2]):
            stored = functional.quantize_weight(layer.weight, bits)
            layer.weight.set_value(stands_for(*stored).astype("float32"))
        return twin(self.x).numpy()

    def test_linear_layers_change_in_place_and_are_saved(self):
        wanted, first = self.rounded(4), self.net[0]
        self.assertIs(nn.utils.quantize(self.net, 4), self.net)
        self.assertEqual(repr(first), "QuantizedLinear(in_features=64, out_features=32, bits=4)")
        assert_allclose(self.net(self.x).numpy(), wanted, 0, 5e-4)
        paddle.save(self.net.state_dict(), str(self.folder / "net.pdparams"))
        other = nn.utils.quantize(network(), 4)
        other.set_state_dict(paddle.load(str(self.folder / "net.pdparams")))
        assert_array_equal(other(self.x).numpy(), self.net(self.x).numpy())

    def test_a_loaded_model_changes_in_place_and_is_saved(self):
        prefix = str(self.folder / "net")
        paddle.jit.save(self.net, prefix, [paddle.static.InputSpec([None, 64])])
        model = paddle.jit.load(prefix)
        vectors = [p for p in model.parameters() if p.ndim == 1]
        nn.utils.quantize(nn.Sequential(model))
        self.assertEqual([*map(id, model.parameters())], [*map(id, vectors)])
        assert_allclose(model(self.x).numpy(), self.rounded(8), 0, 5e-4)
        model.save(self.folder / "small.onnx")
        again = paddle.onnx.load(self.folder / "small.onnx")
        self.assertEqual(len(again.parameters()), len(vectors))
        assert_array_equal(again(self.x).numpy(), model(self.x).numpy())

    def test_a_quantized_layer_is_exported(self):
        prefix = str(self.folder / "net")
        nn.utils.quantize(self.net)
        paddle.jit.save(self.net, prefix, [paddle.static.InputSpec([None, 64])])
        assert_allclose(paddle.jit.load(prefix)(self.x).numpy(), self.net(self.x).numpy(), 0, 5e-4)

    def test_a_failure_changes_nothing(self):
        net = nn.Sequential(nn.Linear(32, 13), nn.Linear(13, 1))
        self.assertRaisesRegex(ValueError, "got 13", nn.utils.quantize, net, 4)
        self.assertEqual([type(layer) for layer in net], [nn.Linear] * 2)
        self.assertRaisesRegex(ValueError, "no matrix of floats", nn.utils.quantize, nn.ReLU())
