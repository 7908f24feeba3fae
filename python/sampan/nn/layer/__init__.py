"""The layers, one family to a module."""

# Type checkers find the generated names here. The modules below then replace some with subclasses.
from sampan.nn.layer._generated import *  # noqa: F403

# isort: split
from sampan.nn.layer._dropout import *  # noqa: F403
from sampan.nn.layer._many_classes import *  # noqa: F403
from sampan.nn.layer._padding import *  # noqa: F403
from sampan.nn.layer.activation import *  # noqa: F403
from sampan.nn.layer.common import *  # noqa: F403
from sampan.nn.layer.container import *  # noqa: F403
from sampan.nn.layer.conv import *  # noqa: F403
from sampan.nn.layer.distance import *  # noqa: F403
from sampan.nn.layer.layers import *  # noqa: F403
from sampan.nn.layer.loss import *  # noqa: F403
from sampan.nn.layer.norm import *  # noqa: F403
from sampan.nn.layer.pooling import *  # noqa: F403
from sampan.nn.layer.rnn import *  # noqa: F403
from sampan.nn.layer.transformer import *  # noqa: F403
from sampan.nn.layer.vision import *  # noqa: F403
