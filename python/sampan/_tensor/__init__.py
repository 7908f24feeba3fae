"""`Tensor`: its hand-written methods, and its exchange with NumPy, DLPack and pickle."""

from sampan._tensor.data import to_tensor as to_tensor
from sampan._tensor.tensor import Tensor as Tensor
