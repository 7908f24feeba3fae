"""Tensors from data, with Paddle's rules for their dtype."""

from __future__ import annotations

import sys
from itertools import count
from typing import TYPE_CHECKING, Any

from sampan._bridge.arrays import is_numpy
from sampan._bridge.dtype import DType, spelled
from sampan._bridge.place import making_on, moved
from sampan._bridge.wire import from_array
from sampan._generated import ops
from sampan._tensor.base import AnyTensor

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor
    from sampan._tensor.typing import DTypeLike

# Not a generator, which a KeyboardInterrupt within it would end for good.
generated_names = map("generated_tensor_{}".format, count())


def as_dtype(dtype: DTypeLike) -> DType:
    """The dtype that any of its spellings stands for."""
    return ops.common_dtype(spelled(dtype), DType.bool)


def numpy_scalar(number: float) -> Any:
    """A count or a ratio in the type that Paddle's NumPy arithmetic leaves, where NumPy is loaded.

    Paddle 2 ran with a NumPy whose scalars print as Python's do, so there it stays as it is.
    """
    numpy = sys.modules.get("numpy")
    if numpy is None or ops.get_dialect() == 2:
        return number
    return numpy.int64(number) if isinstance(number, int) else numpy.float64(number)


def _dtype_for_list(data: list[Any] | tuple[Any, ...], found: Tensor) -> DType:
    """Paddle reads a list through NumPy. `found` is what the core makes of it."""
    tensors = [item for item in data if isinstance(item, AnyTensor)]
    if not tensors:
        if found.is_floating_point() or found.is_complex():
            default = ops.get_default_dtype()
            return ops.common_dtype(default, "complex64" if found.is_complex() else default)
        return DType.int64 if found.dtype is DType.int32 else found.dtype
    # NumPy gives plain numbers 64 bits, and needs as many for floats that meet wide integers.
    dtypes = set(map(ops.element_type, tensors))
    is_mixed = any(type(item) in (int, float, complex) for item in data)
    if is_mixed or (len(dtypes) > 1 and dtypes & {DType.int32, DType.int64}):
        return ops.common_dtype(found.dtype, "int64" if found.is_integer() else "float64")
    return found.dtype


def from_data(data: Any, dtype: DTypeLike | None) -> Tensor:
    """A new leaf tensor. Arrays, NumPy's scalars and tensors keep their dtypes."""
    wanted = None if dtype is None else as_dtype(dtype)
    is_list = isinstance(data, (list, tuple))
    # The bridge would make a plain number of each of NumPy's scalars, and lose its dtype.
    if is_numpy(data[0] if is_list and data else data):
        source = from_array(data, wanted)
        found = ops.detach(ops.astype(source, wanted or source.dtype))
    else:
        source, found = data, ops.to_tensor(data, wanted)
    if wanted is None and is_list and (wanted := _dtype_for_list(data, found)) is not found.dtype:
        return ops.to_tensor(source, wanted)
    return found


def to_tensor(
    data: object, dtype: DTypeLike | None = None, place: object = None, stop_gradient: bool = True
) -> Tensor:
    """A new tensor with a copy of `data`: a number, nested lists, a NumPy array or a tensor."""
    if place is None:
        tensor = moved(from_data(data, dtype))
    else:
        with making_on(place):
            tensor = moved(from_data(data, dtype), place)
    tensor.name, tensor.stop_gradient = next(generated_names), stop_gradient
    return tensor
