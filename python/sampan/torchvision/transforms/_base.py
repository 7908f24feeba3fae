"""What the classes of transforms share. Each draws its random numbers, and then applies them."""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence
from enum import Enum
from typing import Any

from sampan._generated import ops
from sampan.torch._lifting import in_dialect
from sampan.torch.nn import Module
from sampan.torchvision.transforms._images import Image


def uniform(low: float, high: float) -> float:
    with in_dialect():
        return float(ops.uniform_(ops.empty([1], "float32"), low, high))


def log_uniform(low: float, high: float) -> float:
    """Each step is rounded to float32, as in torchvision, where the numbers are tensors."""
    return _single(math.exp(uniform(*(_single(math.log(_single(end))) for end in (low, high)))))


def _single(number: float) -> float:
    return float(struct.unpack("f", struct.pack("f", number))[0])


def integer(low: int, high: int) -> int:
    """From `low` up to `high`, which is left out."""
    with in_dialect():
        return int(ops.random_(ops.empty([1], "int64"), low, high))


def happens(p: float) -> bool:
    with in_dialect():
        return float(ops.rand([1])) < p


def permutation(n: int) -> Any:
    with in_dialect():
        return ops.randperm(n).tolist()


class Described:
    """Prints as a call with its settings."""

    #: The attributes that printing shows.
    _shown: tuple[str, ...] = ()
    _separator = ", "

    def _settings(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self._shown}

    def __repr__(self) -> str:
        settings = (
            f"{name}={value.value if isinstance(value, Enum) else value}"
            for name, value in self._settings().items()
        )
        return f"{type(self).__name__}({self._separator.join(settings)})"


class Transform(Described, Module):
    """The two steps are apart so that `v2` can give all images of a sample the same draw."""

    def _draw(self, img: Image) -> Any:
        return None

    def _change(self, img: Image, drawn: Any) -> Image:
        raise NotImplementedError

    def forward(self, img: Image) -> Any:
        return self._change(img, self._draw(img))

    def _range(self, name: str, value: Any, low: float = 0, high: float = math.inf) -> Any:
        """`value`, if it is two numbers in order between `low` and `high`."""
        owner = type(self).__name__
        if not isinstance(value, Sequence) or len(value) != 2:
            raise TypeError(f"{owner}: {name} must be two numbers, got {value!r}")
        if not low <= value[0] <= value[1] <= high:
            raise ValueError(f"{owner}: {name} must be a range in [{low}, {high}], got {value}")
        return value


class Sometimes(Transform):
    """Changes an image with the probability `p`."""

    _shown: tuple[str, ...] = ("p",)

    def __init__(self, p: float = 0.5) -> None:
        super().__init__()
        self.p = p

    def forward(self, img: Image) -> Any:
        return super().forward(img) if happens(self.p) else img
