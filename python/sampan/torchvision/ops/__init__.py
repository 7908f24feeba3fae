"""The ops and layers of object detection, and the blocks that the networks share."""

from sampan.torchvision.ops._blocks import *  # noqa: F403
from sampan.torchvision.ops._regions import *  # noqa: F403
from sampan.torchvision.ops.boxes import *  # noqa: F403
