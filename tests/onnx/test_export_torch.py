"""`torch.onnx.export`, against ONNX Runtime."""

import io
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
from exporting import runner

from sampan import torch
from sampan.torch import nn
from sampan.torch.export import Dim
from sampan.torch.nn import functional as F


def exported(net, args, **options):
    torch.onnx.export(net, args, file := io.BytesIO(), **options)
    onnx.checker.check_model(model := onnx.load_from_string(file.getvalue()), full_check=True)
    return model


def ports(model):
    return {
        port.name: [axis.dim_param or axis.dim_value for axis in port.type.tensor_type.shape.dim]
        for port in (*model.graph.input, *model.graph.output)
    }


class Net(nn.Module):
    """Runs `function` on the layers and then on the inputs."""

    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)

    def forward(self, x, y=None, scale=1):
        return self.function(*self.layers, x * scale, *([] if y is None else [y]))


class Export(unittest.TestCase):
    def assert_agrees(self, model, net, *inputs):
        wanted = net.eval()(*inputs)
        wanted = wanted if isinstance(wanted, tuple) else (wanted,)
        for got, want in zip(runner(model)(*(x.numpy() for x in inputs)), wanted, strict=True):
            np.testing.assert_allclose(got, want.detach().numpy(), 0, 1e-5, strict=True)

    def test_a_convolutional_network_with_an_open_batch(self):
        net = nn.Sequential(
            *(nn.Conv2d(1, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(inplace=True)),
            *(nn.MaxPool2d(2), nn.AvgPool2d(2), nn.AdaptiveAvgPool2d(1), nn.Flatten()),
            *(nn.Dropout(), nn.Linear(4, 3), nn.LogSoftmax(1)),
        )
        net(torch.randn(4, 1, 8, 8))
        axes = {"image": {0: "batch"}, "logits": {0: "batch"}}
        names = {"input_names": ["image"], "output_names": ["logits"]}
        model = exported(net, torch.randn(1, 1, 8, 8), dynamic_axes=axes, **names)
        self.assertTrue(net.training)
        self.assertEqual(ports(model), {"image": ["batch", 1, 8, 8], "logits": ["batch", 3]})
        self.assertIn("0.weight", [weight.name for weight in model.graph.initializer])
        self.assert_agrees(model, net, torch.randn(5, 1, 8, 8))

    def test_sequences_of_any_length(self):
        encoder = nn.TransformerEncoderLayer(4, 2, 8, batch_first=True)
        for net in (
            Net(lambda rnn, x: rnn(x)[0], nn.LSTM(4, 3, 2, batch_first=True, bidirectional=True)),
            Net(lambda rnn, x: rnn(x), nn.GRU(4, 3)),
            Net(lambda layer, x: layer(x), encoder),
            Net(lambda x: F.scaled_dot_product_attention(*[x[:, None]] * 3, is_causal=True)),
            Net(lambda table, x: table(x.argmax(-1)).mean(1), nn.Embedding(4, 2)),
            Net(lambda norm, x: F.gelu(norm(x)).view(x.size(0), -1) / len(x), nn.LayerNorm(4)),
        ):
            shapes = {"x": {0: "batch", 1: Dim("steps")}}
            model = exported(net, (torch.randn(2, 3, 4),), dynamic_shapes=shapes)
            self.assertEqual(ports(model)["x"], ["batch", "steps", 4])
            self.assert_agrees(model, net, torch.randn(5, 7, 4))

    def test_several_inputs_and_outputs(self):
        net, x = Net(lambda x, y: {"sum": x + y, "largest": x.max(1).values}), torch.ones(2, 3)
        options = {"output_names": ["output_1", "top"], "dynamic_shapes": [["n"], ["n"], None]}
        model = exported(net, (x,), kwargs={"y": x, "scale": 2}, **options)
        wanted = {"x": ["n", 3], "y": ["n", 3], "output_1": ["n", 3], "top": ["n"]}
        self.assertEqual(ports(model), wanted)
        self.assertEqual(runner(model)(x.numpy(), x.numpy())[1].tolist(), [2, 2])

    def test_an_automatic_axis_is_fixed_where_it_must_be(self):
        for axis, wanted in ((0, ["input_axis_0", 3]), (1, [2, 3])):
            model = exported(nn.Linear(3, 1), torch.ones(2, 3), dynamic_shapes=[{axis: Dim.AUTO}])
            self.assertEqual(ports(model)["input"], wanted)

    def test_the_program_saves_itself(self):
        net, x = nn.Linear(3, 1), torch.ones(2, 3)
        with TemporaryDirectory() as folder:
            torch.onnx.export(net, (x,), dynamo=True).save(path := Path(folder, "net.onnx"))
            self.assert_agrees(onnx.load(path), net, x)

    def test_refusals(self):
        x, same = torch.ones(2, 3), Net(lambda x: x)
        for net, options, message in [
            (Net(lambda x: x if x.sum() > 0 else -x), {}, "x.sum"),
            (Net(lambda x: x * 2 if len(x) == 999 else x), {"dynamic_axes": {"x": [0]}}, "999"),
            (same, {"dynamic_axes": {"image": [0]}}, "dynamic_axes names"),
            (same, {"dynamic_axes": {"x": [2]}}, "has 2 axes"),
            (same, {"dynamic_shapes": {"z": None}}, "dynamic_shapes needs"),
            (same, {"input_names": ["a", "b"]}, "at most 1"),
            (same, {"output_names": ["x"]}, "is taken"),
            (same, {"opset_version": 30}, "highest opset_version"),
        ]:
            with self.subTest(message):
                self.assertRaisesRegex(ValueError, message, exported, net, x, **options)
