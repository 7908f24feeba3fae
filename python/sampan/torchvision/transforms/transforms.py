"""The classes of `torchvision.transforms`, where torchvision defines them."""

from sampan.torchvision.transforms import *  # noqa: F403
