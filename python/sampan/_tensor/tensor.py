from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from enum import Enum
from typing import TYPE_CHECKING, Any

from sampan._bridge.dtype import DType
from sampan._bridge.place import Device, Place, device_named, making_on, moved, place_named
from sampan._bridge.transport import transport
from sampan._bridge.wire import Handle
from sampan._generated import ops
from sampan._modules.missing import PADDLE_2_HINT, missing_attribute
from sampan._modules.namespace import PublicType
from sampan._tensor.base import AnyTensor
from sampan._tensor.casts import Casts
from sampan._tensor.data import from_data, generated_names
from sampan._tensor.hooks import Hooks
from sampan._tensor.linalg import Linalg
from sampan._tensor.manipulation import Manipulation
from sampan._tensor.maths import Maths
from sampan._tensor.operators import Operators
from sampan._tensor.size import Count, Size


class VarType(Enum):
    """The kind of a variable. Paddle 3 renamed the only one that Sampan has."""

    DENSE_TENSOR = 7


_Paddle2VarType = Enum("VarType", {"LOD_TENSOR": 7})  # type: ignore[misc]


class Tensor(  # type: ignore[misc]  # Some hand-written methods replace generated ones.
    Operators,
    Casts,
    Hooks,
    Linalg,
    Manipulation,
    Maths,
    AnyTensor,
    ops.TensorMethods,
    metaclass=PublicType,
):
    """An n-dimensional array. Most of its methods are generated from the core's ops."""

    _name: str | None = None
    persistable = False

    def __init__(
        self,
        *args: Any,
        data: object = None,
        value: object = None,
        device: object = None,
        place: object = None,
        name: str | None = None,
        stop_gradient: bool = True,
        persistable: bool = False,
    ) -> None:
        """Takes sizes, a list that becomes float32, an array to copy, or a tensor to share with."""
        given = [*args, *(x for x in (data, value) if x is not None)]
        self._take(construct(given, DType.float32, device or place))
        self._name, self.stop_gradient, self.persistable = name, stop_gradient, persistable

    def _take(self, other: Tensor) -> None:
        """Becomes `other`, which must not be used again."""
        self._handle, other._handle = other._handle, self._handle

    @property
    def shape(self) -> list[int]:
        sizes = ops.shape_of(self)
        return sizes if ops.get_dialect() == 2 else Size(sizes)

    @property
    def dtype(self) -> DType:
        return ops.element_type(self)

    @property
    def ndim(self) -> int:
        return len(ops.shape_of(self))

    def dim(self) -> int:
        return self.ndim

    ndimension = dim

    @property
    def size(self) -> int:
        sizes = ops.shape_of(self)
        if ops.get_dialect() == 2:
            return math.prod(sizes)
        size = Count(math.prod(sizes))
        size.shape = sizes
        return size

    @property
    def itemsize(self) -> int:
        return ops.element_size(self)

    def stride(self, dim: int | None = None) -> Any:
        return self.strides if dim is None else self.strides[dim]

    def get_strides(self) -> list[int]:
        return self.strides

    def is_same_shape(self, y: Tensor) -> bool:
        return self.shape == y.shape

    @property
    def type(self) -> Enum:
        return _Paddle2VarType.LOD_TENSOR if ops.get_dialect() == 2 else VarType.DENSE_TENSOR

    def is_dense(self) -> bool:
        return True

    def is_sparse(self) -> bool:
        return False

    @property
    def place(self) -> Place:
        return place_named(ops.place_name(self))

    @property
    def device(self) -> Device:
        return Device(device_named(ops.place_name(self)))

    @property
    def is_cuda(self) -> bool:
        return self.place.is_gpu_place()

    def get_device(self) -> int:
        """The number of the tensor's GPU, where -1 is the CPU."""
        return self.place.gpu_device_id() if self.is_cuda else -1

    @property
    def name(self) -> str:
        self._name = self._name or next(generated_names)
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name

    @property
    def T(self) -> Tensor:
        """A view with the axes in reverse order."""
        return ops.transpose(self, range(self.ndim)[::-1])

    @property
    def mT(self) -> Tensor:
        """A view with the last two axes swapped."""
        if (ndim := self.ndim) < 2:
            raise ValueError(f"mT: the tensor must have at least 2 axes, got {ndim}")
        return ops.transpose(self, [*range(ndim - 2), ndim - 1, ndim - 2])

    @property
    def data(self) -> Tensor:
        """The same elements, out of the sight of autograd."""
        return ops.detach(self)

    @data.setter
    def data(self, value: Tensor) -> None:
        ops.set_data(self, value)

    def value(self) -> Tensor:
        """This tensor. Older programs ask a variable for its value."""
        return self

    def copy_(self, other: Tensor, blocking: bool = True) -> Tensor:
        """Takes a copy of the elements of `other`, and their shape, unseen by autograd."""
        ops.copy_from(self, other)
        return self

    @property
    def requires_grad(self) -> bool:
        return not self.stop_gradient

    @requires_grad.setter
    def requires_grad(self, value: bool) -> None:
        if not isinstance(value, bool):
            raise TypeError(f"requires_grad must be a bool, got {value!r}")
        self.stop_gradient = not value

    def requires_grad_(self, requires_grad: bool = True) -> Tensor:
        self.requires_grad = requires_grad
        return self

    def gradient(self) -> Any:
        """`grad` as a NumPy array, if there is one."""
        return None if self.grad is None else self.grad.numpy()

    def apply(self, func: Callable[[Tensor], Tensor]) -> Tensor:
        """`func` of this tensor, which must not need a gradient."""
        if not self.stop_gradient:
            raise RuntimeError("apply: the tensor needs a gradient; detach it first")
        return func(self)

    def apply_(self, func: Callable[[Tensor], Tensor]) -> Tensor:
        ops.write_out(self, self.apply(func))
        return self

    def numpy(self) -> Any:
        """A copy of the elements as a NumPy array."""
        from sampan._bridge.numpy import empty

        array, data = empty(self.shape, self.dtype)
        dense = ops.readable(self.detach().cpu())
        transport.read(dense._handle, data)
        return array

    def __getitem__(self, key: object) -> Tensor:
        try:
            return ops.index(self, key if isinstance(key, tuple) else (key,))
        except IndexError as error:
            if self.ndim > 0:
                raise
            raise IndexError(f"{error}. {PADDLE_2_HINT}") from None

    def __setitem__(self, key: object, value: object) -> None:
        ops.assign_index_(self, key if isinstance(key, tuple) else (key,), value)

    def __len__(self) -> int:
        sizes = ops.shape_of(self)
        if not sizes:
            raise AssertionError(f"len: a 0-D tensor has no length. {PADDLE_2_HINT}")
        return sizes[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return ops.to_string(self)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            raise missing_attribute("Tensor", name, dir(self))


Handle.result_type = Tensor


def construct(args: list[Any], dtype: DType, place: object = None) -> Tensor:
    """What the arguments of `Tensor(…)` stand for. Sizes and lists get `dtype`."""
    if all(type(size) is int for size in args):
        with making_on(place):
            return moved(ops.zeros(args or [0], dtype), place)
    if len(args) == 1 and isinstance(args[0], AnyTensor):
        shared = ops.detach(args[0])
        return shared if place is None else moved(shared, place)
    if len(args) == 1 and (isinstance(args[0], (list, tuple)) or hasattr(args[0], "__array__")):
        return moved(
            from_data(args[0], dtype if isinstance(args[0], (list, tuple)) else None), place
        )
    raise ValueError(f"Tensor: give sizes, or one list, array or tensor, got {args}")
