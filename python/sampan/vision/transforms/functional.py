"""The transforms as functions. None is random."""

from sampan._bridge.arrays import is_numpy as _is_numpy
from sampan._tensor import Tensor as _Tensor
from sampan.vision.image import is_picture as _is_picture
from sampan.vision.transforms._colour import *  # noqa: F403
from sampan.vision.transforms._framing import *  # noqa: F403
from sampan.vision.transforms._values import *  # noqa: F403
from sampan.vision.transforms._warps import *  # noqa: F403

# Paddle's manual has subclasses of BaseTransform call these three.
_is_pil_image = _is_picture


def _is_numpy_image(img: object) -> bool:
    return _is_numpy(img) and getattr(img, "ndim", 0) in (2, 3)


def _is_tensor_image(img: object) -> bool:
    return isinstance(img, _Tensor)
