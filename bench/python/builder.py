"""Makes a network's layers in any of the libraries, and keeps a list of them."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from library import Library

Forward = Callable[..., Any]


def chain(*stages: Forward) -> Forward:
    def forward(x: Any) -> Any:
        for stage in stages:
            x = stage(x)
        return x

    return forward


def scale_by_fan_in(kind: str, shape: tuple[int, ...]) -> float:
    """Keeps activations near 1. Left to vanish, they would be slow and would all compare equal."""
    if kind == "Embedding":
        return 1
    if kind.startswith("Conv"):
        return math.sqrt(6 / math.prod(shape[1:]))
    return math.sqrt(3 / shape[0])


class Builder:
    def __init__(self, lib: Library) -> None:
        self.lib = lib
        self.functional = lib.nn.functional
        self.layers: list[Any] = []

    def __call__(self, name: str, *args: Any, **options: Any) -> Any:
        self.layers.append(self.lib.layer(name, *args, **options))
        return self.layers[-1]

    def start(self, training: bool) -> None:
        self.lib.start(self.layers, scale_by_fan_in)
        for layer in self.layers:
            layer.train() if training else layer.eval()

    def positions(self, length: int, width: int) -> Callable[[], Any]:
        table, steps = self("Embedding", length, width), np.arange(length, dtype=np.int64)
        indices = self.lib.tensor(steps)
        return lambda: table(indices)
