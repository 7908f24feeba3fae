"""Transforms that are made of others."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from sampan.torch.nn import Module
from sampan.torchvision.transforms._base import Described, happens
from sampan.torchvision.transforms._images import Image

__all__ = ["Compose", "Lambda", "RandomApply", "RandomChoice", "RandomOrder"]

Transforms = Sequence[Callable[..., Any]]


def _in_turn(transforms: Iterable[Callable[..., Any]], img: Image) -> Any:
    for transform in transforms:
        img = transform(img)
    return img


def _listing(owner: object, lines: Iterable[object]) -> str:
    return type(owner).__name__ + "(" + "".join(f"\n    {line}" for line in lines) + "\n)"


class _Several:
    def __init__(self, transforms: Transforms) -> None:
        self.transforms = transforms

    def __repr__(self) -> str:
        return _listing(self, self.transforms)


class Compose(_Several):
    """Applies each transform in turn."""

    def __call__(self, img: Image) -> Any:
        return _in_turn(self.transforms, img)


class RandomOrder(_Several):
    """Applies all transforms, in an order that Python's `random` draws."""

    def __call__(self, img: Image) -> Any:
        order = list(self.transforms)
        random.shuffle(order)
        return _in_turn(order, img)


class RandomChoice(_Several):
    """Applies one transform, which Python's `random` draws with the weights `p`."""

    def __init__(self, transforms: Transforms, p: Sequence[float] | None = None) -> None:
        super().__init__(transforms)
        self.p = p

    def __call__(self, *args: Any) -> Any:
        return random.choices(self.transforms, self.p)[0](*args)

    def __repr__(self) -> str:
        return f"{super().__repr__()}(p={self.p})"


class RandomApply(Module):
    """Applies all transforms with the probability `p`, or else none."""

    def __init__(self, transforms: Transforms, p: float = 0.5) -> None:
        super().__init__()
        self.transforms, self.p = transforms, p

    def forward(self, img: Image) -> Any:
        return _in_turn(self.transforms, img) if happens(self.p) else img

    def __repr__(self) -> str:
        return _listing(self, [f"p={self.p}", *self.transforms])


class Lambda(Described):
    """A function as a transform."""

    def __init__(self, lambd: Callable[[Any], Any]) -> None:
        if not callable(lambd):
            raise TypeError(f"Lambda: give a function, got {type(lambd).__name__}")
        self.lambd = lambd

    def __call__(self, img: Image) -> Any:
        return self.lambd(img)
