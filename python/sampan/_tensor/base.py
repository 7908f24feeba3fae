"""How a tensor becomes a number, an array, a pickle or a DLPack capsule."""

from __future__ import annotations

import math
from typing import Any

from sampan._bridge.errors import SizeError
from sampan._bridge.place import moved
from sampan._bridge.transport import transport
from sampan._bridge.wire import Handle, from_bytes
from sampan._generated import ops

_DLPACK_CPU, _DLPACK_CUDA = 1, 2


class AnyTensor(Handle):
    """The part of `Tensor` that needs no other, so that the others can tell a tensor by it."""

    # The collector sets `_graph` at any moment, so it must not be a key of `vars(self)`.
    __slots__ = ("__dict__", "__weakref__", "_graph")
    _graph: object

    # Makes NumPy leave `array * tensor` to the tensor. As in Paddle, ufuncs then refuse tensors.
    __array_ufunc__: Any = None

    def tolist(self: Any) -> Any:
        """The elements as nested lists of Python's numbers."""
        return ops.tolist(self)

    def _only(self: Any, wanted: str, error: type[Exception] = AssertionError) -> Any:
        if math.prod(shape := ops.shape_of(self)) != 1:
            raise error(f"{wanted}: the tensor must have one element, got {shape}")
        return ops.item(self)

    def __bool__(self) -> bool:
        return bool(self._only("bool"))

    def __int__(self) -> int:
        return int(self._only("int"))

    def __float__(self) -> float:
        return float(self._only("float", SizeError))

    def __complex__(self) -> complex:
        return complex(self._only("complex"))

    def __index__(self: Any) -> int:
        if math.prod(ops.shape_of(self)) != 1 or not isinstance(number := ops.item(self), int):
            raise TypeError("only an integer tensor of one element can stand for an integer")
        return int(number)

    def __format__(self: Any, spec: str) -> str:
        shape = ops.shape_of(self)
        if spec and math.prod(shape) != 1:
            raise TypeError(f"format: {spec!r} is for a tensor of one element, got {shape}")
        return format(ops.item(self) if spec or not shape else str(self), spec)

    def __array__(self: Any, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a tensor becomes an array only by being copied")
        return self.numpy() if dtype is None else self.numpy().astype(dtype, copy=False)

    def __dlpack__(self: Any, **options: Any) -> Any:
        from sampan._tensor.dlpack import export

        return export(self, **options)

    def __dlpack_device__(self: Any) -> tuple[int, int]:
        return (_DLPACK_CUDA, self.get_device()) if self.is_cuda else (_DLPACK_CPU, 0)

    def __reduce__(self: Any) -> tuple[Any, ...]:
        described = (ops.shape_of(self), ops.element_type(self).value, ops.stop_gradient(self))
        gpu = [self.get_device()] if self.is_cuda else []
        return _rebuild, (type(self), bytes(to_bytes(self)), *described, *gpu), dict(vars(self))


def to_bytes(tensor: Any) -> bytearray:
    """A copy of the elements in row-major order."""
    dense = ops.readable(moved(ops.detach(tensor), "cpu"))
    elements = bytearray(math.prod(ops.shape_of(tensor)) * ops.element_size(tensor))
    transport.read(dense._handle, memoryview(elements))
    return elements


def _rebuild(
    cls: type, elements: bytes, shape: list[int], dtype: str, stopped: bool, gpu: int = -1
) -> Any:
    """The tensor goes back to its GPU, if this machine has that one."""
    tensor = from_bytes(elements, dtype, shape)
    if 0 <= gpu < ops.device_count():
        tensor = moved(tensor, f"gpu:{gpu}")
    tensor.stop_gradient = stopped
    tensor.__class__ = cls
    return tensor
