"""The training steps, written once for all three libraries."""

from collections.abc import Callable
from typing import Any

import numpy as np
from builder import Builder
from convnets import resnet18
from library import Library

Step = Callable[[], float]


def classifier(lib: Library, layers: list[Any], scores: Any, x: Any, rule: str = "Adam") -> Step:
    labels, loss = lib.tensor(np.arange(x.shape[0], dtype=np.int64) % 10), lib.nn.CrossEntropyLoss()
    return lib.trainer(layers, lambda: loss(scores(x), labels), rule)


def housing(lib: Library, x: Any, y: Any) -> Step:
    layers = [lib.nn.Linear(13, 100), lib.nn.ReLU(), lib.nn.Linear(100, 1)]
    net, loss = lib.nn.Sequential(*layers), lib.nn.MSELoss()
    return lib.trainer(layers, lambda: loss(net(x), y))


def digits(lib: Library, x: Any) -> Step:
    layers = [
        lib.layer("Conv2D", 1, 32, 5, 1, 2),
        lib.layer("BatchNorm2D", 32),
        lib.nn.ReLU(),
        lib.layer("MaxPool2D", 2),
        lib.nn.Flatten(),
        lib.nn.Linear(14 * 14 * 32, 10),
    ]
    return classifier(lib, layers, lib.nn.Sequential(*layers), x)


def resnet(lib: Library, x: Any) -> Step:
    scores = resnet18(new := Builder(lib), 10)
    return classifier(lib, new.layers, scores, x, "SGD")


def lstm(lib: Library, x: Any) -> Step:
    cells, head = lib.lstm(128, 256), lib.nn.Linear(256, 10)
    return classifier(lib, [cells, head], lambda x: head(cells(x)[0][:, -1]), x)


STEPS: dict[str, Callable[..., Step]] = {f.__name__: f for f in (housing, digits, resnet, lstm)}
