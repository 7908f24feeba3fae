"""The parts from which networks are built."""

from sampan.nn import functional as functional
from sampan.nn import initializer as initializer
from sampan.nn import layer as layer
from sampan.nn._parameter import Parameter as Parameter
from sampan.nn.clip import *  # noqa: F403

# This also brings each family's module, as in `nn.loss`.
from sampan.nn.layer import *  # noqa: F403

_lazy = ("decode", "init", "utils")
_lazy_names = {"BeamSearchDecoder": "decode", "dynamic_decode": "decode"}
