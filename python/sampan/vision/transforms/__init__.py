"""Changes to images, as classes and as functions.

An image is one of Pillow's, a NumPy array in HW or HWC, or a tensor in CHW or NCHW.
"""

from sampan.vision.transforms import functional as functional
from sampan.vision.transforms import transforms as transforms
from sampan.vision.transforms.functional import *  # noqa: F403
from sampan.vision.transforms.transforms import *  # noqa: F403
