"""Published weights in PyTorch's spelling: downloads from loopback, and safetensors files."""

import hashlib
import io
import os
import sys
import unittest
from importlib import import_module
from importlib.util import find_spec

import test_download
from checkpoint_samples import CHECKPOINTS
from data_case import DataCase

import sampan as paddle
from sampan import torch
from sampan._environment.aliases import install_aliases
from sampan.utils.download import DownloadError


@unittest.skipUnless(sys.platform != "emscripten", "needs sockets")
class Hub(test_download.Served):
    def setUp(self):
        super().setUp()
        os.environ.pop("TORCH_HOME", None)
        torch.save({"w": torch.arange(2)}, file := io.BytesIO())
        self.name = f"net-{hashlib.sha256(file.getvalue()).hexdigest()[:8]}.pth"
        self.files.update(dict.fromkeys((f"/{self.name}", "/net-0123abcd.pth"), file.getvalue()))

    def test_weights_come_once(self):
        for _ in range(2):
            state = torch.hub.load_state_dict_from_url(f"{self.site}/{self.name}", check_hash=True)
            self.assertEqual(repr(state), "{'w': tensor([0, 1])}")
        self.assertEqual(self.asked, [f"/{self.name}"])
        self.assertTrue((self.cache / "hub/checkpoints" / self.name).is_file())
        self.assertIn("100%", self.said())

    def test_a_folder_and_a_name_of_ones_own_without_a_bar(self):
        url = f"{self.site}/{self.name}"
        torch.hub.load_state_dict_from_url(url, self.data, progress=False, file_name="mine.pt")
        self.assertEqual((os.listdir(self.data), self.said()), (["mine.pt"], ""))

    def test_a_wrong_hash_leaves_nothing(self):
        with self.assertRaisesRegex(DownloadError, "should start with 0123abcd"):
            url = f"{self.site}/net-0123abcd.pth"
            torch.hub.load_state_dict_from_url(url, self.data, check_hash=True)
        with self.assertRaisesRegex(ValueError, "check_hash needs a name"):
            torch.hub.load_state_dict_from_url(f"{self.site}/a.bin", self.data, check_hash=True)
        self.assertEqual(os.listdir(self.data), [])


class OwnSafetensors(DataCase):
    """The module that stands for the package on WebAssembly."""

    name = "sampan._safetensors.torch"

    def setUp(self):
        super().setUp()
        install_aliases()
        self.package, self.path = import_module(self.name), self.data / "w.safetensors"

    def test_every_dtype_comes_back(self):
        path = CHECKPOINTS / "paddle/dtypes.safetensors"
        state = self.package.load_file(path)
        wanted = {name: (x.dtype.value, x.tolist()) for name, x in paddle.load(path).items()}
        self.package.save_file(state, self.path, {"epoch": "3"})
        self.assertEqual(paddle.load(self.path).metadata, {"epoch": "3"})
        again = self.package.load_file(self.path)
        self.path.write_bytes(b"")
        for found in (state, again, self.package.load(self.package.save(state))):
            self.assertEqual({name: (x.dtype, x.tolist()) for name, x in found.items()}, wanted)
            self.assertEqual({*map(type, found.values())}, {torch.Tensor})

    def test_tied_weights_are_saved_once(self):
        def tied():
            net = torch.nn.Sequential(torch.nn.Embedding(3, 2), torch.nn.Linear(2, 3))
            net[1].weight = net[0].weight
            return net

        self.package.save_model(net := tied(), self.path)
        self.assertEqual(sorted(torch.load(self.path)), ["0.weight", "1.bias"])
        self.assertEqual(self.package.load_model(other := tied(), self.path), (set(), []))
        self.assertEqual(other[1].weight.tolist(), net[1].weight.tolist())
        self.assertRaisesRegex(RuntimeError, "Missing", self.package.load_model, net[1], self.path)


@unittest.skipUnless(sys.platform == "emscripten" or find_spec("safetensors"), "not installed")
class SafetensorsPackage(OwnSafetensors):
    name = "safetensors.torch"
