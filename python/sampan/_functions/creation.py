"""The other ways to make a tensor from data, most of which Paddle took from PyTorch."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sampan._bridge.arrays import is_numpy
from sampan._bridge.place import moved
from sampan._generated import ops
from sampan._tensor import Tensor, to_tensor

if TYPE_CHECKING:
    from sampan._tensor.typing import DTypeLike

__all__ = [
    "as_tensor",
    "asarray",
    "from_dlpack",
    "from_numpy",
    "is_tensor",
    "to_dlpack",
    "tolist",
]


def as_tensor(
    data: object,
    dtype: DTypeLike | None = None,
    device: object = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """`to_tensor` with PyTorch's keywords. It is also `paddle.tensor`."""
    return to_tensor(data, dtype, "gpu_pinned" if pin_memory else device, not requires_grad)


def asarray(
    obj: object,
    *,
    dtype: DTypeLike | None = None,
    device: object = None,
    copy: bool | None = None,
    requires_grad: bool = False,
) -> Tensor:
    """`to_tensor` with the keywords of the array API standard."""
    if copy is False:
        raise ValueError("asarray: the result is always a copy, so copy cannot be False")
    return as_tensor(obj, dtype, device, requires_grad)


def from_numpy(ndarray: Any) -> Tensor:
    """A tensor on the CPU that shares the array's elements."""
    if not is_numpy(ndarray):
        raise TypeError(f"from_numpy: expected a NumPy array, got {type(ndarray).__name__}")
    from sampan._tensor.sharing import tensor_sharing

    return tensor_sharing(ndarray)


def from_dlpack(dlpack: Any, *, device: object = None, copy: bool | None = None) -> Tensor:
    """A tensor that shares the elements of a DLPack capsule, or of an object with `__dlpack__`."""
    from sampan._tensor.dlpack import receive

    tensor = receive(dlpack, copy)
    there = tensor if device is None else moved(tensor, device)
    if copy is False and there is not tensor:
        raise BufferError("from_dlpack: a tensor reaches another device only as a copy")
    return there


def to_dlpack(x: Tensor) -> Any:
    """A DLPack capsule that shares the elements of `x`."""
    if not is_tensor(x):
        raise TypeError(f"to_dlpack: expected a tensor, got {type(x).__name__}")
    return x.detach().__dlpack__()


def is_tensor(x: object = None, *, obj: object = None) -> bool:
    return isinstance(obj if x is None else x, Tensor)


def tolist(x: Tensor) -> Any:
    """The elements as nested lists of Python's numbers."""
    return ops.tolist(x)
