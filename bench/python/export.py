"""Writes the ONNX files that are timed in Chromium, with seeded weights, into a folder."""

import sys
from collections.abc import Callable, Sequence

from builder import Builder, Forward
from convnets import mobilenet_v2, resnet18
from library import Library
from sequence_models import vit


def export(
    lib: Library,
    architecture: Callable[[Builder], Forward],
    folder: str,
    shape: Sequence[int] = (1, 3, 224, 224),
) -> None:
    forward = architecture(new := Builder(lib))
    new.start(training=False)
    network = lib.nn.LayerList(new.layers)
    network.forward = lambda image: forward(image)
    spec = lib.module.static.InputSpec(list(shape), "float32", "image")
    lib.module.onnx.export(network, f"{folder}/{architecture.__name__}", [spec], opset_version=18)


if __name__ == "__main__":
    for each in (resnet18, mobilenet_v2, vit):
        export(Library("sampan"), each, sys.argv[1])
