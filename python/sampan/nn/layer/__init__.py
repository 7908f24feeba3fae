"""The layers, one family to a module."""

from sampan.nn.layer._dropout import *  # noqa: F403
from sampan.nn.layer.activation import *  # noqa: F403
from sampan.nn.layer.common import *  # noqa: F403
from sampan.nn.layer.container import *  # noqa: F403
from sampan.nn.layer.layers import *  # noqa: F403
from sampan.nn.layer.loss import *  # noqa: F403
from sampan.nn.layer.rnn import *  # noqa: F403
