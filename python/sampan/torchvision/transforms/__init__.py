"""Transforms of Pillow's images and of tensors. The random ones draw from PyTorch's generator."""

from sampan.torchvision.transforms import functional as functional
from sampan.torchvision.transforms._compose import *  # noqa: F403
from sampan.torchvision.transforms._fixed import *  # noqa: F403
from sampan.torchvision.transforms._geometry import InterpolationMode as InterpolationMode
from sampan.torchvision.transforms._random_colour import *  # noqa: F403
from sampan.torchvision.transforms._random_framing import *  # noqa: F403
from sampan.torchvision.transforms._random_warps import *  # noqa: F403

_lazy = ("transforms", "v2")
