"""cuDNN's switches. `benchmark` and `allow_tf32` permit shortcuts that Sampan never takes."""

import sys

from sampan._bridge.place import has_cuda
from sampan._modules.namespace import Namespace, make_namespace
from sampan.device import get_cudnn_version
from sampan.torch._switches import check_repeatable

enabled = True
benchmark = False
deterministic = False
allow_tf32 = True

version = get_cudnn_version


def is_available() -> bool:
    return has_cuda()


class _Switches(Namespace):
    def __setattr__(self, name: str, value: object) -> None:
        if name == "deterministic" and value:
            check_repeatable("cudnn.deterministic")
        super().__setattr__(name, value)


make_namespace(sys.modules[__name__], _Switches)
