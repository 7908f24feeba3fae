"""The methods that give a tensor in another dtype or place."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from sampan._bridge.dtype import C_NAMES, DType
from sampan._bridge.place import gpu_named, is_place, moved
from sampan._generated import ops
from sampan._tensor.base import AnyTensor
from sampan._tensor.data import as_dtype

if TYPE_CHECKING:
    from sampan._tensor.tensor import Tensor
    from sampan._tensor.typing import DTypeLike


class Casts:
    def to(
        self: Any,
        *targets: Any,
        device: object = None,
        dtype: DTypeLike | None = None,
        other: Tensor | None = None,
        blocking: bool = True,
        non_blocking: bool = False,
        copy: bool = False,
    ) -> Any:
        """This tensor in a dtype, on a device, or like another tensor."""
        if not targets and device is None and dtype is None and other is None:
            raise TypeError("to: give a device, a dtype or another tensor")
        for target in (other, *targets):
            if isinstance(target, AnyTensor):
                dtype, device = ops.element_type(target), ops.place_name(target)
            elif is_place(target):
                device = target
            elif isinstance(target, bool):
                blocking = target
            elif target is not None:
                dtype = _dtype_if_no_device(target)
        place = device or ops.place_name(self)
        there = moved(self, place, blocking and not non_blocking)
        wanted = as_dtype(dtype or self.dtype)
        if wanted is ops.element_type(self) and (there is not self or not copy):
            return there
        # An op on a pinned tensor gives one on the GPU.
        return moved(ops.cast(there, wanted), place)

    def type_as(self: Any, other: Tensor) -> Tensor:
        return ops.astype(self, other.dtype)

    def cpu(self: Any) -> Any:
        return moved(self, "cpu")

    def cuda(self: Any, device_id: int | None = None, blocking: bool = True) -> Any:
        return moved(self, gpu_named(device_id), blocking)

    def pin_memory(self: Any, blocking: bool = True) -> Any:
        return moved(self, "gpu_pinned", blocking)


def _dtype_if_no_device(target: Any) -> DType:
    try:
        return as_dtype(target)
    except TypeError:
        raise ValueError(f"to: {target!r} is neither a device nor a dtype") from None


def _cast_to(dtype: DType) -> Callable[[Any], Tensor]:
    return lambda self: ops.astype(self, dtype)


for _name, _dtype in (DType.__members__ | C_NAMES).items():
    setattr(Casts, _name, _cast_to(_dtype))
