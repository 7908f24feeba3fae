"""Functions over the parameters of modules, and over sequences of different lengths."""

from sampan.torch.nn.utils import rnn as rnn
from sampan.torch.nn.utils._reparametrize import *  # noqa: F403
from sampan.torch.nn.utils.clip_grad import *  # noqa: F403
from sampan.torch.nn.utils.convert_parameters import *  # noqa: F403
