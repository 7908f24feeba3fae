"""cuDNN's switches. Results repeat, whatever `benchmark` and `deterministic` say."""

import sys

from sampan._bridge.place import has_cuda
from sampan._modules.namespace import Namespace, make_namespace
from sampan.device import get_cudnn_version
from sampan.torch.backends._tf32 import switch

enabled = True
benchmark = False
deterministic = False

version = get_cudnn_version


def is_available() -> bool:
    return has_cuda()


class _Switches(Namespace):
    allow_tf32 = switch("FLAGS_cudnn_allow_tf32")


make_namespace(sys.modules[__name__], _Switches)
