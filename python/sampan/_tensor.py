from __future__ import annotations

import math
import sys
from collections.abc import Iterator
from itertools import count
from typing import TYPE_CHECKING, Any

from sampan._bridge import Handle
from sampan._dtype import DType
from sampan._generated import ops
from sampan._operators import Operators
from sampan._place import CPUPlace, check_place
from sampan._size import Size

if TYPE_CHECKING:
    from sampan._typing import DTypeLike

_names = (f"generated_tensor_{number}" for number in count())


class Tensor(Operators, ops.TensorMethods, Handle):
    """An n-dimensional array. Most of its methods are generated from the core's ops."""

    _name: str | None = None
    persistable = False
    # Makes NumPy leave `array * tensor` to the tensor.
    __array_ufunc__ = None

    def __init__(self, data: object) -> None:
        self._take(to_tensor(data))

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

    @property
    def size(self) -> int:
        return math.prod(ops.shape_of(self))

    @property
    def place(self) -> CPUPlace:
        return CPUPlace()

    @property
    def name(self) -> str:
        self._name = self._name or next(_names)
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        self._name = name

    @property
    def T(self) -> Tensor:
        """A view with the axes in reverse order."""
        return ops.transpose(self, range(self.ndim)[::-1])

    def tolist(self) -> Any:
        """The elements as nested lists of Python's numbers."""
        return ops.tolist(self)

    def numpy(self) -> Any:
        """A copy of the elements as a NumPy array."""
        from sampan import _numpy

        return _numpy.to_array(self)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        if copy is False:
            raise ValueError("a tensor becomes an array only by being copied")
        return self.numpy() if dtype is None else self.numpy().astype(dtype, copy=False)

    def __getitem__(self, key: object) -> Tensor:
        return ops.index(self, key if isinstance(key, tuple) else (key,))

    def __setitem__(self, key: object, value: object) -> None:
        ops.assign_index_(self, key if isinstance(key, tuple) else (key,), value)

    def __len__(self) -> int:
        sizes = ops.shape_of(self)
        if not sizes:
            raise AssertionError("len: a 0-D tensor has no length")
        return sizes[0]

    def __iter__(self) -> Iterator[Tensor]:
        return (self[i] for i in range(len(self)))

    def _only(self, wanted: str) -> Any:
        if self.size != 1:
            raise AssertionError(
                f"{wanted}: the tensor must have one element, got {ops.shape_of(self)}"
            )
        return ops.item(self)

    def __bool__(self) -> bool:
        return bool(self._only("bool"))

    def __int__(self) -> int:
        return int(self._only("int"))

    def __float__(self) -> float:
        return float(self._only("float"))

    def __complex__(self) -> complex:
        return complex(self._only("complex"))

    def __index__(self) -> int:
        if self.size != 1 or self.is_floating_point() or self.is_complex():
            raise TypeError("only an integer tensor of one element can stand for an integer")
        return int(self)

    def __repr__(self) -> str:
        return ops.to_string(self)

    def __format__(self, spec: str) -> str:
        return format(ops.item(self) if self.ndim == 0 or spec else str(self), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        # Copying the attributes would give one handle two owners.
        state = {key: value for key, value in vars(self).items() if key != "_handle"}
        return (
            _rebuild,
            (type(self), self.tolist(), self.shape, self.dtype.value, self.stop_gradient),
            state,
        )


Handle.result_type = Tensor


def _rebuild(cls: type[Tensor], data: Any, shape: list[int], dtype: str, stopped: bool) -> Tensor:
    tensor = object.__new__(cls)
    tensor._take(ops.to_tensor(ops.reshape(ops.to_tensor(data, dtype), shape), None, stopped))
    return tensor


def to_tensor(
    data: object, dtype: DTypeLike | None = None, place: object = None, stop_gradient: bool = True
) -> Tensor:
    """A new tensor with a copy of `data`: a number, nested lists, a NumPy array or a tensor."""
    check_place(place)
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(data, numpy.generic):
        data = numpy.asarray(data)
    tensor = ops.to_tensor(data, dtype, stop_gradient)
    tensor.name = next(_names)
    return tensor
