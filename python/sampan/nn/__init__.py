"""The parts from which networks are built."""

from sampan.nn import functional as functional
from sampan.nn import initializer as initializer
from sampan.nn import layer as layer
from sampan.nn._parameter import Parameter as Parameter
from sampan.nn.clip import *  # noqa: F403

# This also brings each family's module, as in `nn.loss`.
from sampan.nn.layer import *  # noqa: F403

_lazy = ("decode", "init", "parameter", "utils")
_lazy_names = {"BeamSearchDecoder": "decode", "dynamic_decode": "decode", "spectral_norm": "utils"}

# PyTorch's names, which Paddle has too.
Module = layer.Layer
ModuleDict = layer.LayerDict
ModuleList = layer.LayerList
HuberLoss = layer.SmoothL1Loss
MaxUnpool1d = layer.MaxUnPool1D
MaxUnpool2d = layer.MaxUnPool2D
MaxUnpool3d = layer.MaxUnPool3D
