"""Functions over the parameters of layers."""

from sampan.nn.utils._clip import *  # noqa: F403
from sampan.nn.utils._quantize import *  # noqa: F403
from sampan.nn.utils._reparametrize import *  # noqa: F403
from sampan.nn.utils._vector import *  # noqa: F403
