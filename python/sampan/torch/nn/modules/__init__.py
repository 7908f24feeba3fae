"""The layers, the losses, and the class that they derive from."""

from sampan.torch.nn.modules.activation import *  # noqa: F403
from sampan.torch.nn.modules.adaptive import *  # noqa: F403
from sampan.torch.nn.modules.batchnorm import *  # noqa: F403
from sampan.torch.nn.modules.container import *  # noqa: F403
from sampan.torch.nn.modules.conv import *  # noqa: F403
from sampan.torch.nn.modules.data_parallel import *  # noqa: F403
from sampan.torch.nn.modules.distance import *  # noqa: F403
from sampan.torch.nn.modules.dropout import *  # noqa: F403
from sampan.torch.nn.modules.flatten import *  # noqa: F403
from sampan.torch.nn.modules.linear import *  # noqa: F403
from sampan.torch.nn.modules.loss import *  # noqa: F403
from sampan.torch.nn.modules.module import *  # noqa: F403
from sampan.torch.nn.modules.normalization import *  # noqa: F403
from sampan.torch.nn.modules.padding import *  # noqa: F403
from sampan.torch.nn.modules.pooling import *  # noqa: F403
from sampan.torch.nn.modules.sparse import *  # noqa: F403
from sampan.torch.nn.modules.vision import *  # noqa: F403
