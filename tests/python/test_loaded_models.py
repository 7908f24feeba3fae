"""Loaded models as layers. The scripts in models/ wrote the files, with onnx and real Paddle."""

import copy
import pickle
import shutil
import tempfile
import unittest
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

import sampan as paddle

MODELS = Path(__file__).with_name("models")
X, SHIFT = np.float32([[1, 2], [3, 1]]), np.float32([[10], [20]])


class FolderCase(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="模型"))
        self.addCleanup(shutil.rmtree, self.folder)


class Onnx(FolderCase):
    """relu(x @ [[1, -1], [2, 1]] + [0, -1]) @ [[3], [4]] + shift"""

    def setUp(self):
        super().setUp()
        self.model = paddle.onnx.load(MODELS / "dense.onnx")

    def test_it_takes_inputs_by_position_or_name(self):
        for y in [self.model(X, SHIFT), self.model(X, shift=SHIFT), self.model(shift=SHIFT, x=X)]:
            self.assertEqual(y.tolist(), [[25], [35]])

    def test_it_describes_itself(self):
        self.assertEqual(self.model.inputs[0], ("x", paddle.float32, [-1, 2]))
        self.assertEqual(self.model.values["hidden"], "Relu")
        self.assertEqual(self.model.metadata, {"labels": "猫 狗"})
        self.assertEqual([*self.model.state_dict()], ["fc.weight", "fc.bias", "head.weight"])

    def test_wrong_inputs_are_named(self):
        for message, inputs, named in [
            ("no tensor is given for shift; the model takes x, shift", [X], {}),
            ("too many inputs", [X, SHIFT, X], {}),
            ("there is no input z", [X], {"z": X}),
            ("two tensors are given for x", [X], {"x": X}),
            ("x must be of float32, got float64", [X.astype(float), SHIFT], {}),
            (r"x must have the shape \[-1, 2\], got \[2, 1\]", [SHIFT, SHIFT], {}),
            ('"y": shapes must broadcast', [X, np.zeros((3, 1), "float32")], {}),
        ]:
            with self.assertRaisesRegex((TypeError, ValueError), message):
                self.model(*inputs, **named)

    def test_it_trains_and_is_saved_with_its_new_weights(self):
        self.model(X, SHIFT).sum().backward()
        self.assertEqual(self.model.state_dict()["fc.weight"].grad.tolist(), [[12, 0], [9, 0]])
        paddle.optimizer.SGD(0.125, self.model.parameters()[2:]).step()
        self.model.save(self.folder / "tuned.onnx")
        self.assertEqual(
            paddle.jit.load(self.folder / "tuned")(X, SHIFT).tolist(), [[18.75], [28.75]]
        )

    def test_a_cut_and_a_copy_have_weights_of_their_own(self):
        backbone, twin = self.model.cut("hidden", "sums"), copy.deepcopy(self.model)
        self.model.set_state_dict({k: v * 0 for k, v in self.model.state_dict().items()})
        self.assertEqual([*backbone.state_dict()], ["fc.weight", "fc.bias"])
        self.assertEqual(
            [y.tolist() for y in backbone(X, SHIFT)], [[[5, 0], [5, 0]], [[5, 0], [5, -3]]]
        )
        self.assertEqual(twin(X, SHIFT).tolist(), [[25], [35]])
        self.assertEqual(self.model(X, SHIFT).tolist(), [[10], [20]])
        self.assertRaisesRegex(ValueError, 'no value named "z"', self.model.cut, "z")
        self.assertRaisesRegex(TypeError, "cannot be pickled", pickle.dumps, self.model._graph)

    def test_a_file_that_is_cut_short_or_foreign_is_refused(self):
        whole = (MODELS / "dense.onnx").read_bytes()
        for length in range(whole.index(b"labels") - 4):
            self.assertRaises(ValueError, paddle.onnx.load, whole[:length])
        self.assertRaisesRegex(ValueError, "truncated", paddle.onnx.load, whole[:100])
        self.assertRaisesRegex(ValueError, "HTML", paddle.onnx.load, b"<html>404</html>")
        self.assertRaisesRegex(
            ValueError, "images.json.*JSON", paddle.onnx.load, MODELS / "images.json"
        )
        self.assertRaisesRegex(
            ValueError, "there is neither", paddle.jit.load, self.folder / "none"
        )


class PaddleExports(FolderCase):
    def check(self, model, name):
        with np.load(MODELS / f"{name}.npz") as recorded:
            example, *expected = recorded.values()
        found = model(example)
        for i, (y, wanted) in enumerate(
            zip(found if len(expected) > 1 else [found], expected, strict=True)
        ):
            assert_allclose(y.numpy(), wanted, 1e-5, 1e-5, err_msg=f"{name} {i}", strict=True)

    def test_they_agree_with_paddle_also_when_saved_again(self):
        for name in ["recurrent", "attention", "images", "functions", "control"]:
            with self.subTest(name):
                model = paddle.jit.load(MODELS / name)
                self.check(model, name)
                model.save(self.folder / "again.onnx")
                self.check(paddle.onnx.load(self.folder / "again.onnx"), name)

    def test_a_buffer_is_not_trained(self):
        model = paddle.jit.load(MODELS / "attention")
        self.assertEqual((len(model.parameters()), len(model.buffers())), (16, 1))

    def test_damage_and_what_sampan_lacks_are_named(self):
        program = (MODELS / "images.json").read_text()
        weights = (MODELS / "images.pdiparams").read_bytes()
        unknown = program.replace("1.hardswish", "1.novel").replace('"NCHW"},', '"CHWN"},')
        for message, text, data in [
            ("not valid JSON", program[:-9], weights),
            ("not a program of Paddle's", "{}", weights),
            ("parameters are truncated", program, weights[:-1]),
            ("not those of this program", program, (MODELS / "recurrent.pdiparams").read_bytes()),
            (
                "used before it is defined",
                program.replace('"I":[{"%":', '"I":[{"%":99', 1),
                weights,
            ),
            ("conv2d with data_format=CHWN;.*Paddle's novel", unknown, weights),
        ]:
            (self.folder / "bad.json").write_text(text)
            (self.folder / "bad.pdiparams").write_bytes(data)
            with self.assertRaisesRegex((ValueError, NotImplementedError), message):
                paddle.jit.load(self.folder / "bad")

    def test_a_predictor_runs_them(self):
        with np.load(MODELS / "attention.npz") as recorded:
            example, expected = recorded.values()
        for files in [
            (MODELS / "attention.json", MODELS / "attention.pdiparams"),
            (MODELS, "attention"),
        ]:
            predictor = paddle.inference.create_predictor(paddle.inference.Config(*files))
            self.assertRaisesRegex(RuntimeError, "x has no value yet", predictor.run)
            predictor.get_input_handle(predictor.get_input_names()[0]).copy_from_cpu(example)
            predictor.run()
            output = predictor.get_output_handle(predictor.get_output_names()[0])
            assert_allclose(output.copy_to_cpu(), expected, 1e-5, 1e-5)
            assert_allclose(predictor.run([example[:1]])[0].numpy(), expected[:1], 1e-5, 1e-5)
