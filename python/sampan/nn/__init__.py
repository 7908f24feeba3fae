"""The parts from which networks are built."""

from sampan.nn import functional
from sampan.nn._layer import Layer
from sampan.nn._layers import Linear, MSELoss, ReLU, Sequential, Sigmoid, Tanh

__all__ = ["Layer", "Linear", "MSELoss", "ReLU", "Sequential", "Sigmoid", "Tanh", "functional"]
