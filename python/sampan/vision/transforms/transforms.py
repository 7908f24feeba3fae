"""The transforms as classes. The random ones draw what Paddle's do, from the same generators."""

from sampan.vision.transforms._base import *  # noqa: F403
from sampan.vision.transforms._fixed import *  # noqa: F403
from sampan.vision.transforms._random_colour import *  # noqa: F403
from sampan.vision.transforms._random_framing import *  # noqa: F403
from sampan.vision.transforms._random_warps import *  # noqa: F403
