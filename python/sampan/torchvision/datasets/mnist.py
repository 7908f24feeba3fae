"""Grey images of 28 by 28 pixels. `data` and `targets` are tensors."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from sampan.torch import from_numpy
from sampan.torchvision.datasets.vision import _Split
from sampan.vision.datasets import _idx, mnist
from sampan.vision.image import picture

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


class MNIST(_Split):
    """Handwritten digits, from `raw_folder`, or else from where Paddle's class finds them."""

    classes = [f"{digit} - {word}" for digit, word in enumerate(_DIGITS)]  # noqa: RUF012
    _source = mnist.MNIST

    @property
    def raw_folder(self) -> str:
        return os.path.join(self.root, type(self).__name__, "raw")

    def _load(self, mode: str, download: bool) -> None:
        paths = _idx.pair_in(Path(self.raw_folder), mode)
        if not (paths or download or self._source._is_at_hand(mode)):
            raise self._not_found(self.raw_folder)
        image_path, label_path = paths or (None, None)
        source = self._source(image_path, label_path, mode, download=download)
        # torchvision downloads both parts at once, so programs ask for a download only once.
        if download and not paths:
            source._fetch_other_part()
        images = source.images.reshape(len(source), source._height, source._width)
        self.data, self.targets = from_numpy(images), from_numpy(source.labels[:, 0])

    def __getitem__(self, index: Any) -> tuple[Any, Any]:
        return self._sample(picture(self.data[index].numpy()), int(self.targets[index]))

    # The names that `data` and `targets` had in early versions.
    train_data = test_data = property(lambda self: self.data)
    train_labels = test_labels = property(lambda self: self.targets)


class FashionMNIST(MNIST):
    """Ten kinds of clothing."""

    classes = [  # noqa: RUF012
        *("T-shirt/top", "Trouser", "Pullover", "Dress", "Coat"),
        *("Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"),
    ]
    _source = mnist.FashionMNIST
