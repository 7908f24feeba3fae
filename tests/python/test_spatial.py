"""Convolution, pooling and normalisation: refusals, state, and the loading of published weights."""

import re
import unittest
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import sampan as paddle
from sampan import nn
from sampan.nn import functional as F
from sampan.utils import download
from sampan.vision import models


class Refusals(unittest.TestCase):
    def test_each_names_its_cause(self):
        x, w = paddle.ones([2, 3, 4, 4]), paddle.ones([6, 3, 3, 3])
        for error, words, call in [
            (ValueError, "takes 1 input channels, got 3", lambda: nn.Conv2D(1, 4, 3)(x)),
            (ValueError, "4 axes NCHW, got the shape [3, 4, 4]", lambda: F.conv2d(x[0], w)),
            (ValueError, "got float64 and float32", lambda: F.conv2d(x.astype("float64"), w)),
            (RuntimeError, "float dtype, got uint8", lambda: F.conv2d(x.astype("uint8"), w)),
            (RuntimeError, "got [7, 7] and [4, 4]", lambda: F.conv2d(x, w, dilation=3)),
            (ValueError, "stride must be at least 1", lambda: F.conv2d(x, w, stride=0)),
            (ValueError, "SAME, VALID or numbers", lambda: F.conv2d(x, w, padding="full")),
            (ValueError, "padding needs one number", lambda: F.conv2d(x, w, padding=[1, 1, 1])),
            (ValueError, "take no padding", lambda: F.conv2d(x, w, padding=[[0, 1]] * 4)),
            (ValueError, "the bias needs 6", lambda: F.conv2d(x, w, paddle.ones([3]))),
            (ValueError, "groups must divide", lambda: nn.Conv2D(3, 4, 3, groups=2)),
            (ValueError, "kernel_size needs one integer or 2", lambda: nn.Conv2D(3, 4, 2.5)),
            (ValueError, "from 9 to 10", lambda: nn.Conv2DTranspose(3, 1, 3, 2)(x, [11, 9])),
            (ValueError, "must fit the padded input", lambda: F.max_pool2d(x, 9, 1)),
            (ValueError, "must not be 0", lambda: F.avg_pool2d(x, 2, divisor_override=0)),
            (ValueError, "out of range", lambda: F.max_unpool2d(x, x.astype("int32") * 64, 2)),
            (TypeError, "argument: 'kernel_size'", nn.MaxPool2D),
            (TypeError, "keyword argument 'dilation'", lambda: nn.MaxPool2D(2, dilation=2)),
            (TypeError, "multiple values", lambda: nn.MaxPool2D(2, kernel_size=2)),
            (ValueError, "needs 5 elements", lambda: nn.BatchNorm1D(3)(paddle.ones([2, 5]))),
            (ValueError, "BatchNorm2D: the input needs 4 axes", lambda: nn.BatchNorm2D(4)(x[0])),
            (ValueError, "must end in normalized_shape", lambda: nn.LayerNorm(3)(x)),
            (ValueError, "num_groups must divide", lambda: F.group_norm(x, 2)),
            (ValueError, "one of size and scale_factor", lambda: F.interpolate(x)),
            (ValueError, "linear needs x with 3 axes", lambda: F.interpolate(x, 2, mode="linear")),
            (ValueError, "too short", lambda: F.pad(x, [4, 0, 0, 0], "reflect")),
            (AssertionError, "no weights", lambda: models.mobilenet_v1(True, 0.125)),
        ]:
            with self.subTest(words), self.assertRaisesRegex(error, re.escape(words)):
                call()

    def test_same_padding_warns_that_it_drops_the_dilation(self):
        with self.assertWarnsRegex(UserWarning, "dilation"):
            nn.Conv2D(1, 1, 3, padding="SAME", dilation=2)


class RunningMoments(unittest.TestCase):
    def test_a_refused_call_leaves_them(self):
        mean, variance = paddle.zeros([2]), paddle.ones([2])
        with self.assertRaises(ValueError):
            F.batch_norm(paddle.ones([3, 2]), mean, variance, paddle.ones([5]), training=True)
        self.assertEqual((mean.tolist(), variance.tolist()), ([0, 0], [1, 1]))

    def test_a_gradient_uses_those_of_its_forward_pass(self):
        layer = nn.BatchNorm1D(1, momentum=0.5, epsilon=0).eval()
        x = paddle.to_tensor([[0.0], [6.0]], stop_gradient=False)
        y = layer(x)
        layer.train()(x)
        self.assertEqual((layer._mean.item(), layer._variance.item()), (1.5, 5))
        y.sum().backward()
        self.assertEqual(x.grad.tolist(), [[1], [1]])

    def test_conversion_shares_them(self):
        layer = nn.BatchNorm2D(2).eval()
        twin = nn.SyncBatchNorm.convert_sync_batchnorm(nn.Sequential(layer))[0]
        self.assertIsInstance(twin, nn.SyncBatchNorm)
        self.assertEqual([*map(id, twin.parameters())], [*map(id, layer.parameters())])
        self.assertFalse(twin.training)


class Pretrained(unittest.TestCase):
    def test_a_new_head_keeps_its_start(self):
        name, md5 = "mobilenetv1_1.0.pdparams", "3033ab1975b1670bef51545feb65fc45"
        published = {"conv1.1.bias": paddle.full([32], 7.0), "fc.bias": paddle.ones([1000])}
        with TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            paddle.save(published, path := str(Path(folder, name)))
            with mock.patch.object(download, "get_weights_path_from_url", return_value=path) as get:
                network = models.mobilenet_v1(pretrained=True, num_classes=2)
        get.assert_called_once_with(f"https://paddle-hapi.bj.bcebos.com/models/{name}", md5)
        self.assertEqual(network.conv1[1].bias.tolist(), [7] * 32)
        self.assertEqual(network.fc.bias.tolist(), [0, 0])
