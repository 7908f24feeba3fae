"""Tensors and autograd with PaddlePaddle's API."""

import math as _math
import sys as _sys
import typing as _typing

# This comes first, since hand-written functions take the place of some.
from sampan._generated.paddle import *  # noqa: F403

# isort: split
from sampan import autograd as autograd
from sampan import device as device
from sampan import linalg as linalg
from sampan._bridge.dialect import PADDLE_VERSIONS as _PADDLE_VERSIONS
from sampan._bridge.dtype import DType as _DType
from sampan._bridge.place import CPUPlace as CPUPlace
from sampan._bridge.place import CUDAPinnedPlace as CUDAPinnedPlace
from sampan._bridge.place import CUDAPlace as CUDAPlace
from sampan._functions.creation import *  # noqa: F403
from sampan._functions.dynamic_mode import *  # noqa: F403
from sampan._functions.grad_mode import *  # noqa: F403
from sampan._functions.limits import finfo as finfo
from sampan._functions.limits import iinfo as iinfo
from sampan._functions.random import *  # noqa: F403
from sampan._functions.typed_tensors import *  # noqa: F403
from sampan._generated.ops import get_dialect as _get_dialect
from sampan._modules import missing as _missing
from sampan._modules import namespace as _namespace
from sampan._modules import pickled as _pickled
from sampan._tensor import Tensor as Tensor
from sampan._tensor import to_tensor as to_tensor
from sampan._tensor.manipulation import *  # noqa: F403
from sampan._tensor.maths import *  # noqa: F403
from sampan._tensor.size import Size as Size
from sampan.device import get_cudnn_version as get_cudnn_version
from sampan.device import get_default_device as get_default_device
from sampan.device import get_device as get_device
from sampan.device import is_compiled_with_cinn as is_compiled_with_cinn
from sampan.device import is_compiled_with_cuda as is_compiled_with_cuda
from sampan.device import is_compiled_with_custom_device as is_compiled_with_custom_device
from sampan.device import is_compiled_with_distribute as is_compiled_with_distribute
from sampan.device import is_compiled_with_ipu as is_compiled_with_ipu
from sampan.device import is_compiled_with_rocm as is_compiled_with_rocm
from sampan.device import is_compiled_with_xpu as is_compiled_with_xpu
from sampan.device import set_default_device as set_default_device
from sampan.device import set_device as set_device
from sampan.reader import batch as batch

if _typing.TYPE_CHECKING:
    from sampan import amp as amp
    from sampan import audio as audio
    from sampan import base as base
    from sampan import callbacks as callbacks
    from sampan import compat as compat
    from sampan import cuda as cuda
    from sampan import dataset as dataset
    from sampan import distributed as distributed
    from sampan import distribution as distribution
    from sampan import fft as fft
    from sampan import fluid as fluid
    from sampan import framework as framework
    from sampan import functional as functional
    from sampan import hapi as hapi
    from sampan import hub as hub
    from sampan import inference as inference
    from sampan import io as io
    from sampan import jit as jit
    from sampan import metric as metric
    from sampan import nn as nn
    from sampan import onnx as onnx
    from sampan import optimizer as optimizer
    from sampan import profiler as profiler
    from sampan import random as random
    from sampan import regularizer as regularizer
    from sampan import signal as signal
    from sampan import special as special
    from sampan import static as static
    from sampan import tensor as tensor
    from sampan import text as text
    from sampan import utils as utils
    from sampan import version as version
    from sampan import vision as vision
    from sampan._files import load as load
    from sampan._files import save as save
    from sampan._files.mmap_storage import MmapStorage as MmapStorage
    from sampan._functions.flags import get_flags as get_flags
    from sampan._functions.flags import set_flags as set_flags
    from sampan.amp import autocast as autocast
    from sampan.amp import get_autocast_cpu_dtype as get_autocast_cpu_dtype
    from sampan.amp import get_autocast_dtype as get_autocast_dtype
    from sampan.amp import get_autocast_gpu_dtype as get_autocast_gpu_dtype
    from sampan.amp import is_autocast_enabled as is_autocast_enabled
    from sampan.distributed import DataParallel as DataParallel
    from sampan.hapi import Model as Model
    from sampan.hapi import flops as flops
    from sampan.hapi import summary as summary
    from sampan.nn._lazy import LazyGuard as LazyGuard
    from sampan.nn._parameter import ParamAttr as ParamAttr
    from sampan.nn._parameter import create_parameter as create_parameter


class _Sampan(_namespace.Namespace):
    _lazy = (
        "amp",
        "audio",
        "base",
        "callbacks",
        "compat",
        "cuda",
        "dataset",
        "distributed",
        "distribution",
        "fft",
        "fluid",
        "framework",
        "functional",
        "hapi",
        "hub",
        "inference",
        "io",
        "jit",
        "metric",
        "nn",
        "onnx",
        "optimizer",
        "profiler",
        "random",
        "regularizer",
        "signal",
        "special",
        "static",
        "tensor",
        "text",
        "utils",
        "version",
        "vision",
    )
    _lazy_names: _typing.ClassVar = {
        "DataParallel": "distributed",
        **dict.fromkeys(("Model", "flops", "summary"), "hapi"),
        **dict.fromkeys(("load", "save"), "_files"),
        **dict.fromkeys(("get_flags", "set_flags"), "_functions.flags"),
        **dict.fromkeys(("autocast", "is_autocast_enabled"), "amp"),
        **{f"get_autocast_{place}dtype": "amp" for place in ("", "cpu_", "gpu_")},
        "LazyGuard": "nn._lazy",
        "MmapStorage": "_files.mmap_storage",
        "ParamAttr": "nn._parameter",
        "create_parameter": "nn._parameter",
    }
    # Paddle's `import *` leaves this builtin alone.
    _unlisted = ("int",)

    @property
    def __version__(self) -> str:
        """That of the Paddle whose dialect is on, since programs compare it with Paddle's."""
        return _PADDLE_VERSIONS[_get_dialect()]


_namespace.make_namespace(_sys.modules[__name__], _Sampan)
_sys.meta_path.append(_missing.MissingModules)
_pickled.alias_moved_modules()

inf, nan, pi, e = _math.inf, _math.nan, _math.pi, _math.e
newaxis = None

dtype = _DType
bool = dtype.bool
uint8 = dtype.uint8
int8 = dtype.int8
int16 = short = dtype.int16
int32 = int = dtype.int32
int64 = long = dtype.int64
float16 = half = dtype.float16
bfloat16 = dtype.bfloat16
float32 = float = dtype.float32
float64 = double = dtype.float64
complex64 = cfloat = dtype.complex64
complex128 = cdouble = dtype.complex128
# The safetensors package names these as it is imported. No tensor can have them.
float8_e4m3fn, float8_e5m2 = "float8_e4m3fn", "float8_e5m2"
