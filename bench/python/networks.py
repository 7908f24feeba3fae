"""The training steps, written once for all three libraries."""

from collections.abc import Callable
from typing import Any

import numpy as np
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
    layers: list[Any] = []
    relu = lib.nn.functional.relu

    def conv(inputs: int, outputs: int, size: int, stride: int) -> Any:
        layers.append(lib.layer("Conv2D", inputs, outputs, size, stride, size // 2, bias=False))
        layers.append(lib.layer("BatchNorm2D", outputs))
        return lib.nn.Sequential(*layers[-2:])

    def block(inputs: int, outputs: int) -> Callable[[Any], Any]:
        stride = outputs // inputs
        first, second = conv(inputs, outputs, 3, stride), conv(outputs, outputs, 3, 1)
        shortcut = conv(inputs, outputs, 1, stride) if stride > 1 else lambda x: x
        return lambda x: relu(second(relu(first(x))) + shortcut(x))

    widths = [64, 64, 64, 128, 128, 256, 256, 512, 512]
    stem = [conv(3, 64, 7, 2), relu, lib.layer("MaxPool2D", 3, 2, 1)]
    stages = [*stem, *map(block, widths, widths[1:])]
    layers.append(lib.nn.Linear(512, 10))
    stages += [lib.layer("AdaptiveAvgPool2D", 1), lib.nn.Flatten(), layers[-1]]

    def scores(x: Any) -> Any:
        for stage in stages:
            x = stage(x)
        return x

    return classifier(lib, layers, scores, x, "SGD")


def lstm(lib: Library, x: Any) -> Step:
    cells, head = lib.lstm(128, 256), lib.nn.Linear(256, 10)
    return classifier(lib, [cells, head], lambda x: head(cells(x)[0][:, -1]), x)


STEPS: dict[str, Callable[..., Step]] = {f.__name__: f for f in (housing, digits, resnet, lstm)}
