"""Readers of CIFAR: 3,072 float32 values in [0, 1], channel by channel, and the label as an int."""

from collections.abc import Iterator
from typing import Any

from sampan.reader import Reader
from sampan.vision.datasets.cifar import Cifar10, Cifar100


def _reader(images: Cifar10, cycle: bool = False) -> Reader:
    def read() -> Iterator[tuple[Any, int]]:
        while True:
            for pixels, label in images.data:
                yield (pixels / 255).astype("float32"), label
            if not cycle:
                return

    return read


def train10(cycle: bool = False) -> Reader:
    return _reader(Cifar10(mode="train", backend="cv2"), cycle)


def test10(cycle: bool = False) -> Reader:
    return _reader(Cifar10(mode="test", backend="cv2"), cycle)


def train100() -> Reader:
    return _reader(Cifar100(mode="train", backend="cv2"))


def test100() -> Reader:
    return _reader(Cifar100(mode="test", backend="cv2"))
