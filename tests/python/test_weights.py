"""Weights take their size once: streamed files, `LazyGuard`, and the safetensors package."""

import copy
import io
import pickle
import subprocess
import sys
import unittest
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from checkpoint_samples import CHECKPOINTS, outline
from test_files import InFolder, loaded, saved

import sampan as paddle
from sampan import nn
from sampan._environment.aliases import install_aliases
from sampan._generated import ops
from sampan._tensor.sharing import array_sharing

FORMATS = ({"safetensors": True}, {"protocol": 2}, {"protocol": 3}, {"protocol": 4})


class Streams(InFolder):
    def test_tensors_of_many_pieces_keep_their_elements(self):
        values = np.random.default_rng(0).standard_normal((3, 300_000)).astype("float32")
        arrays = {"rows": values, "columns": values.T, "mask": np.tile(values > 0, 2)}
        state = {name: paddle.to_tensor(array) for name, array in arrays.items()}
        state["columns"] = state["rows"].T
        for options in FORMATS:
            with self.subTest(options):
                data = saved(state, **options)
                read = [loaded(data), loaded(data, return_numpy=True)]
                if "protocol" in options:
                    read += [pickle.loads(data), loaded(pickle.dumps(arrays, **options))]
                    read += [pickle.loads(saved(arrays, **options))]
                for name, array in arrays.items():
                    for each in read:
                        self.assertTrue(np.array_equal(np.asarray(each[name]), array), name)

    def test_long_bytes_and_text_beside_an_array_stay_what_they_are(self):
        content = {"w": paddle.ones([500]), "bytes": bytes(range(256)) * 9, "text": "é字" * 900}
        for protocol in (2, 4):
            file = io.BytesIO(saved(content, protocol=protocol) + saved(7))
            got = paddle.load(file)
            self.assertEqual((got["bytes"], got["text"]), (content["bytes"], content["text"]))
            self.assertEqual((float(got["w"].sum()), paddle.load(file)), (500, 7))

    def test_loaded_tensors_outlast_their_file(self):
        for options in FORMATS:
            paddle.save({"w": paddle.ones([5000])}, self.path, **options)
            state = paddle.load(self.path)
            paddle.save(state, self.path, **options)
            self.path.write_bytes(b"")
            self.assertEqual(float(state["w"].sum()), 5000)

    def test_a_file_that_ends_within_an_array_is_truncated(self):
        for options in FORMATS:
            data = saved({"w": paddle.ones([5000])}, **options)
            self.assertRaisesRegex(ValueError, "truncated", loaded, data[:9000])

    @unittest.skipUnless(sys.platform == "linux", "it reads the peak from /proc")
    def test_the_peak_is_the_size_of_the_weights(self):
        program = Path(__file__).parents[2] / "bench/weights/peaks.py"
        printed = subprocess.check_output([sys.executable, program, "64"], text=True)
        ratios = [float(line.split()[-1]) for line in printed.splitlines()]
        self.assertEqual(len(ratios), 8)
        self.assertLess(max(ratios), 1.2, printed)


def network():
    return nn.Sequential(
        nn.Embedding(9, 4, padding_idx=2),
        nn.TransformerEncoder(nn.TransformerEncoderLayer(4, 2, 8, dropout=0), 2),
        nn.InstanceNorm1D(3),
        nn.BatchNorm1D(3),
        nn.Linear(4, 2),
    )


def lazy(make, *arguments):
    with paddle.LazyGuard():
        return make(*arguments)


class Lazy(unittest.TestCase):
    def test_it_neither_draws_nor_holds(self):
        paddle.seed(1)
        first = paddle.rand([1]).item()
        paddle.seed(1)
        before = ops.bytes_in_use()
        layer = lazy(nn.Linear, 100_000, 100_000)
        self.assertLessEqual(ops.bytes_in_use(), before)
        self.assertEqual((layer.weight.shape, paddle.rand([1]).item()), ([100_000] * 2, first))
        self.assertEqual(repr(layer.bias), "Parameter containing:\nTensor(Not initialized)")
        self.assertTrue(nn.Linear(1, 1).weight._is_initialized())

    def test_any_use_before_loading_is_an_error(self):
        layer = lazy(nn.Linear, 2, 3)
        weight = layer.weight.detach()
        for use in (
            lambda: layer(paddle.ones([1, 2])),
            lambda: weight.__setitem__(0, 1.0),
            lambda: weight.add_(paddle.ones([2, 3])),
            lambda: weight.set_value(lazy(nn.Linear, 2, 3).weight),
            lambda: saved(layer.state_dict()),
            weight.numpy,
            weight.data_ptr,
        ):
            self.assertRaisesRegex(RuntimeError, "has no values yet", use)

    def test_a_loaded_network_computes_what_the_saved_one_does(self):
        net, x = network(), paddle.to_tensor([[1, 2, 3], [4, 5, 6]])
        other = copy.deepcopy(lazy(network))
        other.set_state_dict(loaded(saved(net.state_dict())))
        self.assertEqual(other(x).tolist(), net(x).tolist())

    def test_initialize_gives_what_the_seed_would_have(self):
        paddle.seed(3)
        expected = [weight.tolist() for weight in network().parameters()]
        weights = lazy(network).parameters()
        paddle.seed(3)
        for weight in weights:
            weight.initialize()
        self.assertEqual([weight.tolist() for weight in weights], expected)
        self.assertRaises(AssertionError, weights[0].initialize)

    def test_a_cast_keeps_it_lazy(self):
        layer = lazy(nn.Linear, 1, 1).bfloat16()
        self.assertFalse(layer.weight._is_initialized())
        layer.weight.set_value(paddle.full([1, 1], 3, "bfloat16"))
        self.assertEqual(layer.weight.item(), 3)

    def test_layers_share_a_state_until_one_of_them_is_written(self):
        state = {"weight": paddle.ones([50, 50]), "bias": paddle.zeros([50])}
        student, teacher = lazy(nn.Linear, 50, 50), lazy(nn.Linear, 50, 50)
        before = ops.bytes_in_use()
        student.set_state_dict(state)
        teacher.set_state_dict(state)
        self.assertLessEqual(ops.bytes_in_use(), before)
        student(paddle.ones([1, 50])).sum().backward()
        paddle.optimizer.SGD(0.25, student.parameters()).step()
        state["weight"][0] = 7
        corners = [x[0, 0].item() for x in (student.weight, teacher.weight, state["weight"])]
        self.assertEqual(corners, [0.75, 1, 7])

    def test_memory_that_numpy_can_write_is_not_shared(self):
        for is_lent_first in (True, False):
            layer, value = lazy(nn.Linear, 1, 1), paddle.ones([1, 1])
            early = array_sharing(value) if is_lent_first else None
            layer.weight.set_value(value)
            (array_sharing(value) if early is None else early)[:] = 5
            self.assertEqual((layer.weight.item(), value.item()), (1, 5))


@unittest.skipUnless(sys.platform == "emscripten" or find_spec("safetensors"), "not installed")
class Package(InFolder):
    def setUp(self):
        super().setUp()
        install_aliases()
        self.package = import_module("safetensors.paddle")

    def test_it_reads_what_real_paddle_wrote_with_it(self):
        path = CHECKPOINTS / "paddle/dtypes.safetensors"
        state = paddle.load(path)
        self.assertEqual(outline(self.package.load_file(path), False), outline(dict(state), False))
        del state["complex64"]  # The package's `load` lacks it.
        from_bytes = self.package.load(saved(state, safetensors=True))
        self.assertEqual(outline(from_bytes, False), outline(dict(state), False))

    def test_it_saves_and_its_tensors_outlast_the_file(self):
        self.package.save_file(self.state, self.path, {"epoch": "3"})
        self.assertEqual(paddle.load(self.path).metadata, {"epoch": "3"})
        state = self.package.load_file(self.path)
        self.path.write_bytes(b"")
        self.assertEqual(loaded(self.package.save(state))["w"].tolist(), [[1, 2], [3, 4]])
