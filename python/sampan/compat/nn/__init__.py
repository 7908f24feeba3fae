"""Layers with PyTorch's arguments and the layout of its weights."""

from sampan.compat.nn import functional as functional
from sampan.compat.nn._attention import MultiheadAttention as MultiheadAttention
from sampan.compat.nn._layers import *  # noqa: F403
