"""Tensors and autograd with PaddlePaddle's API."""

from sampan import autograd as autograd
from sampan import io as io
from sampan import linalg as linalg
from sampan import nn as nn
from sampan import optimizer as optimizer
from sampan._dtype import DType
from sampan._generated.paddle import *  # noqa: F403
from sampan._grad_mode import *  # noqa: F403
from sampan._manipulation import *  # noqa: F403
from sampan._maths import *  # noqa: F403
from sampan._place import CPUPlace as CPUPlace
from sampan._sampling import *  # noqa: F403
from sampan._size import Size as Size
from sampan._tensor import Tensor as Tensor
from sampan._tensor import to_tensor as to_tensor

dtype = DType
bool = DType.bool
uint8 = DType.uint8
int8 = DType.int8
int16 = DType.int16
int32 = DType.int32
int64 = DType.int64
float16 = DType.float16
bfloat16 = DType.bfloat16
float32 = DType.float32
float64 = DType.float64
complex64 = DType.complex64
complex128 = DType.complex128
