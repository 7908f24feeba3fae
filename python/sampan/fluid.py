"""The API of Paddle 1, which is out of scope."""

import sys

from sampan._graphs import GraphModule
from sampan._namespace import make_namespace

make_namespace(sys.modules[__name__], GraphModule)
