"""The computations of layers, as plain functions."""

from sampan.torch.nn.functional._activation import *  # noqa: F403
from sampan.torch.nn.functional._attention import *  # noqa: F403
from sampan.torch.nn.functional._conv import *  # noqa: F403
from sampan.torch.nn.functional._distance import *  # noqa: F403
from sampan.torch.nn.functional._dropout import *  # noqa: F403
from sampan.torch.nn.functional._embedding import *  # noqa: F403
from sampan.torch.nn.functional._linear import *  # noqa: F403
from sampan.torch.nn.functional._loss import *  # noqa: F403
from sampan.torch.nn.functional._loss_of_classes import *  # noqa: F403
from sampan.torch.nn.functional._loss_of_sequences import *  # noqa: F403
from sampan.torch.nn.functional._norm import *  # noqa: F403
from sampan.torch.nn.functional._pooling import *  # noqa: F403
from sampan.torch.nn.functional._taps import *  # noqa: F403
from sampan.torch.nn.functional._vision import *  # noqa: F403
