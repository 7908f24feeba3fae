"""Whole networks, exported with open axes, agree with eager Sampan in ONNX Runtime."""

import unittest

import onnx
from exporting import assert_agrees

import sampan as paddle
from sampan import nn
from sampan.static import InputSpec
from sampan.vision import models

SEQUENCES = InputSpec([None, None, 8])


class Networks(unittest.TestCase):
    def setUp(self):
        paddle.seed(1)

    def test_each_family_of_vision_models(self):
        for build, shape in [
            (models.LeNet, [1, 28, 28]),
            (models.alexnet, [3, 224, 224]),
            (models.vgg11, [3, 32, 32]),
            (models.resnet18, [3, 32, 32]),
            (models.resnext50_32x4d, [3, 32, 32]),
            (models.densenet121, [3, 32, 32]),
            (models.googlenet, [3, 224, 224]),
            (models.inception_v3, [3, 75, 75]),
            (models.mobilenet_v1, [3, 32, 32]),
            (models.mobilenet_v2, [3, 32, 32]),
            (models.mobilenet_v3_small, [3, 32, 32]),
            (models.shufflenet_v2_x0_25, [3, 32, 32]),
            (models.squeezenet1_1, [3, 48, 48]),
        ]:
            with self.subTest(build.__name__):
                assert_agrees(build(num_classes=10), [InputSpec([None, *shape])], [1], [4])

    def test_an_image_of_any_size(self):
        network = models.shufflenet_v2_x0_25(num_classes=10)
        assert_agrees(network, [InputSpec([None, 3, None, None])], [1, 70, 45], [4, 33, 100])

    def test_recurrent_layers_at_any_length(self):
        for kind, operator in [(nn.LSTM, "LSTM"), (nn.GRU, "GRU"), (nn.SimpleRNN, "RNN")]:
            for options in [{}, {"num_layers": 2, "direction": "bidirect", "dropout": 0.5}]:
                with self.subTest(operator, **options):
                    model = assert_agrees(kind(8, 6, **options), [SEQUENCES], [1, 1], [6, 20])
                    self.assertIn(operator, [node.op_type for node in model.graph.node])

    def test_a_recurrent_layer_with_states_and_lengths(self):
        class Tagger(nn.Layer):
            def __init__(self):
                super().__init__()
                self.embedding = nn.Embedding(5, 8, padding_idx=0)
                self.lstm = nn.LSTM(8, 6, direction="bidirect")

            def forward(self, ids):
                lengths = (ids != 0).astype("int64").sum(1).clip(min=1)
                start = paddle.full([2, ids.shape[0], 6], 0.5)
                return self.lstm(self.embedding(ids), (start, -start), lengths)

        assert_agrees(Tagger(), [InputSpec([None, None], "int64")], [1, 3], [6, 20])

    def test_a_transformer_with_two_lengths_and_a_mask(self):
        class Translator(nn.Layer):
            def __init__(self):
                super().__init__()
                self.transformer = nn.Transformer(8, 2, 2, 2, 16)

            def forward(self, source, target):
                mask = self.transformer.generate_square_subsequent_mask(target.shape[1])
                return self.transformer(source, target, tgt_mask=mask)

        model = assert_agrees(Translator(), [SEQUENCES] * 2, [1, 7, 1, 1], [6, 3, 6, 20])
        names = [[dim.dim_param for dim in x.type.tensor_type.shape.dim] for x in model.graph.input]
        self.assertEqual(
            names, [["source_axis_0", "source_axis_1", ""], ["source_axis_0", "target_axis_1", ""]]
        )

    def test_a_language_model_written_by_hand(self):
        class Gpt(nn.Layer):
            def __init__(self):
                super().__init__()
                self.words, self.places = nn.Embedding(5, 8), nn.Embedding(32, 8)
                self.norm, self.qkv = nn.LayerNorm(8), nn.Linear(8, 24)
                self.register_buffer("mask", paddle.ones([32, 32]).tril(), persistable=False)

            def forward(self, ids):
                batch, steps = ids.shape
                assert steps <= 32
                x = self.words(ids) + self.places(paddle.arange(steps))
                q, k, v = (
                    part.reshape([batch, steps, 2, 4]).transpose([0, 2, 1, 3])
                    for part in self.qkv(self.norm(x)).split(3, axis=-1)
                )
                scores = (q @ k.mT).masked_fill(self.mask[:steps, :steps] == 0, float("-inf"))
                y = (scores.softmax(-1) @ v).transpose([0, 2, 1, 3]).reshape([batch * steps, 8])
                return nn.functional.gelu(y) @ self.words.weight.T

        model = assert_agrees(network := Gpt(), [InputSpec([None, None], "int64")], [1, 1], [6, 32])
        self.assertEqual({x.name for x in model.graph.initializer}, set(network.state_dict()))

    def test_a_backbone_of_an_older_opset(self):
        text = """<ir_version: 7, opset_import: ["": 11]>
            main (float[N, 4] x) => (float[N, 2] y) {
                column = Unsqueeze<axes = [2]>(x)
                first, second = Split<axis = 1>(column)
                product = Mul(first, second)
                shares = Softmax(product)
                y = ReduceSum<axes = [2], keepdims = 0>(shares)
            }"""
        backbone = paddle.onnx.load(onnx.parser.parse_model(text).SerializeToString())
        assert_agrees(nn.Sequential(backbone, nn.Linear(2, 3)), [InputSpec([None, 4])], [1], [6])
