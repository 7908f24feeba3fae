"""Readers of digits: 784 float32 pixels in [-1, 1], and the label as an int."""

from collections.abc import Iterator
from typing import Any

from sampan.reader import Reader
from sampan.vision.datasets.mnist import MNIST


def _reader(mode: str) -> Reader:
    digits = MNIST(mode=mode, backend="cv2")

    def read() -> Iterator[tuple[Any, int]]:
        for pixels, label in zip(digits.images, digits.labels[:, 0].tolist(), strict=True):
            yield pixels.astype("float32") / 255 * 2 - 1, label

    return read


def train() -> Reader:
    return _reader("train")


def test() -> Reader:
    return _reader("test")
