"""The ready-made networks: what they refuse, and where their published weights come from."""

import re
import unittest
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import sampan as paddle
from sampan.utils import download
from sampan.vision import models


class Networks(unittest.TestCase):
    def test_each_refusal_names_its_cause(self):
        for error, words, call in [
            (AssertionError, "layers must be one of [121,", lambda: models.DenseNet(50)),
            (ValueError, "bn_size must be at least 1", lambda: models.densenet121(bn_size=0)),
            (AssertionError, 'must be "1.0" or "1.1", got 1.0', lambda: models.SqueezeNet(1.0)),
            (NotImplementedError, "scale must be one of", lambda: models.ShuffleNetV2(0.75)),
            (RuntimeError, "got 'gelu'", lambda: models.shufflenet_v2_x0_5(act="gelu")),
            (TypeError, "'scale'", lambda: models.shufflenet_v2_x0_5(scale=1.0)),
            (ValueError, "scale must be positive", lambda: models.mobilenet_v3_large(scale=0)),
            (AssertionError, "no weights", lambda: models.mobilenet_v3_small(True, 0.125)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, re.escape(words)):
                call()

    def test_densenet_gives_its_features_without_pooling(self):
        network = models.densenet121(bn_size=1, num_classes=0, with_pool=False).eval()
        self.assertEqual(network(paddle.ones([1, 3, 64, 32])).shape, [1, 1024, 2, 1])

    def test_weights_come_from_either_of_paddles_servers(self):
        for build, key, size, url, md5 in [
            (
                models.shufflenet_v2_x0_25,
                "_conv1.1.bias",
                24,
                "https://paddle-hapi.bj.bcebos.com/models/shufflenet_v2_x0_25.pdparams",
                "1e509b4c140eeb096bb16e214796d03b",
            ),
            (
                models.squeezenet1_1,
                "_conv.bias",
                64,
                "https://paddle-imagenet-models-name.bj.bcebos.com/dygraph/"
                "SqueezeNet1_1_pretrained.pdparams",
                "a11250d3a1f91d7131fd095ebbf09eee",
            ),
        ]:
            with self.subTest(url), TemporaryDirectory() as folder, warnings.catch_warnings():
                warnings.simplefilter("ignore")
                paddle.save({key: paddle.full([size], 7.0)}, path := str(Path(folder, "weights")))
                with mock.patch.object(download, "get_weights_path_from_url") as get:
                    get.return_value = path
                    network = build(pretrained=True, num_classes=2)
                get.assert_called_once_with(url, md5)
                self.assertEqual(network.state_dict()[key].tolist(), [7] * size)
