"""The transforms as functions, which draw no random numbers."""

from sampan.torchvision.transforms._colour import *  # noqa: F403
from sampan.torchvision.transforms._conversions import *  # noqa: F403
from sampan.torchvision.transforms._geometry import *  # noqa: F403
