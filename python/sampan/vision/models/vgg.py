"""The VGG networks: five stages of 3x3 convolutions, each of which halves the image."""

from collections.abc import Callable, Iterable
from typing import Any

from sampan import nn
from sampan.vision._architectures import vgg_plan
from sampan.vision.models._classifier import Classifier
from sampan.vision.models._pretrained import with_weights

__all__ = ["VGG", "vgg11", "vgg13", "vgg16", "vgg19"]


class VGG(Classifier):
    """`features`, which must end in 512 channels, and three linear layers."""

    _head = "classifier"

    def __init__(self, features: nn.Layer, num_classes: int = 1000, with_pool: bool = True) -> None:
        super().__init__(num_classes, with_pool)
        self.features = features
        if with_pool:
            self.avgpool = nn.AdaptiveAvgPool2D((7, 7))
        if num_classes > 0:
            head: list[nn.Layer] = []
            for inputs in (512 * 7 * 7, 4096):
                head += nn.Linear(inputs, 4096), nn.ReLU(), nn.Dropout()
            self.classifier = nn.Sequential(*head, nn.Linear(4096, num_classes))


def make_layers(cfg: Iterable[int | str], batch_norm: bool = False) -> nn.Sequential:
    """A convolution for each number of channels in `cfg`, and a pooling for each "M"."""
    layers: list[nn.Layer] = []
    channels = 3
    for item in cfg:
        if item == "M":
            layers.append(nn.MaxPool2D(2, 2))
            continue
        layers.append(nn.Conv2D(channels, channels := int(item), 3, padding=1))
        layers += [nn.BatchNorm2D(channels), nn.ReLU()] if batch_norm else [nn.ReLU()]
    return nn.Sequential(*layers)


def _variant(depth: int) -> Callable[..., VGG]:
    def build(pretrained: bool = False, batch_norm: bool = False, **kwargs: Any) -> VGG:
        name = f"vgg{depth}_bn" if batch_norm else f"vgg{depth}"
        features = make_layers(vgg_plan(depth), batch_norm)
        return with_weights(VGG(features, **kwargs), name, pretrained)

    build.__name__ = build.__qualname__ = f"vgg{depth}"
    build.__doc__ = f"A `VGG` of {depth} layers, which takes the other keywords."
    return build


vgg11 = _variant(11)
vgg13 = _variant(13)
vgg16 = _variant(16)
vgg19 = _variant(19)
