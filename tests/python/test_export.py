"""What an export refuses, and where it finds its inputs. tests/onnx has the other tests."""

import copy
import json
import re
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import sampan as paddle
from sampan import nn
from sampan.static import InputSpec

ROWS = [InputSpec([None, None])]


class ExportCase(unittest.TestCase):
    def setUp(self):
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.prefix = str(self.folder / "模型" / "net")

    def reloaded(self, layer, specs=None):
        paddle.jit.save(layer, self.prefix, specs)
        return paddle.jit.load(self.prefix)

    def assert_close(self, got, wanted):
        np.testing.assert_allclose(got.numpy(), wanted.numpy(), rtol=1e-5, atol=1e-6, strict=True)


class Refusals(ExportCase):
    def assert_refused(self, function, words, line, error=ValueError, specs=ROWS):
        with self.assertRaisesRegex(error, f"{words}(.|\n)*test_export.py.*\n.*{re.escape(line)}"):
            paddle.onnx.export(function, self.prefix, specs)
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_reading_a_value(self):
        def caught(x):
            try:
                return x * float(x.sum())
            except ValueError:
                return x

        for function, line in [
            (lambda x: x if x.sum() > 0 else -x, "x.sum() > 0"),
            (lambda x: x * x.max().item(), "item()"),
            (lambda x: paddle.to_tensor(x.numpy()), "numpy()"),
            (lambda x: paddle.to_tensor(x.tolist()), "tolist()"),
        ]:
            self.assert_refused(function, "reads the value", line, specs=[InputSpec([2, 3])])
        self.assertRaisesRegex(ValueError, "reads the value", self.reloaded, caught, ROWS)

    def test_a_branch_or_a_loop_on_an_open_size(self):
        for function, line in [
            (lambda x: x.exp() if len(x) == 1 else x.sin(), "len(x) == 1"),
            (lambda x: x * 2 if len(x) == 100 else x, "== 100"),
            (lambda x: x.exp() if x.shape[1] > 5000 else x.sin(), "> 5000"),
            (lambda x: [x.exp(), x.sin()][len(x) > 100], "> 100"),
            (lambda x: sum(row for row in x), "for row in x"),
        ]:
            self.assert_refused(function, "branch, a loop", line)

    def test_a_branch_on_one_rare_size(self):
        config = json.loads('{"rows": 777, "cells": 1501, "period": 4099}')
        for function, line in [
            (lambda x: x.exp() if len(x) == config["rows"] else x, "len(x) =="),
            (lambda x: x.exp() if x.size == config["cells"] else x, "x.size =="),
            (lambda x: x.exp() if (2 * x.shape[1] + 1) / 5 == 311 else x, "== 311"),
            (lambda x: x if x.shape[0] % config["period"] else x.exp(), "period"),
            (
                lambda x: x.exp() if x.shape == [config["rows"], config["cells"]] else x,
                "x.shape ==",
            ),
            (lambda x: x.exp() if paddle.shape(x)[1] == config["rows"] else x, "paddle.shape"),
        ]:
            with self.subTest(line):
                self.assert_refused(function, "branch, a loop", line)

    def test_a_size_that_cannot_be_kept_open(self):
        for function, words, line in [
            (lambda x: x.reshape([2, 4]), "axis 0 of x cannot be kept open", "[2, 4]"),
            (lambda x: x * int(len(x) ** 0.5), "no formula", "** 0.5"),
            (lambda x: x * (1 if len(x) < 100 else 2), "no formula", "< 100"),
            (lambda x: x + paddle.to_tensor(np.ones(x.shape, "float32")), "outside of", "np.ones"),
            (lambda x: x[x > 0], "values of the inputs", "x > 0"),
            (lambda x: paddle.arange(x.argmax()), "values of the inputs", "argmax"),
        ]:
            self.assert_refused(function, words, line)

    def test_a_write_to_a_buffer(self):
        class Counter(nn.Layer):
            def __init__(self):
                super().__init__()
                self.register_buffer("calls", paddle.zeros([1]))

            def forward(self, x):
                return x + self.calls.add_(paddle.ones([1]))

        self.assert_refused(counter := Counter(), "changes calls", "add_")
        self.assertEqual(counter.calls.tolist(), [0])

    def test_only_jit_save_keeps_an_op_that_onnx_lacks(self):
        def function(x):
            return paddle.lgamma(x) + paddle.logspace(0, 1, x.shape[1])

        self.assert_refused(function, "no ONNX form of lgamma", "lgamma", NotImplementedError)
        x = paddle.rand([3, 9]) + 1
        self.assert_close(self.reloaded(function, ROWS)(x), function(x))

    def test_random_numbers_are_not_taken_for_constants(self):
        loaded = self.reloaded(lambda x: x + paddle.rand([4]), [InputSpec([4])])
        self.assertNotEqual(loaded(paddle.ones([4])).tolist(), loaded(paddle.ones([4])).tolist())

    def test_bad_arguments(self):
        layer, spec = nn.Linear(2, 1), InputSpec([None, 2], name="weight")
        for error, words, arguments in [
            (ValueError, "give input_spec", (layer, self.prefix)),
            (TypeError, "must be a list", (layer, self.prefix, spec)),
            (TypeError, "a layer or a function", (layer.state_dict(), self.prefix, ROWS)),
            (ValueError, "prefix", (layer, f"{self.folder}/", ROWS)),
            (ValueError, "weight is taken", (layer, self.prefix, [spec])),
            (ValueError, "fails.*inner sizes", (layer, self.prefix, [InputSpec([1, 3])])),
            (TypeError, "return tensors, got int", (len, self.prefix, ROWS)),
        ]:
            self.assertRaisesRegex(error, words, paddle.jit.save, *arguments)
        self.assertRaisesRegex(ValueError, "is 18", paddle.onnx.export, layer, "a", ROWS, 30)


class Saving(ExportCase):
    def test_a_layer_is_traced_in_eval_mode_and_left_as_it_was(self):
        net = nn.Sequential(nn.Linear(2, 3), nn.BatchNorm1D(3), nn.Dropout(), nn.ReLU())
        net[3].eval()
        paddle.seed(1)
        loaded = self.reloaded(net, [InputSpec([None, 2])])
        x = paddle.rand([7, 2])
        paddle.seed(1)
        self.assertEqual(x.tolist(), paddle.rand([7, 2]).tolist())
        self.assertEqual([layer.training for layer in net], [True, True, True, False])
        self.assertEqual(set(loaded.state_dict()), set(net.state_dict()))
        self.assert_close(loaded(x), net.eval()(x))

    def test_a_loaded_model_is_saved_alone_or_within_another(self):
        backbone = self.reloaded(nn.Linear(2, 3), [InputSpec([None, 2])])
        net, x = nn.Sequential(backbone, nn.Linear(3, 1)), paddle.rand([7, 2])
        self.assert_close(self.reloaded(backbone)(x), backbone(x))
        loaded = self.reloaded(net, [InputSpec([None, 2])])
        self.assertEqual(set(loaded.state_dict()), set(net.state_dict()))
        self.assert_close(loaded(x), net(x))

    def test_an_embedding_of_one_row(self):
        net, x = nn.Embedding(1, 2), paddle.zeros([3], "int64")
        self.assert_close(self.reloaded(net, [InputSpec([None], "int64")])(x), net(x))

    def test_nested_inputs_and_outputs(self):
        def function(pair, named, times):
            return {"sum": pair[0] + pair[1], "rest": [None, named["z"] * times]}

        spec = InputSpec([None])
        loaded = self.reloaded(function, [[spec, spec], {"z": paddle.ones([1])}, 3])
        outputs = loaded(paddle.ones([2]), paddle.ones([2]), z=paddle.ones([1]))
        self.assertEqual([y.tolist() for y in outputs], [[3], [2, 2]])

    def test_to_static_keeps_its_spec_or_its_latest_call(self):
        class Net(nn.Linear):
            @paddle.jit.to_static(input_spec=[InputSpec([None, 2])])
            def forward(self, x):
                return super().forward(x)

        called = copy.deepcopy(paddle.jit.to_static(nn.Linear(2, 1)))
        function = paddle.jit.to_static(lambda x: x * 2)
        called(paddle.ones([16, 2])), function(paddle.ones([16, 2]))
        x = paddle.rand([3, 2])
        for each in (Net(2, 1), called, function):
            self.assert_close(self.reloaded(each)(x), each(x))

    def test_a_model_saves_for_its_inputs_or_its_latest_batch(self):
        net, x = nn.Linear(2, 1), paddle.rand([3, 2])
        described, used = paddle.Model(net, [InputSpec([None, 2])]), paddle.Model(net)
        used.predict_batch([paddle.ones([16, 2])])
        for model in (described, used):
            model.save(self.prefix, training=False)
            self.assert_close(paddle.jit.load(self.prefix)(x), net(x))
