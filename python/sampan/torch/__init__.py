"""PyTorch's spelling, as a thin layer over the same tensors and ops as Paddle's."""

import builtins as _builtins
import typing as _typing

import sampan as _paddle
from sampan import e as e
from sampan import enable_grad as enable_grad
from sampan import get_num_threads as get_num_threads
from sampan import inf as inf
from sampan import is_grad_enabled as is_grad_enabled
from sampan import nan as nan
from sampan import no_grad as no_grad
from sampan import pi as pi
from sampan import set_default_dtype as set_default_dtype
from sampan import set_grad_enabled as set_grad_enabled
from sampan import set_num_threads as set_num_threads
from sampan._bridge.place import leave_unasked_gpu as _leave_unasked_gpu
from sampan.torch import _lifting, _tensor, _types
from sampan.torch._print import set_printoptions as set_printoptions
from sampan.torch._switches import *  # noqa: F403
from sampan.torch._tensor import Tensor as Tensor
from sampan.torch._tensor import from_numpy as from_numpy
from sampan.torch._types import Size as Size
from sampan.torch._types import device as device
from sampan.torch._types import dtype as dtype
from sampan.torch.random import *  # noqa: F403

#: That of the PyTorch whose output this follows.
__version__ = "2.16.0"

newaxis = None

_leave_unasked_gpu()

_lazy = (
    *("accelerator", "autograd", "backends", "compiler", "cuda", "distributions", "fft", "func"),
    *("hub", "jit", "linalg", "nn", "onnx", "optim", "serialization", "special", "testing"),
    *("amp", "export", "storage", "utils"),
)
_lazy_names = {
    **dict.fromkeys(("load", "save"), "serialization"),
    **dict.fromkeys(("UntypedStorage", "frombuffer"), "storage"),
    **dict.fromkeys(
        (
            *(f"conv{form}{rank}d" for form in ("", "_transpose") for rank in "123"),
            "cosine_similarity",
        ),
        "nn.functional",
    ),
    **dict.fromkeys(("autocast", "get_autocast_dtype", "is_autocast_enabled"), "amp.autocast_mode"),
    "GradScaler": "amp",
    "compile": "compiler",
    "vmap": "func",
}


def get_default_dtype() -> dtype:
    return _types.DTYPES[_paddle.get_default_dtype()]


def set_default_tensor_type(t: _typing.Any) -> None:
    """`set_default_dtype` by a class such as `DoubleTensor`, or by its name."""
    set_default_dtype(Tensor().type(t).dtype)


def is_tensor(obj: object) -> _builtins.bool:
    return isinstance(obj, Tensor)


if _typing.TYPE_CHECKING:
    # The names below come from tables, which a type checker cannot read.
    def __getattr__(name: str) -> _typing.Any: ...


globals().update(
    {f"{word}Tensor": _tensor.constructor(its) for word, its in _tensor.TYPE_NAMES.items()},
    **{name: its for name, its in _types.DTYPES.items() if name not in ("byte", "char")},
    **_lifting.FUNCTIONS,
)
