"""The API of Paddle 1, which is out of scope."""

import sys

from sampan._modules.namespace import make_namespace
from sampan._modules.static_graphs import GraphModule

__all__: list[str] = []

make_namespace(sys.modules[__name__], GraphModule)
