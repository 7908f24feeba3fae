"""Transforms of whole samples. All images in a sample change alike, and the rest passes through."""

from sampan.torchvision.transforms._geometry import InterpolationMode as InterpolationMode
from sampan.torchvision.transforms.v2 import functional as functional
from sampan.torchvision.transforms.v2._compose import *  # noqa: F403
from sampan.torchvision.transforms.v2._conversions import *  # noqa: F403
from sampan.torchvision.transforms.v2._shared import *  # noqa: F403
from sampan.torchvision.transforms.v2._transform import Transform as Transform
