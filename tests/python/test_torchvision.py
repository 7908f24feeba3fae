"""Where torchvision's data sets and weights come from, and what Sampan alone refuses."""

import gzip
import hashlib
import io
import pickle
import re

import numpy as np
from data_case import DataCase, idx, tar_of
from PIL import Image

from sampan import torch, torchvision
from sampan.torchvision import datasets, models, transforms
from sampan.torchvision.transforms import v2
from sampan.utils import _datasets, download
from sampan.vision.datasets import FashionMNIST


class Sources(DataCase):
    def serve(self, owner, contents_of):
        """Answers every download, and lists the addresses that were asked."""
        asked = []

        def fetch(url, path, *_):
            asked.append(url)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents_of(url))

        self.patch(owner, "fetch", fetch)
        return asked

    def test_one_download_brings_both_parts_into_the_cache(self):
        files = {"IMAGE": idx([2, 1, 2], range(4)), "LABEL": idx([2], [7, 3])}
        files = {kind: gzip.compress(contents) for kind, contents in files.items()}
        for part in "TRAIN", "TEST":
            for kind, contents in files.items():
                self.patch(FashionMNIST, f"{part}_{kind}_MD5", hashlib.md5(contents).hexdigest())
        asked = self.serve(_datasets, lambda url: files["IMAGE" if "images" in url else "LABEL"])
        root = self.data / "root"
        self.assertRaisesRegex(RuntimeError, "Pass download=True", datasets.FashionMNIST, root)
        self.assertEqual(datasets.FashionMNIST(root, download=True).targets.tolist(), [7, 3])
        self.assertEqual(datasets.FashionMNIST(root, train=False).data.shape, (2, 1, 2))
        self.assertEqual((len(asked), root.exists()), (4, False))

    def test_the_sample_stands_in_for_mnist_only_after_a_download_has_failed(self):
        self.assertRaisesRegex(RuntimeError, "Pass download=True", datasets.MNIST, self.data)
        self.assertEqual(datasets.MNIST(self.data, download=True).data.shape, (4000, 28, 28))
        self.assertEqual(len(datasets.MNIST(self.data, train=False)), 1000)
        self.assertIn("MNIST: using Sampan's sample", self.said())
        with self.assertRaisesRegex(RuntimeError, "SAMPAN_OFFLINE is set.*fashion-mnist"):
            datasets.FashionMNIST(self.data, download=True)

    def test_cifar_is_read_from_an_archive_in_root_or_in_sampan_data(self):
        batch = {b"data": np.ones((2, 3072), "uint8"), b"labels": [1, 0]}
        members = {"test_batch": batch, "batches.meta": {b"label_names": [b"cat", b"dog"]}}
        archive = tar_of({f"any/{name}": pickle.dumps(it) for name, it in members.items()})
        self.assertRaisesRegex(RuntimeError, "Pass download=True", datasets.CIFAR10, "nowhere")
        for folder, root in ("own", self.data / "own"), ("cifar", "nowhere"):
            self.write(f"{folder}/cifar-10-python.tar.gz", archive)
            found = datasets.CIFAR10(root, train=False)
            self.assertEqual((found.classes, found.data.shape), (["cat", "dog"], (2, 32, 32, 3)))
        self.assertRaisesRegex(ValueError, "lacks data_batch_1", datasets.CIFAR10, "nowhere")

    def test_weights_are_downloaded_once_or_found_in_sampan_data(self):
        with self.assertRaisesRegex(
            RuntimeError, r"OFFLINE.*(Put|Download) squeezenet1_1-\w+\.pth"
        ):
            models.squeezenet1_1(weights="DEFAULT")
        state = models.squeezenet1_1().state_dict()
        torch.save(state, file := io.BytesIO())
        asked = self.serve(download, lambda url: file.getvalue())
        weights = models.SqueezeNet1_1_Weights.DEFAULT
        with self.assertWarnsRegex(UserWarning, "use weights=SqueezeNet1_1_Weights.IMAGENET1K_V1"):
            loaded = [models.squeezenet1_1(pretrained=True), models.squeezenet1_1(weights=weights)]
        [cached] = self.cache.rglob("*.pth")
        cached.rename(self.data / cached.name)
        for model in *loaded, models.squeezenet1_1(weights=weights):
            self.assertTrue(torch.equal(model.features[0].weight, state["features.0.weight"]))
        self.assertEqual(asked, [weights.url])
        self.assertIs(pickle.loads(pickle.dumps(weights)), weights)

    def test_the_keys_of_the_oldest_files_are_understood(self):
        small = {"block_config": (1, 1)}
        state = models.densenet121(**small).state_dict()
        old = {
            re.sub(r"(norm|conv)([12])\.", r"\1.\2.", key): value
            for key, value in state.items()
            if "num_batches" not in key
        }
        self.patch(torch.hub, "load_state_dict_from_url", lambda url, **_: old)
        loaded = models.densenet121(weights="DEFAULT", **small).state_dict()
        self.assertTrue(all(torch.equal(loaded[key], value) for key, value in state.items()))


class Refusals(DataCase):
    def test_what_sampan_lacks_is_an_error(self):
        Image.fromarray(np.ones((2, 2), "uint16")).save(deep := self.data / "deep.png")
        x, boxes = torch.ones(1, 1, 4, 4), torch.tensor([[1.0, 0, 0, 2, 2]])
        for error, message, call in (
            (NotImplementedError, "8 bits", lambda: torchvision.io.read_image(deep)),
            (NotImplementedError, "memory_efficient", lambda: models.DenseNet(memory_efficient=1)),
            (NotImplementedError, "lanczos", lambda: transforms.Resize(2, Image.LANCZOS)(x)),
            (ValueError, "one dtype", lambda: v2.ToDtype({"others": None})),
            (ValueError, "has no model 'vit_b_16'", lambda: models.get_model("vit_b_16")),
            (RuntimeError, "1 images", lambda: torchvision.ops.roi_pool(x, boxes, 2)),
            (AttributeError, "no torchvision.transforms.AugMix", lambda: transforms.AugMix),
        ):
            with self.subTest(message):
                self.assertRaisesRegex(error, message, call)
